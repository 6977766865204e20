//! The text that gcfg takes for each kind of key.

use std::sync::LazyLock;

use regex::Regex;

use super::readers::Kind;
use crate::yaml::pattern;

const BOOLEANS: [&str; 8] = ["true", "yes", "on", "1", "false", "no", "off", "0"];

static INTEGER: LazyLock<Regex> = LazyLock::new(|| pattern("^([-+]?[0-9]+|-?0x[0-9a-fA-F_]+)$"));

static DURATION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^[-+]?(0|(([0-9]+\.?[0-9]*|\.[0-9]+)([nuµμm]?s|m|h))+)$"));

/// What a value of `kind` must be, if `text` is not that.
pub fn unmet_demand(kind: Kind, text: &str) -> Option<&'static str> {
    let number = text.trim();
    match kind {
        Kind::Boolean if !BOOLEANS.contains(&text.to_lowercase().as_str()) => {
            Some("a boolean: true, false, yes, no, on, off, 1 or 0")
        }
        Kind::Integer if !INTEGER.is_match(number) => Some("an integer"),
        Kind::Count if !INTEGER.is_match(number) || number.starts_with(['-', '+']) => {
            Some("an integer without a sign")
        }
        Kind::Duration if !DURATION.is_match(text) => Some("a duration with a unit, such as 30s"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(kind: Kind, taken: &[&str], refused: &[&str]) {
        for text in taken {
            assert_eq!(unmet_demand(kind, text), None, "{text}");
        }
        for text in refused {
            assert!(unmet_demand(kind, text).is_some(), "{text}");
        }
    }

    #[test]
    fn each_kind_takes_what_gcfg_does() {
        check(Kind::Boolean, &["On", "FALSE", "1"], &["", "y", " no", "2"]);
        check(
            Kind::Integer,
            &["-3", "09", "0x1F", " 4"],
            &["", "1.5", "3s"],
        );
        check(Kind::Count, &["0", "0x10"], &["-1", "+1", "1_000"]);
        check(
            Kind::Duration,
            &["0", "1h30m", ".5s"],
            &["", "60", "1d", "5 s"],
        );
    }
}
