//! How go-yaml 2.4, and so the bosh CLI, types and spells scalars.

use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, PAD};
use regex::Regex;

use super::{Node, Value};

/// Go ignores the bits that are left over before the padding.
const LENIENT_BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    PAD.with_decode_allow_trailing_bits(true),
);

/// The value of a scalar with an explicit tag. The error names the type that the tag asks for.
pub fn tagged(tag: &str, text: &str) -> Result<Value, &'static str> {
    match (
        tag.strip_prefix("tag:yaml.org,2002:").unwrap_or_default(),
        plain(text),
    ) {
        ("binary", _) => LENIENT_BASE64
            .decode(text.replace(['\n', '\r'], ""))
            .map(Value::from)
            .or(Err("base64")),
        ("null", value @ Value::Null)
        | ("bool", value @ Value::Bool(_))
        | ("int", value @ Value::Int(_))
        | ("float", value @ Value::Float(_)) => Ok(value),
        ("float", Value::Int(number)) if i64::try_from(number).is_ok() => {
            Ok(Value::Float(number as f64))
        }
        ("null", _) => Err("null"),
        ("bool", _) => Err("a boolean"),
        ("int", _) => Err("an integer"),
        ("float", _) => Err("a number"),
        ("timestamp", _) if !is_timestamp(text) => Err("a timestamp"),
        _ => Ok(text.into()),
    }
}

/// The value of an unquoted scalar.
pub fn plain(text: &str) -> Value {
    non_string(text).unwrap_or_else(|| text.into())
}

fn non_string(text: &str) -> Option<Value> {
    Some(match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => {
            Value::Bool(true)
        }
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => {
            Value::Bool(false)
        }
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => Value::Float(f64::INFINITY),
        "-.inf" | "-.Inf" | "-.INF" => Value::Float(f64::NEG_INFINITY),
        ".nan" | ".NaN" | ".NAN" => Value::Float(f64::NAN),
        _ => return number(text),
    })
}

fn number(text: &str) -> Option<Value> {
    if starts_like_a_number(text) {
        let digits = text.replace('_', "");
        return integer(&digits).or_else(|| float(&digits));
    }
    if text.starts_with('.')
        && text
            .match_indices('_')
            .all(|(at, _)| is_between_digits(text, at))
    {
        return float(&text.replace('_', ""));
    }
    None
}

fn is_between_digits(text: &str, at: usize) -> bool {
    text[..at].ends_with(|c: char| c.is_ascii_digit())
        && text[at + 1..].starts_with(|c: char| c.is_ascii_digit())
}

fn starts_like_a_number(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit() || c == '+' || c == '-')
}

fn integer(text: &str) -> Option<Value> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', _, ..] => (8, &unsigned[1..]),
        _ => (10, unsigned),
    };
    // Go takes a sign after the prefix in one form only: `0b-1`.
    if digits.starts_with(['+', '-']) && !text.starts_with("0b") {
        return None;
    }
    let magnitude = i128::from_str_radix(digits, radix).ok()?;
    let number = if text.starts_with('-') {
        -magnitude
    } else {
        magnitude
    };
    let fits =
        i64::try_from(number).is_ok() || (!text.starts_with('+') && u64::try_from(number).is_ok());
    fits.then_some(Value::Int(number))
}

/// Rust's syntax for floats is Go's, apart from the words for infinity and NaN.
fn float(text: &str) -> Option<Value> {
    let number: f64 = text.parse().ok()?;
    number.is_finite().then_some(Value::Float(number))
}

/// Whether go-yaml quotes this string, because it would otherwise read back as another type.
pub fn needs_quotes(text: &str) -> bool {
    static BASE_60: LazyLock<Regex> =
        LazyLock::new(|| super::pattern(r"^[-+]?[0-9][0-9_]*(:[0-5]?[0-9])+(\.[0-9_]*)?$"));
    text == "<<"
        || non_string(text).is_some()
        || is_timestamp(text)
        || (starts_like_a_number(text) && text.contains(':') && BASE_60.is_match(text))
}

fn is_timestamp(text: &str) -> bool {
    static TIMESTAMP: LazyLock<Regex> = LazyLock::new(|| {
        let time = "([01]?[0-9]|2[0-3]):[0-5]?[0-9]:[0-5]?[0-9]([.,][0-9]+)?";
        let date = "([0-9]{4})-([0-9]{1,2})-([0-9]{1,2})";
        let zone = "(Z|[-+][0-9]{2}:[0-9]{2})";
        super::pattern(&format!("^{date}([Tt]{time}{zone}| +{time})?$"))
    });
    if text.as_bytes().get(4) != Some(&b'-') || !starts_like_a_number(text) {
        return false;
    }
    let Some(parts) = TIMESTAMP.captures(text) else {
        return false;
    };
    let [year, month, day] = [1, 2, 3].map(|part| parts[part].parse::<u32>().unwrap_or(0));
    let days = match month {
        2 => 28 + u32::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    };
    (1..=12).contains(&month) && (1..=days).contains(&day)
}

/// The shortest text that reads back as `number`, with an exponent from 1e6 up and below 1e-4.
pub fn format_float(number: f64) -> String {
    if number.is_nan() {
        return ".nan".to_owned();
    }
    if number.is_infinite() {
        return if number > 0.0 { ".inf" } else { "-.inf" }.to_owned();
    }
    let scientific = format!("{number:e}");
    if let Some((digits, power)) = scientific.split_once('e')
        && let Ok(power) = power.parse::<i32>()
        && !(-4..6).contains(&power)
    {
        return format!("{digits}e{power:+03}");
    }
    number.to_string()
}

/// The tree after go-yaml has written and read it: whole floats below a million turn into integers.
pub fn round_tripped(node: &Node) -> Node {
    node.map_scalars(&|scalar| match scalar.value {
        Value::Float(number) => scalar.with_value(plain(&format_float(number))),
        _ => scalar.clone(),
    })
}

/// The tree after Go has written it as JSON and Ruby has read that: keys are sorted by bytes, and
/// whole floats turn into integers.
pub fn through_json(node: &Node) -> Node {
    match &node.value {
        Value::Float(number) if number.fract() == 0.0 && number.abs() < 1e21 => {
            // Go writes the shortest digits that read back, and pads them with zeros. So does Rust.
            node.with_value(number.to_string().parse::<i128>().unwrap_or_default())
        }
        Value::Bytes(bytes) => node.with_value(&*String::from_utf8_lossy(bytes)),
        _ => {
            let mut copy = node.map_children(Node::clone, through_json);
            if let Some(map) = copy.as_map_mut() {
                map.sort_by(|a, _, b, _| a.key_text().cmp(&b.key_text()));
            }
            copy
        }
    }
}

/// The keys, at any depth, that Go cannot turn into JSON.
pub fn non_string_keys(root: &Node) -> Vec<&Node> {
    let mut keys = Vec::new();
    root.walk(&mut |node| {
        for (key, _) in node.entries() {
            if key.as_str().is_none() && !key.is_unknown() {
                keys.push(key);
            }
        }
    });
    keys
}
