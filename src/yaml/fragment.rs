//! Fragments are keys that may be part of a secret. In `{password: a,b}`, YAML takes `b` for a key.

use std::ops::Range;

use super::Node;
use crate::base::source::Span;

/// Is shown in place of hidden text, such as a fragment in a finding's topic.
pub const MASK: &str = "***";

/// Is shown in place of a fragment in a message.
pub const DESCRIPTION: &str = "this key, which has no value,";

const QUOTES: [char; 2] = ['"', '\''];

/// How a key is written. Findings, variable names and snippets all hide keys by this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyForm {
    Ordinary,
    /// Only a comma separates the key from a value, and neither is quoted: `{pw: a,b: c}`. Such a
    /// key is hidden only as a variable's name, where the value before it is likely a secret.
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
