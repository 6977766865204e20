//! Two fakes for a value. They take nothing from it but its coarse shape, so that a template treats
//! them as it treats the value. They differ in length and in their characters, so that whatever a
//! template makes of them differs too.

use std::net::IpAddr;

use ipnet::IpNet;
use pem::{EncodeConfig, LineEnding};

use crate::bosh::credentials::StandIns;
use crate::yaml::{Node, Value};

/// One of the two sets of fakes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Twin {
    A,
    B,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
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
/// With these, four digits and five make a port, and hardly one that a template names itself.
const DIGITS: [[&str; 3]; 2] = [["7", "9", "3"], ["4", "1", "2"]];

impl Twin {
    pub const BOTH: [Self; 2] = [Self::A, Self::B];
}

impl Shape {
    /// None for a value that stays: null, a boolean or empty text.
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

    /// Each `number` gives another value.
    pub fn fake(self, number: usize, twin: Twin) -> Value {
        let word = spelt(number, &SYLLABLES[twin as usize], 6, twin);
        let digits = spelt(number, &DIGITS[twin as usize], 4, twin);
        match self {
            Self::Word => word.into(),
            Self::Integer => Value::Int(digits.parse().unwrap_or_default()),
            Self::Digits => digits.into(),
            Self::Float => {
                let fraction = [0.75, 0.125][twin as usize];
                Value::Float(digits.parse::<f64>().unwrap_or_default() + fraction)
            }
            Self::Bytes => [word.as_bytes(), &[0xfe + twin as u8]].concat().into(),
            Self::Symbol => Value::Symbol(word.into()),
            Self::Certificate => pem_text("", &format!("{word}.certificate"), twin).into(),
            // Keys are slow to make. Readers skip the word after the block, which tells them apart.
            Self::PrivateKey => format!("{}\n{word}", pem_text("", "a.private_key", twin)).into(),
            Self::PublicKey => format!("{}\n{word}", pem_text("public_key", "a", twin)).into(),
            Self::Ipv4 => ipv4(number, twin).into(),
            Self::Ipv6 => {
                let prefix = ["fd3e", "2001:db8"][twin as usize];
                let host = 0x1000 + (number * 2 + twin as usize) % 0xe000;
                format!("{prefix}::{host:x}").into()
            }
            Self::Cidr => format!("{}/{}", ipv4(number, twin), [24, 30][twin as usize]).into(),
            Self::Url => format!("https://{word}").into(),
        }
    }
}

/// `number` in the given digits, at least `width` of them, and one more for B.
fn spelt(mut number: usize, digits: &[&str], width: usize, twin: Twin) -> String {
    let mut text = digits[0].repeat(twin as usize);
    let mut places = 0;
    while places < width || number > 0 {
        text += digits[number % digits.len()];
        number /= digits.len();
        places += 1;
    }
    text
}

fn ipv4(number: usize, twin: Twin) -> String {
    let [first, least] = [[44, 30], [172, 130]][twin as usize];
    let [b, c, d] = [4900, 70, 1].map(|unit| least + number / unit % 70);
    format!("{first}.{b}.{c}.{d}")
}

/// What stands in for `key: ((name))`. B's lines are shorter, so that no line is in both.
fn pem_text(key: &str, name: &str, twin: Twin) -> String {
    let unknown = Node::from(Value::Unknown(format!("(({name}))").into()));
    let fake = StandIns::default().replace(key, &unknown);
    let Ok(block) = pem::parse(fake.key_text().as_bytes()) else {
        return name.to_owned();
    };
    let config = EncodeConfig::new()
        .set_line_ending(LineEnding::LF)
        .set_line_wrap([64, 60][twin as usize]);
    pem::encode_config(&block, config).trim_end().to_owned()
}

#[cfg(test)]
mod tests {
    use base64::prelude::{BASE64_STANDARD, Engine};

    use super::*;
    use crate::bosh::credentials::pem_text::{certificates, private_key};

    fn texts(shape: Shape, number: usize) -> [String; 2] {
        Twin::BOTH.map(|twin| Node::from(shape.fake(number, twin)).key_text().into_owned())
    }

    #[test]
    fn a_fake_has_the_shape_that_it_is_made_for() {
        use Shape::*;
        let numbers = [Integer, Digits, Float, Ipv4, Ipv6, Cidr];
        let others = [Word, Bytes, Symbol, Certificate, PrivateKey, PublicKey, Url];
        for shape in numbers.into_iter().chain(others) {
            for twin in Twin::BOTH {
                assert_eq!(Shape::of(&shape.fake(100, twin)), Some(shape));
            }
        }
        for twin in 0..2 {
            assert_eq!(certificates(&texts(Certificate, 0)[twin]).len(), 1);
            assert!(private_key(&texts(PrivateKey, 0)[twin]).is_some());
        }
    }

    #[test]
    fn twins_share_no_character_even_when_decoded() {
        for number in [0, 7, 100, 1 << 20] {
            let words = texts(Shape::Word, number);
            let decoded = words
                .clone()
                .map(|word| BASE64_STANDARD.decode(word).unwrap());
            let digits = texts(Shape::Integer, number).map(String::into_bytes);
            for [a, b] in [words.map(String::into_bytes), decoded, digits] {
                assert!(a.len() < b.len() && !a.iter().any(|byte| b.contains(byte)));
            }
        }
    }
}
