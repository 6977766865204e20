//! Keys that may be a part of a secret. In `{password: a,b}`, YAML takes the `b` for a key.

use std::ops::Range;

use super::Node;
use crate::base::source::Span;

/// Stands for such a key in a finding's topic.
pub const MASK: &str = "***";

/// Stands for such a key in a message.
pub const DESCRIPTION: &str = "this key, which has no value,";

const QUOTES: [char; 2] = ['"', '\''];

/// How a key is written. All code that hides such keys goes by this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyForm {
    Ordinary,
    /// The key is unquoted, and only a comma parts it from an unquoted value: `{pw: a,b: c}`.
    /// That is hidden only in a variable's name, where the value before it is likely a secret.
    AfterComma,
    /// No colon follows the key: `{pw: a,b}`.
    NoColon,
}

impl KeyForm {
    /// The form of the key whose bytes in `text` are `key`.
    pub fn at(text: &str, key: &Range<usize>) -> Self {
        if !text[key.end..].trim_start().starts_with(':') {
            return Self::NoColon;
        }
        if let Some(before) = text[..key.start].strip_suffix(',')
            && !before.ends_with(['"', '\'', '}', ']'])
            && !text[key.start..].starts_with(QUOTES)
        {
            return Self::AfterComma;
        }
        Self::Ordinary
    }

    /// None for a key that jobsmith made, which is in no file.
    pub fn of(key: &Span) -> Option<Self> {
        Some(Self::at(&key.source()?.text, &key.range()))
    }
}

/// Whether the key is written without a colon after it.
pub fn is_fragment(key: &Node) -> bool {
    if key.origin.is_some() || KeyForm::of(&key.span) != Some(KeyForm::NoColon) {
        return false;
    }
    // A key that an op created has the span of the op's path, which no colon follows either.
    let written = key.span.text().trim_matches(QUOTES);
    key.spelling()
        .is_some_and(|text| text.trim_matches(QUOTES) == written)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_support::parse;

    #[test]
    fn only_a_key_without_a_colon_is_a_fragment() {
        let map = parse("{password: a,b,0123, 'c' : , d: 1}");
        let found: Vec<bool> = map.entries().map(|(key, _)| is_fragment(key)).collect();
        assert_eq!(found, [false, true, true, false, false]);
    }

    #[test]
    fn a_fragment_may_have_a_colon_or_a_quote_in_it() {
        let map = parse(r#"{password: a,b:c,d',e:"f"}"#);
        assert!(map.entries().skip(1).all(|(key, _)| is_fragment(key)));
    }
}
