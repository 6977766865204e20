//! Which keys a violation may name: those written in the manifest or in the schema. A key inside a
//! variable's value may be secret.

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
                Some((key, _)) if !declares(&self.document, step) => {
                    steps.push(key_name::path_step(key))
                }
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

/// The first key of `map` that may be secret and that the validator's message would quote.
pub fn secret_key_in_message<'a>(kind: &Kind, map: &'a Node) -> Option<&'a Node> {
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
fn declares(schema: &Json, key: &str) -> bool {
    match schema {
        Json::Array(items) => items.iter().any(|item| declares(item, key)),
        Json::Object(map) => {
            schema["properties"].get(key).is_some()
                || map.values().any(|inner| declares(inner, key))
        }
        _ => false,
    }
}
