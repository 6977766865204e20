//! How Ruby's Psych, and so the Director, types scalars.

use std::sync::LazyLock;

use regex::Regex;

use super::{Node, Value, go, pattern};

/// The value of an unquoted scalar.
pub fn plain(text: &str) -> Value {
    non_string(text).unwrap_or_else(|| text.into())
}

fn non_string(text: &str) -> Option<Value> {
    let is = |words: &[&str]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
    match text.as_bytes() {
        _ if is(&["", "~", "null"]) => Some(Value::Null),
        _ if is(&["yes", "true", "on"]) => Some(Value::Bool(true)),
        _ if is(&["no", "false", "off"]) => Some(Value::Bool(false)),
        _ if is(&[".inf", "+.inf"]) => Some(Value::Float(f64::INFINITY)),
        _ if is(&["-.inf"]) => Some(Value::Float(f64::NEG_INFINITY)),
        _ if is(&[".nan"]) => Some(Value::Float(f64::NAN)),
        [b':', _, ..] if !text.contains('\n') => {
            Some(Value::Symbol(symbol_name(&text[1..]).into()))
        }
        [b'0'..=b'9' | b'+' | b'-' | b'.', ..] => number(text),
        _ => None,
    }
}

fn symbol_name(text: &str) -> &str {
    let unquoted = |quote: char| Some(text.strip_prefix(quote)?.rsplit_once(quote)?.0);
    unquoted('"').or_else(|| unquoted('\'')).unwrap_or(text)
}

fn number(text: &str) -> Option<Value> {
    static INTEGER: LazyLock<Regex> = LazyLock::new(|| {
        pattern("^[-+]?(0b[01_,]+|0x[0-9a-fA-F_,]+|0[0-7_,]*|[1-9]([_,]?[0-9])*)$")
    });
    static FLOAT: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^[-+]?([0-9][0-9_,]*)?\.[0-9]*([eE][-+][0-9]+)?$"));
    static BASE_60: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^[-+]?[0-9][0-9_]*(:[0-5]?[0-9]){1,2}(\.[0-9_]*)?$"));

    // Spares addresses and keys the patterns.
    if text.matches('.').count() > 1
        || !text
            .bytes()
            .all(|byte| byte.is_ascii_hexdigit() || b"+-.,_:x".contains(&byte))
    {
        return None;
    }
    let bare = text.replace(['_', ','], "");
    if text.contains(':') {
        // Psych counts from hours, even where there are only two parts.
        let parts = BASE_60
            .is_match(text)
            .then(|| bare.split(':').zip([3600.0, 60.0, 1.0]))?;
        let total = parts
            .map(|(part, unit)| Some(part.parse::<f64>().ok()? * unit))
            .sum::<Option<f64>>()?;
        return Some(if text.contains('.') {
            Value::Float(total)
        } else {
            Value::Int(total as i128)
        });
    }
    if text.contains('.') {
        return bare
            .parse()
            .ok()
            .filter(|_| FLOAT.is_match(text))
            .map(Value::Float);
    }
    let unsigned = bare.trim_start_matches(['+', '-']);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x', ..] => (16, &unsigned[2..]),
        [b'0', b'b', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    let magnitude = i128::from_str_radix(digits, radix).ok()?;
    let well_formed = text.bytes().all(|byte| byte.is_ascii_digit()) || INTEGER.is_match(text);
    well_formed.then(|| {
        Value::Int(if text.starts_with('-') {
            -magnitude
        } else {
            magnitude
        })
    })
}

/// Whether Psych would make a `Date` or a `Time` of this unquoted scalar.
pub fn is_date(text: &str) -> bool {
    static DATE: LazyLock<Regex> = LazyLock::new(|| {
        let time =
            r"([Tt]| +)[0-9]{1,2}:[0-9]{2}:[0-9]{2}(\.[0-9]*)?( *(Z|[-+][0-9]{1,2}:?([0-9]{2})?))?";
        pattern(&format!(
            "^[0-9]{{4}}-(0?[1-9]|1[012])-(0?[1-9]|[12][0-9]|3[01])({time})?$"
        ))
    });
    text.as_bytes().get(4) == Some(&b'-')
        && text.starts_with(|c: char| c.is_ascii_digit())
        && DATE.is_match(text)
}

/// What the Director makes of a scalar that the bosh CLI has written, if that is another type.
pub fn retyped_scalar(node: &Node) -> Option<Value> {
    match &node.value {
        Value::Float(number) => Some(plain(&go::format_float(*number)))
            .filter(|value| !matches!(value, Value::Float(_))),
        Value::Str(text) => non_string(text).filter(|_| is_written_bare(text)),
        _ => None,
    }
}

/// Only for text that starts as Psych's non-strings do, so the first character is no concern.
fn is_written_bare(text: &str) -> bool {
    let needs_escape = |c: char| {
        c.is_control() || c > '\u{ffff}' || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}')
    };
    !(go::needs_quotes(text)
        || text.contains(": ")
        || text.contains(" #")
        || text.ends_with([':', ' '])
        || text.contains(needs_escape))
}

/// A manifest value as the Director reads it.
pub fn retyped(node: &Node) -> Node {
    node.map_scalars(&|scalar| {
        retyped_scalar(scalar).map_or_else(|| scalar.clone(), |value| scalar.with_value(value))
    })
}

/// A value after the Director has stored it as JSON: symbols and keys become strings.
pub fn stored(node: &Node) -> Node {
    match &node.value {
        Value::Symbol(name) => node.with_value(name.as_ref()),
        Value::List(items) => node.with_value(items.iter().map(stored).collect::<Vec<Node>>()),
        Value::Map(map) => {
            let key = |key: &Node| {
                if key.is_unknown() {
                    key.clone()
                } else {
                    key.with_value(key.text().unwrap_or_default().as_ref())
                }
            };
            node.with_value(
                map.iter()
                    .map(|(name, value)| (key(name), stored(value)))
                    .collect::<super::Map>(),
            )
        }
        _ => node.clone(),
    }
}
