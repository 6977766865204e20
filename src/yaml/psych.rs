//! How Ruby's Psych, and so the Director, types scalars.

use std::sync::LazyLock;

use regex::Regex;

use super::{Node, Origin, Value, go, pattern};

/// The value of an unquoted scalar.
pub fn plain(text: &str) -> Value {
    non_string(text).unwrap_or_else(|| text.into())
}

fn non_string(text: &str) -> Option<Value> {
    if is_one_of(text, &["", "~", "null"]) {
        Some(Value::Null)
    } else if is_one_of(text, &["yes", "true", "on"]) {
        Some(Value::Bool(true))
    } else if is_one_of(text, &["no", "false", "off"]) {
        Some(Value::Bool(false))
    } else if is_one_of(text, &[".inf", "+.inf"]) {
        Some(Value::Float(f64::INFINITY))
    } else if is_one_of(text, &["-.inf"]) {
        Some(Value::Float(f64::NEG_INFINITY))
    } else if is_one_of(text, &[".nan"]) {
        Some(Value::Float(f64::NAN))
    } else if text.len() > 1 && text.starts_with(':') && !text.contains('\n') {
        Some(Value::Symbol(symbol_name(&text[1..]).into()))
    } else if text.starts_with(|c| matches!(c, '0'..='9' | '+' | '-' | '.')) {
        number(text)
    } else {
        None
    }
}

fn is_one_of(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| text.eq_ignore_ascii_case(word))
}

fn symbol_name(text: &str) -> &str {
    for quote in ['"', '\''] {
        if let Some(rest) = text.strip_prefix(quote)
            && let Some((name, _)) = rest.rsplit_once(quote)
        {
            return name;
        }
    }
    text
}

fn number(text: &str) -> Option<Value> {
    // IP addresses and keys are common, so they are ruled out before any regex is compiled.
    if text.matches('.').count() > 1
        || !text
            .bytes()
            .all(|byte| byte.is_ascii_hexdigit() || b"+-.,_:x".contains(&byte))
    {
        return None;
    }
    let bare = text.replace(['_', ','], "");
    if text.contains(':') {
        base_60(text, &bare)
    } else if text.contains('.') {
        float(text, &bare)
    } else {
        integer(text, &bare)
    }
}

/// Here and below, `bare` is `text` without its `_` and `,`.
fn base_60(text: &str, bare: &str) -> Option<Value> {
    static BASE_60: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^[-+]?[0-9][0-9_]*(:[0-5]?[0-9]){1,2}(\.[0-9_]*)?$"));
    if !BASE_60.is_match(text) {
        return None;
    }
    // Psych counts from hours, even where there are only two parts: `1:30` is 5400.
    let total = bare
        .split(':')
        .zip([3600.0, 60.0, 1.0])
        .map(|(part, unit)| Some(part.parse::<f64>().ok()? * unit))
        .sum::<Option<f64>>()?;
    if text.contains('.') {
        Some(Value::Float(total))
    } else {
        Some(Value::Int(total as i128))
    }
}

fn float(text: &str, bare: &str) -> Option<Value> {
    static FLOAT: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^[-+]?([0-9][0-9_,]*)?\.[0-9]*([eE][-+][0-9]+)?$"));
    let number = bare.parse().ok()?;
    FLOAT.is_match(text).then_some(Value::Float(number))
}

fn integer(text: &str, bare: &str) -> Option<Value> {
    static INTEGER: LazyLock<Regex> = LazyLock::new(|| {
        pattern("^[-+]?(0b[01_,]+|0x[0-9a-fA-F_,]+|0[0-7_,]*|[1-9]([_,]?[0-9])*)$")
    });
    let unsigned = bare.trim_start_matches(['+', '-']);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x', ..] => (16, &unsigned[2..]),
        [b'0', b'b', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    let magnitude = i128::from_str_radix(digits, radix).ok()?;
    let well_formed = text.bytes().all(|byte| byte.is_ascii_digit()) || INTEGER.is_match(text);
    let sign = if text.starts_with('-') { -1 } else { 1 };
    well_formed.then_some(Value::Int(sign * magnitude))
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

/// The value that the Director reads from the bosh CLI's output, if the scalar's type changes.
pub fn retyped_scalar(node: &Node) -> Option<Value> {
    if node
        .origin
        .as_deref()
        .is_some_and(Origin::is_filled_by_the_director)
    {
        return None;
    }
    match &node.value {
        Value::Float(number) => match plain(&go::format_float(*number)) {
            Value::Float(_) => None,
            other => Some(other),
        },
        Value::Str(text) => {
            let value = non_string(text)?;
            is_written_unquoted(text).then_some(value)
        }
        _ => None,
    }
}

/// Whether go-yaml writes `text` without quotes. Psych must read `text` as a non-string, so its
/// first character needs no check.
fn is_written_unquoted(text: &str) -> bool {
    !(go::needs_quotes(text)
        || text.contains(": ")
        || text.contains(" #")
        || text.ends_with([':', ' '])
        || text.contains(needs_escape))
}

fn needs_escape(c: char) -> bool {
    c.is_control() || c > '\u{ffff}' || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}')
}

/// A manifest value as the Director reads it.
pub fn retyped(node: &Node) -> Node {
    node.map_scalars(&|scalar| match retyped_scalar(scalar) {
        Some(value) => scalar.with_value(value),
        None => scalar.clone(),
    })
}

/// A value after the Director has stored it as JSON: symbols and keys become strings.
pub fn stored_as_json(node: &Node) -> Node {
    match &node.value {
        Value::Symbol(name) => node.with_value(name.as_ref()),
        _ => node.map_children(stored_key, stored_as_json),
    }
}

fn stored_key(key: &Node) -> Node {
    if key.is_unknown() {
        return key.clone();
    }
    key.with_value(key.text().unwrap_or_default().as_ref())
}
