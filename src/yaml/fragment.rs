//! Fragments are keys that may be part of a secret. In `{password: a,b}`, YAML takes `b` for a key.

use std::ops::Range;

use super::Node;
use crate::base::source::KeyForm;

/// Is shown in place of hidden text, such as a fragment in a finding's topic.
pub const MASK: &str = "***";

/// Is shown in place of a fragment in a message.
pub const KEY_DESCRIPTION: &str = "this key, which has no value,";

/// The form of the key whose bytes in `text` are `key`.
pub fn key_form(text: &str, key: &Range<usize>) -> KeyForm {
    if !text[key.end..].trim_start().starts_with(':') {
        return KeyForm::NoColon;
    }
    if let Some(before) = text[..key.start].strip_suffix(',')
        && !before.ends_with(['"', '\'', '}', ']'])
        && !text[key.start..].starts_with(['"', '\''])
    {
        return KeyForm::AfterComma;
    }
    KeyForm::Ordinary
}

/// Whether the key is written without a colon after it.
pub fn may_be_part_of_secret(key: &Node) -> bool {
    key.origin.is_none() && key.span.key_form() == Some(KeyForm::NoColon)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_support::parse;

    #[test]
    fn only_a_key_without_a_colon_is_a_fragment() {
        let map = parse("{password: a,b,0123, 'c' : , d: 1}");
        let found: Vec<bool> = map
            .entries()
            .map(|(key, _)| may_be_part_of_secret(key))
            .collect();
        assert_eq!(found, [false, true, true, false, false]);
    }

    #[test]
    fn a_fragment_may_have_a_colon_a_quote_an_anchor_or_a_tag() {
        let map = parse(r#"{password: a,b:c,d',e:"f",&g h,!t i,"j\n",~}"#);
        assert!(
            map.entries()
                .skip(1)
                .all(|(key, _)| may_be_part_of_secret(key))
        );
    }
}
