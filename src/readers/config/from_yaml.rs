//! A YAML or JSON file's keys, typed as Go's YAML decoder types them.

use serde_json::{Map, Value as Json};

use super::{Builder, below, integer_phrase};
use crate::readers::data::{KeySchema, Syntax, ValueType};
use crate::readers::names::{self, Keys, Unknown};
use crate::readers::placeholders;
use crate::render::formats::gcfg;
use crate::yaml::{Node, Value};

/// A value, with the way to it.
#[derive(Clone, Default)]
struct Position {
    path: Vec<String>,
    keys: Vec<Node>,
    /// It is inside a section that the reader drops if it is faulty.
    is_optional: bool,
}

impl Position {
    fn at_key(&self, name: &str, key: &Node, schema: &KeySchema) -> Self {
        Self {
            path: below(&self.path, name),
            keys: [&self.keys[..], std::slice::from_ref(key)].concat(),
            is_optional: self.is_optional || schema.optional,
        }
    }
}

impl Builder<'_> {
    pub(super) fn yaml(&mut self, tree: &Node) -> Json {
        let position = Position::default();
        if tree.as_map().is_none() && !tree.is_null() {
            self.config.is_partial = true;
            self.wrong_type(&position, tree, "a map");
        }
        let known = &self.reader.format(Syntax::Yaml).properties;
        self.object(&position, known, tree)
    }

    fn object(&mut self, position: &Position, known: &'static Keys, node: &Node) -> Json {
        let format = self.reader.format(Syntax::Yaml);
        let mut map = Map::new();
        for (key, value) in node.entries() {
            let name = key.key_text();
            let Some((known_name, schema)) = names::find(known, &name, format.ignores_case) else {
                if placeholders::is_in(&name) {
                    self.config.is_partial = true;
                    continue;
                }
                self.report_unknown(&Unknown {
                    keys: &position.at_key(&name, key, &KeySchema::default()).keys,
                    name: &name,
                    value,
                    parent: node,
                    known,
                    belongs_in: sections_with(&format.properties, &name),
                    is_section: false,
                });
                continue;
            };
            let inner = position.at_key(known_name, key, schema);
            if self.is_removed(schema) {
                self.faults.extend(names::removed(&inner.keys, schema));
            } else if let Some(value) = self.typed(&inner, schema, value).filter(|own| own != "") {
                map.insert(known_name.clone(), value);
            }
        }
        map.into()
    }

    /// None for null.
    fn typed(
        &mut self,
        position: &Position,
        schema: &'static KeySchema,
        node: &Node,
    ) -> Option<Json> {
        let key = position.keys.last().unwrap_or(node);
        let at = if node.is_collection() {
            key
        } else {
            node.or_key(key)
        };
        self.record(&position.path, &position.keys, at);
        if node.is_null() {
            return None;
        }
        if node.is_unknown() {
            self.config.is_partial |= schema.keys().is_some() || schema.entries.is_some();
            return self.unknown_value(&position.path);
        }
        match (&node.value, schema.keys(), &schema.entries, &schema.items) {
            (Value::Map(_), Some(known), ..) => Some(self.object(position, known, node)),
            (Value::Map(_), _, Some(entries), _) => Some(self.entries(position, entries, node)),
            (Value::List(_), .., Some(items)) => Some(self.list(position, items, node)),
            (_, Some(_), ..) | (_, _, Some(_), _) => {
                self.config.is_partial |= !position.is_optional;
                self.wrong_type(position, at, "a map");
                None
            }
            (.., Some(_)) => self.wrong_type(position, at, "a list"),
            _ => match scalar(schema, node) {
                Ok(value) => Some(value),
                Err(wanted) => self.wrong_type(position, at, &wanted),
            },
        }
    }

    fn entries(&mut self, position: &Position, schema: &'static KeySchema, node: &Node) -> Json {
        let mut map = Map::new();
        for (key, value) in node.entries() {
            let name = key.key_text();
            let inner = position.at_key(&name, key, schema);
            if placeholders::is_in(&name) {
                self.unknown_value(&below(&inner.path, "_name"));
            }
            let value = self.typed(&inner, schema, value);
            map.insert(name.into_owned(), value.unwrap_or_default());
        }
        map.into()
    }

    fn list(&mut self, position: &Position, schema: &'static KeySchema, node: &Node) -> Json {
        let mut items = Vec::new();
        for item in node.items() {
            let index = item.with_value(items.len());
            let mut inner = position.at_key(&items.len().to_string(), &index, schema);
            if !item.is_collection() {
                inner.keys.pop();
            }
            items.extend(self.typed(&inner, schema, item));
        }
        items.into()
    }

    fn wrong_type(&mut self, position: &Position, at: &Node, wanted: &str) -> Option<Json> {
        self.report_wrong_type(&position.keys, at, wanted, position.is_optional);
        self.unknown_value(&position.path)
    }
}

/// The error says what the value must be.
fn scalar(schema: &KeySchema, node: &Node) -> Result<Json, String> {
    let format = schema.format.as_deref();
    let number = match node.value {
        Value::Int(number) => Some(number as f64),
        Value::Float(number) => Some(number),
        _ => None,
    };
    match schema.kind {
        None => Ok(node.kind().into()),
        Some(ValueType::String) => {
            let text = node.spelling().filter(|_| !node.is_collection());
            text.map(Json::from)
                .ok_or_else(|| format!("text, not {}", node.kind()))
        }
        Some(ValueType::Boolean) => {
            let wanted = || "true or false, without quotes".to_owned();
            node.as_bool().map(Json::from).ok_or_else(wanted)
        }
        Some(ValueType::Number) => number
            .map(Json::from)
            .ok_or("a number, without quotes".into()),
        Some(ValueType::Integer) => {
            let integer =
                number.and_then(|it| gcfg::integer(&it.to_string(), format.unwrap_or("int64")));
            let wanted = || format!("{}, and without quotes", integer_phrase(format));
            integer
                .map(|number| (number as i64).into())
                .ok_or_else(wanted)
        }
    }
}

/// The top-level maps that have a key of this name.
fn sections_with(top: &Keys, name: &str) -> Vec<String> {
    let mut sections = Vec::new();
    for (section, schema) in top {
        let found = schema.section_keys().and_then(|keys| keys.get(name));
        if found.is_some_and(|key| key.removed.is_none()) {
            sections.push(format!("`{section}`"));
        }
    }
    sections
}
