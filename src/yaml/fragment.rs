//! Keys that may be a part of a secret. In `{password: a,b}`, YAML takes the `b` for a key.

use super::Node;

/// Stands for such a key in a finding's topic.
pub const MASK: &str = "***";

/// Stands for such a key in a message.
pub const DESCRIPTION: &str = "this key, which has no value,";

/// Whether the key is written without a colon after it.
pub fn is_fragment(key: &Node) -> bool {
    // A key that an op or a variable brought in stands at a path or a reference.
    let written = key.span.text().trim_matches(['"', '\'']);
    if key.origin.is_some() || key.spelling().as_deref() != Some(written) {
        return false;
    }
    let Some(source) = key.span.source() else {
        return false;
    };
    let after = &source.text[key.span.range().end..];
    !after.trim_start().starts_with(':')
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
}
