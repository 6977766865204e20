//! The one maker of stand-ins. A value follows from its shape and a seed, so it is the same in every run.

use pem::{EncodeConfig, LineEnding};
use sha2::{Digest, Sha256};

use super::ValueShape::{self, *};
use crate::bosh::credentials::{made_up, pem_text};
use crate::yaml::{Node, Value};

#[derive(Clone, Copy)]
pub enum Seed<'a> {
    /// For a variable without a value. The stand-in tells this name, where its shape allows.
    Name(&'a str),
    /// For masking. Each number gives another value. The two sets differ in length and characters,
    /// so what a template derives from them differs too.
    Masking(usize, StandInSet),
    /// For a rotation of this value. The stand-in has its form, and differs from it throughout.
    Unlike(&'a Node),
}

/// One of the two sets of stand-ins for masking. A job is rendered once with each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StandInSet {
    A,
    B,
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

pub fn stand_in(shape: ValueShape, seed: Seed<'_>) -> Value {
    match seed {
        Seed::Name(name) => named(shape, name),
        Seed::Masking(number, set) => for_masking(shape, number, set),
        Seed::Unlike(value) => unlike(shape, value),
    }
}

/// `stand-in-NAME`, which is valid as a password, a DNS label or a user name.
pub fn label(name: &str) -> String {
    let name = name.trim_start_matches('/');
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    format!("stand-in-{name}")
}

fn named(shape: ValueShape, name: &str) -> Value {
    let variable = name.rsplit_once('.').map_or(name, |(variable, _)| variable);
    let part = |value: &Node, key: &str| value.get(key).cloned().unwrap_or_default().value;
    let of_certificate = |key: &str| part(&made_up::certificate(&label(variable)), key);
    match shape {
        Word | Bytes | Symbol => label(name).into(),
        Host => format!("{}.example", label(name)).into(),
        Url => format!("https://{}.example", label(name)).into(),
        Integer => Value::Int(1),
        Port => Value::Int(8443),
        Digits => "1".into(),
        Float => Value::Float(0.5),
        Certificate => of_certificate("certificate"),
        Ca => of_certificate("ca"),
        PrivateKey => of_certificate("private_key"),
        PublicKey => part(&made_up::RSA.clone().unwrap_or_default(), "public_key"),
        Ipv4 => format!("198.51.100.{}", Sha256::digest(name)[0] % 254 + 1).into(),
        Ipv6 => "2001:db8::1".into(),
        Cidr => "198.51.100.0/24".into(),
    }
}

fn for_masking(shape: ValueShape, number: usize, set: StandInSet) -> Value {
    let word = in_digits(number, &SYLLABLES[set as usize], 6, set);
    let digits = in_digits(number, &DIGITS[set as usize], 4, set);
    match shape {
        Word | Host => word.into(),
        Url => format!("https://{word}").into(),
        Integer | Port => Value::Int(digits.parse().unwrap_or_default()),
        Digits => digits.into(),
        Float => {
            let fraction = [0.75, 0.125][set as usize];
            Value::Float(digits.parse::<f64>().unwrap_or_default() + fraction)
        }
        Bytes => [word.as_bytes(), &[0xfe + set as u8]].concat().into(),
        Symbol => Value::Symbol(word.into()),
        Certificate | Ca => rewrapped(named(Certificate, &word), set).into(),
        // Keys are slow to make, so all share a block. Parsers skip the unique word after it.
        PrivateKey | PublicKey => format!("{}\n{word}", rewrapped(named(shape, "a"), set)).into(),
        Ipv4 => ipv4(number, set).into(),
        Ipv6 => {
            let prefix = ["fd3e", "2001:db8"][set as usize];
            let host = 0x1000 + (number * 2 + set as usize) % 0xe000;
            format!("{prefix}::{host:x}").into()
        }
        Cidr => format!("{}/{}", ipv4(number, set), [24, 30][set as usize]).into(),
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

/// Set B's lines are shorter, so that no line is in both.
fn rewrapped(block: Value, set: StandInSet) -> String {
    let text = Node::from(block).key_text().into_owned();
    let Ok(block) = pem::parse(&text) else {
        return text;
    };
    let config = EncodeConfig::new()
        .set_line_ending(LineEnding::LF)
        .set_line_wrap([64, 60][set as usize]);
    pem::encode_config(&block, config).trim_end().to_owned()
}

fn unlike(shape: ValueShape, value: &Node) -> Value {
    let text = value.key_text();
    match (&value.value, shape) {
        (Value::Int(number), _) => Value::Int(number ^ 1),
        (Value::Float(number), _) => Value::Float(number + 1.0),
        (Value::Bytes(bytes), _) => Vec::from_iter(bytes.iter().map(|byte| byte ^ 1)).into(),
        (_, Symbol) => Value::Symbol(shifted(&text).into()),
        (_, Ipv4 | Ipv6 | Cidr) => {
            let [a, b] = StandInSet::BOTH.map(|set| Node::from(for_masking(shape, 0, set)));
            if a == *value { b.value } else { a.value }
        }
        (_, Url) => {
            let (scheme, rest) = text.split_once("://").unwrap_or_default();
            format!("{scheme}://{}", shifted(rest)).into()
        }
        _ => unlike_pem(&text).unwrap_or_else(|| shifted(&text)).into(),
    }
}

/// Changes the last byte of each PEM block. That byte is part of a number, so the block still
/// parses.
fn unlike_pem(text: &str) -> Option<String> {
    let mut blocks = Vec::new();
    for block in pem::parse_many(text).ok()? {
        let mut bytes = block.contents().to_vec();
        *bytes.last_mut()? ^= 2;
        blocks.push(pem_text::encode(block.tag(), &bytes));
    }
    (!blocks.is_empty()).then(|| blocks.concat())
}

/// Changes each letter and digit to the next of its kind. Hexadecimal text stays hexadecimal.
fn shifted(text: &str) -> String {
    let mut other = String::new();
    for c in text.chars() {
        other.push(match c {
            '9' => '1',
            'f' => 'a',
            'z' => 'g',
            'F' => 'A',
            'Z' => 'G',
            _ if c.is_ascii_alphanumeric() => char::from(c as u8 + 1),
            _ => c,
        });
    }
    if other == text {
        other.insert(0, 'x');
    }
    other
}

#[cfg(test)]
mod tests {
    use base64::prelude::{BASE64_STANDARD, Engine};

    use super::*;
    use crate::bosh::credentials::pem_text::{certificates, private_key};

    fn texts(shape: ValueShape, number: usize) -> [String; 2] {
        StandInSet::BOTH.map(|set| {
            Node::from(stand_in(shape, Seed::Masking(number, set)))
                .key_text()
                .into_owned()
        })
    }

    #[test]
    fn a_stand_in_has_the_shape_that_it_is_made_for() {
        let numbers = [Integer, Digits, Float, Ipv4, Ipv6, Cidr];
        let others = [Word, Bytes, Symbol, Certificate, PrivateKey, PublicKey, Url];
        for shape in numbers.into_iter().chain(others) {
            for set in StandInSet::BOTH {
                assert_eq!(
                    ValueShape::of(&stand_in(shape, Seed::Masking(100, set))),
                    Some(shape)
                );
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
            let words = texts(Word, number);
            let decoded = words
                .clone()
                .map(|word| BASE64_STANDARD.decode(word).unwrap());
            let digits = texts(Integer, number).map(String::into_bytes);
            for [a, b] in [words.map(String::into_bytes), decoded, digits] {
                assert!(a.len() < b.len() && !a.iter().any(|byte| b.contains(byte)));
            }
        }
    }

    #[test]
    fn a_rotated_value_keeps_its_form_and_no_letter_or_digit() {
        for (text, other) in [
            ("09af-Fz=", "11ba-Ag="),
            ("https://a.b", "https://b.c"),
            ("10.0.0.1", "44.30.30.30"),
            ("--", "x--"),
        ] {
            let value = Node::from(text);
            let shape = ValueShape::of(&value.value).unwrap();
            assert_eq!(
                Node::from(stand_in(shape, Seed::Unlike(&value))).as_str(),
                Some(other)
            );
        }
    }
}
