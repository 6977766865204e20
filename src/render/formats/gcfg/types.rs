//! Which texts gcfg takes for a Go boolean, integer or duration.

use super::Cursor;

/// What gcfg makes of `text` for a `bool` field.
pub fn boolean(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}

/// What gcfg makes of `text` for a field of the builtin Go type `format`, such as `uint32`.
/// `int` and `uint` have 64 bits. A leading zero does not mean octal.
pub fn integer(text: &str, format: &str) -> Option<i128> {
    let text = text.trim();
    let is_signed = !format.starts_with('u');
    if !is_signed && text.starts_with(['-', '+']) {
        return None;
    }
    let number = if let Some(digits) = text.strip_prefix("0x") {
        hexadecimal(digits)?
    } else if let Some(digits) = text.strip_prefix("-0x") {
        -hexadecimal(digits)?
    } else {
        text.parse().ok()?
    };
    let count = match format.trim_start_matches('u') {
        "int8" => 1 << 8,
        "int16" => 1 << 16,
        "int32" => 1 << 32,
        _ => 1 << 64,
    };
    let least: i128 = if is_signed { -count / 2 } else { 0 };
    (least..least + count).contains(&number).then_some(number)
}

/// As in Go's source, one underscore may come before each digit.
fn hexadecimal(digits: &str) -> Option<i128> {
    if digits.ends_with('_') || digits.contains("__") || digits.contains(['-', '+']) {
        return None;
    }
    i128::from_str_radix(&digits.replace('_', ""), 16).ok()
}

/// Whether Go's `time.ParseDuration` takes `text`, such as `1h30m`.
pub fn is_duration(text: &str) -> bool {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let most = (1 << 63) - u64::from(!text.starts_with('-'));
    unsigned == "0" || !unsigned.is_empty() && nanoseconds(unsigned).is_some_and(|it| it <= most)
}

fn nanoseconds(duration: &str) -> Option<u64> {
    let within_limit = |number: u64| (number <= 1 << 63).then_some(number);
    let mut rest = Cursor::over(duration, 0..duration.len());
    let mut total: u64 = 0;
    while rest.peek().is_some() {
        let whole = &duration[rest.skip_while(|c| c.is_ascii_digit())];
        rest.eat('.');
        let fraction = &duration[rest.skip_while(|c| c.is_ascii_digit())];
        let unit: u64 = match &duration[rest.skip_while(|c| c != '.' && !c.is_ascii_digit())] {
            "ns" => 1,
            // The micro sign, and the Greek letter.
            "us" | "\u{b5}s" | "\u{3bc}s" => 1_000,
            "ms" => 1_000_000,
            "s" => 1_000_000_000,
            "m" => 60_000_000_000,
            "h" => 3_600_000_000_000,
            _ => return None,
        };
        let count: u64 = match (whole, fraction) {
            ("", "") => return None,
            ("", _) => 0,
            _ => whole.parse().ok()?,
        };
        let part = within_limit(count.checked_mul(unit)?)? + fraction_of(unit, fraction);
        // Go's sum wraps too.
        total = within_limit(total.wrapping_add(within_limit(part)?))?;
    }
    Some(total)
}

/// `0.DIGITS` times `unit`, rounded as Go rounds it: digits that do not fit 63 bits are dropped.
fn fraction_of(unit: u64, digits: &str) -> u64 {
    let mut numerator: u64 = 0;
    let mut scale = 1.0;
    for digit in digits.bytes() {
        let longer = u128::from(numerator) * 10 + u128::from(digit - b'0');
        if longer > 1 << 63 {
            break;
        }
        numerator = longer as u64;
        scale *= 10.0;
    }
    (numerator as f64 * (unit as f64 / scale)) as u64
}
