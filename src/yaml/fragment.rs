//! Keys that may be a part of a secret. In `{password: a,b}`, YAML takes the `b` for a key.

use super::Node;

/// Stands for such a key in a finding's topic.
pub const MASK: &str = "***";

/// Stands for such a key in a message.
pub const DESCRIPTION: &str = "this key, which has no value,";

const QUOTES: [char; 2] = ['"', '\''];

/// Whether the key is written without a colon after it.
pub fn is_fragment(key: &Node) -> bool {
    // A key that an op or a variable brought in stands at a path or a reference.
    let written = key.span.text().trim_matches(QUOTES);
    let is_written = key
        .spelling()
        .is_some_and(|text| text.trim_matches(QUOTES) == written);
    key.origin.is_none() && is_written && key.span.source().is_some() && !has_colon(key)
}

/// Whether a colon follows the place where the node stands.
pub(super) fn has_colon(node: &Node) -> bool {
    node.span.source().is_some_and(|source| {
        let after = &source.text[node.span.range().end..];
        after.trim_start().starts_with(':')
    })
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
