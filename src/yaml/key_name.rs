//! How a finding may name a key. The keys inside a variable's value may be secret, as in a map of
//! tokens to users, so a key is named only if the document itself spells it out.

use std::borrow::Cow;

use super::{Node, Origin, fragment};
use crate::base::source::KeyForm;

/// The parts of a generated credential, other than those that a user chose.
pub const CREDENTIAL_PARTS: [&str; 6] = [
    "ca",
    "certificate",
    "private_key",
    "public_key",
    "public_key_fingerprint",
    "password_hash",
];

/// Whether every credential of some type has this key.
pub fn is_credential_part(name: &str) -> bool {
    CREDENTIAL_PARTS.contains(&name) || matches!(name, "username" | "password")
}

/// Whether the key's own text may be shown.
pub fn is_public(key: &Node) -> bool {
    match key.origin {
        Some(_) => is_inside_variable(key) && is_credential_part(&key.key_text()),
        None => !fragment::may_be_part_of_secret(key),
    }
}

/// The key as one step of a path: `port`, `((name))` if it is written so, or else the mask.
pub fn path_step(key: &Node) -> Cow<'_, str> {
    match &key.origin {
        _ if is_public(key) => key.key_text(),
        Some(origin) if !is_inside_variable(key) => origin.written().into(),
        _ => fragment::MASK.into(),
    }
}

/// The key for a message: its [`path_step`] in backticks, or a [`description`] if the step is masked.
pub fn phrase(key: &Node) -> String {
    description(key).unwrap_or_else(|| format!("`{}`", path_step(key)))
}

/// Describes a hidden key: "a key of `((users))` (vars.yml:3:5)". None if the key can be named.
pub fn description(key: &Node) -> Option<String> {
    match &key.origin {
        _ if is_public(key) => None,
        Some(_) if !is_inside_variable(key) => None,
        Some(origin) => Some(format!("a key of `{}`{}", origin.written(), where_set(key))),
        None => Some(fragment::KEY_DESCRIPTION.to_owned()),
    }
}

/// `node`'s dotted path of [`path_step`]s in backticks. If a step is masked, the [`where_set`] follows.
pub fn path_phrase(name: &str, node: &Node) -> String {
    if name.split('.').any(|step| step == fragment::MASK) {
        format!("`{name}`{}", where_set(node))
    } else {
        format!("`{name}`")
    }
}

/// Where a variable sets `node`, as in " (vars.yml:3:5)". Every node of a variable's value has the
/// span of the reference, so findings on two of its keys would otherwise be folded into one.
pub fn where_set(node: &Node) -> String {
    match node.origin.as_deref() {
        Some(Origin::Whole(filling)) if filling.value.span.source().is_some() => {
            format!(" ({})", filling.value.span)
        }
        _ => String::new(),
    }
}

/// A key inside the value of `a: ((v))` has the span of `((v))`, which no colon follows.
fn is_inside_variable(key: &Node) -> bool {
    matches!(key.origin.as_deref(), Some(Origin::Whole(_)))
        && matches!(key.span.key_form(), None | Some(KeyForm::NoColon))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::test_support::parse;
    use crate::yaml::Filling;

    /// The key `text`, as the variable `v` brings it to the place of `reference`.
    fn filled(reference: &Node, text: &str) -> Node {
        let filling = Filling {
            name: "v".into(),
            value: text.into(),
            is_fetched: false,
        };
        Node {
            origin: Some(Arc::new(Origin::Whole(filling))),
            ..reference.with_value(text)
        }
    }

    #[test]
    fn a_key_from_a_variable_is_not_named() {
        let map = parse("((v)): ((v))");
        let (key, value) = map.entry("((v))").unwrap();
        assert_eq!(phrase(&filled(key, "plum")), "`((v))`");
        assert_eq!(phrase(&filled(key, "password")), "`((v))`");
        assert_eq!(phrase(&filled(value, "plum")), "a key of `((v))`");
        assert_eq!(path_step(&filled(value, "plum")), "***");
        assert_eq!(phrase(&filled(value, "ca")), "`ca`");
    }

    #[test]
    fn a_written_key_is_named_unless_it_is_a_fragment() {
        let map = parse("{a: b,c}");
        let steps: Vec<_> = map.entries().map(|(key, _)| path_step(key)).collect();
        assert_eq!(steps, ["a", "***"]);
    }
}
