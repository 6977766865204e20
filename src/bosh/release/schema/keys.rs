//! Which keys a violation may name: those that the manifest spells out, or that the schema has.

use jsonschema::error::ValidationErrorKind as Kind;
use serde_json::Value as Json;

use super::Schema;
use crate::yaml::{Node, key_name};

impl Schema {
    /// The dotted name of what lies at `path`, such as `users.***.role`.
    pub(super) fn shown_name(&self, properties: &Node, path: &[String]) -> String {
        let mut node = Some(properties);
        let mut steps = Vec::new();
        for step in path {
            let entry = node.and_then(|map| entry_named(map, step));
            match entry {
                Some((key, _)) if !names(&self.document, step) => steps.push(key_name::step(key)),
                _ => steps.push(step.into()),
            }
            node = match entry {
                Some((_, value)) => Some(value),
                None => node.and_then(|list| list.items().get(step.parse::<usize>().ok()?)),
            };
        }
        steps.join(".")
    }
}

/// The first key of `map` that the validator's own words would quote, and that may not be shown.
pub fn quoted_secret<'a>(kind: &Kind, map: &'a Node) -> Option<&'a Node> {
    let quoted = match kind {
        Kind::AdditionalProperties { unexpected } | Kind::UnevaluatedProperties { unexpected } => {
            unexpected.iter().map(String::as_str).collect()
        }
        Kind::PropertyNames { error } => Vec::from_iter(error.instance().as_str()),
        _ => Vec::new(),
    };
    let mut keys = map.entries().map(|(key, _)| key);
    keys.find(|key| !key_name::is_public(key) && quoted.contains(&&*key.key_text()))
}

/// JSON has turned every key into text.
fn entry_named<'a>(map: &'a Node, name: &str) -> Option<(&'a Node, &'a Node)> {
    map.entry(name)
        .or_else(|| map.entries().find(|(key, _)| key.key_text() == name))
}

/// Whether any `properties` in the schema has this key.
fn names(schema: &Json, key: &str) -> bool {
    match schema {
        Json::Array(items) => items.iter().any(|item| names(item, key)),
        Json::Object(map) => {
            schema["properties"].get(key).is_some() || map.values().any(|inner| names(inner, key))
        }
        _ => false,
    }
}
