//! The two stand-ins for a value. They copy only its coarse shape, so that a template treats them
//! as it treats the value. They differ in length and characters, so what a template derives from
//! them differs too.

use std::net::IpAddr;
use std::sync::LazyLock;

use ipnet::IpNet;
use pem::{EncodeConfig, LineEnding};

use crate::bosh::credentials::StandIns;
use crate::yaml::{Node, Value};

/// One of the two sets of stand-ins. A job is rendered once with each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StandInSet {
    A,
    B,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueShape {
    Word,
    Integer,
    Digits,
    Float,
    Bytes,
    Symbol,
    Certificate,
    PrivateKey,
    PublicKey,
    Ipv4,
    Ipv6,
    Cidr,
    Url,
}

/// Each is base64 for three letters, so a word also serves where a template decodes it.
const SYLLABLES: [[&str; 8]; 2] = [
    [
        "ampj", "ampm", "ampp", "ampt", "amtj", "amtm", "amtp", "amtt",
    ],
    [
        "bndh", "bndl", "bndn", "bnds", "bnhh", "bnhl", "bnhn", "bnhs",
    ],
];
/// Four or five of these digits make a valid port, and one that a template is unlikely to name.
const DIGITS: [[&str; 3]; 2] = [["7", "9", "3"], ["4", "1", "2"]];

impl StandInSet {
    pub const BOTH: [Self; 2] = [Self::A, Self::B];
}

impl ValueShape {
    /// None for a value that is not replaced: null, a boolean or empty text.
    pub fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Int(_) => Some(Self::Integer),
            Value::Float(_) => Some(Self::Float),
            Value::Bytes(_) => Some(Self::Bytes),
            Value::Symbol(_) => Some(Self::Symbol),
            Value::Str(text) if !text.is_empty() => Some(Self::of_text(text.trim())),
            _ => None,
        }
    }

    fn of_text(text: &str) -> Self {
        if let Some(rest) = text.strip_prefix("-----BEGIN ") {
            let label = rest.split('-').next().unwrap_or_default();
            return match label.rsplit(' ').nth(1) {
                Some("PRIVATE") => Self::PrivateKey,
                Some("PUBLIC") => Self::PublicKey,
                _ => Self::Certificate,
            };
        }
        match text.parse() {
            Ok(IpAddr::V4(_)) => Self::Ipv4,
            Ok(IpAddr::V6(_)) => Self::Ipv6,
            _ if text.parse::<IpNet>().is_ok() => Self::Cidr,
            _ if text.parse::<u128>().is_ok() => Self::Digits,
            _ if text.contains("://") => Self::Url,
            _ => Self::Word,
        }
    }

    /// A stand-in of this shape. Each `number` gives a different one.
    pub fn stand_in(self, number: usize, set: StandInSet) -> Value {
        let word = in_digits(number, &SYLLABLES[set as usize], 6, set);
        let digits = in_digits(number, &DIGITS[set as usize], 4, set);
        match self {
            Self::Word => word.into(),
            Self::Integer => Value::Int(digits.parse().unwrap_or_default()),
            Self::Digits => digits.into(),
            Self::Float => {
                let fraction = [0.75, 0.125][set as usize];
                Value::Float(digits.parse::<f64>().unwrap_or_default() + fraction)
            }
            Self::Bytes => [word.as_bytes(), &[0xfe + set as u8]].concat().into(),
            Self::Symbol => Value::Symbol(word.into()),
            Self::Certificate => pem_text("", &format!("{word}.certificate"), set).into(),
            // Keys are slow to make, so all share a block. Parsers skip the unique word after it.
            Self::PrivateKey => format!("{}\n{word}", pem_text("", "a.private_key", set)).into(),
            Self::PublicKey => format!("{}\n{word}", pem_text("public_key", "a", set)).into(),
            Self::Ipv4 => ipv4(number, set).into(),
            Self::Ipv6 => {
                let prefix = ["fd3e", "2001:db8"][set as usize];
                let host = 0x1000 + (number * 2 + set as usize) % 0xe000;
                format!("{prefix}::{host:x}").into()
            }
            Self::Cidr => format!("{}/{}", ipv4(number, set), [24, 30][set as usize]).into(),
            Self::Url => format!("https://{word}").into(),
        }
    }
}

/// Writes `number` with at least `width` of the given digits, and one more digit for set B.
fn in_digits(mut number: usize, digits: &[&str], width: usize, set: StandInSet) -> String {
    let mut text = digits[0].repeat(set as usize);
    let mut places = 0;
    while places < width || number > 0 {
        text += digits[number % digits.len()];
        number /= digits.len();
        places += 1;
    }
    text
}

fn ipv4(number: usize, set: StandInSet) -> String {
    let [first, least] = [[44, 30], [172, 130]][set as usize];
    let [b, c, d] = [4900, 70, 1].map(|unit| least + number / unit % 70);
    format!("{first}.{b}.{c}.{d}")
}

/// The PEM stand-in for `key: ((name))`. Set B's lines are shorter, so that no line is in both.
fn pem_text(key: &str, name: &str, set: StandInSet) -> String {
    // Shared, since both sides of a diff ask for the same certificates, and signing is slow.
    static STAND_INS: LazyLock<StandIns> = LazyLock::new(StandIns::default);
    let unknown = Node::from(Value::Unknown(format!("(({name}))").into()));
    let stand_in = STAND_INS.replace(key, &unknown);
    let Ok(block) = pem::parse(stand_in.key_text().as_bytes()) else {
        return name.to_owned();
    };
    let config = EncodeConfig::new()
        .set_line_ending(LineEnding::LF)
        .set_line_wrap([64, 60][set as usize]);
    pem::encode_config(&block, config).trim_end().to_owned()
}

#[cfg(test)]
mod tests {
    use base64::prelude::{BASE64_STANDARD, Engine};

    use super::*;
    use crate::bosh::credentials::pem_text::{certificates, private_key};

    fn texts(shape: ValueShape, number: usize) -> [String; 2] {
        StandInSet::BOTH.map(|set| {
            Node::from(shape.stand_in(number, set))
                .key_text()
                .into_owned()
        })
    }

    #[test]
    fn a_stand_in_has_the_shape_that_it_is_made_for() {
        use ValueShape::*;
        let numbers = [Integer, Digits, Float, Ipv4, Ipv6, Cidr];
        let others = [Word, Bytes, Symbol, Certificate, PrivateKey, PublicKey, Url];
        for shape in numbers.into_iter().chain(others) {
            for set in StandInSet::BOTH {
                assert_eq!(ValueShape::of(&shape.stand_in(100, set)), Some(shape));
            }
        }
        for set in 0..2 {
            assert_eq!(certificates(&texts(Certificate, 0)[set]).len(), 1);
            assert!(private_key(&texts(PrivateKey, 0)[set]).is_some());
        }
    }

    #[test]
    fn the_two_sets_share_no_character_even_when_decoded() {
        for number in [0, 7, 100, 1 << 20] {
            let words = texts(ValueShape::Word, number);
            let decoded = words
                .clone()
                .map(|word| BASE64_STANDARD.decode(word).unwrap());
            let digits = texts(ValueShape::Integer, number).map(String::into_bytes);
            for [a, b] in [words.map(String::into_bytes), decoded, digits] {
                assert!(a.len() < b.len() && !a.iter().any(|byte| b.contains(byte)));
            }
        }
    }
}
