//! Stand-ins: made-up values in place of those of variables.

pub mod hints;
mod make;
mod shape;

use make::label;
pub use make::{Seed, StandInSet, stand_in};
pub use shape::ValueShape;

use super::credentials::made_up;
use super::interpolate::rotation::Rotation;
use super::interpolate::{Declaration, references, whole_reference};
use crate::yaml::{Map, Node, Value};

/// Fills in the variables that have no value.
#[derive(Default)]
pub struct StandIns {
    rotation: Rotation,
}

impl StandIns {
    pub fn with_rotation(rotation: Rotation) -> Self {
        Self { rotation }
    }

    /// `stand_in` with the span of `unknown`. It is altered if `unknown` uses a rotated variable.
    pub fn in_place_of(&self, unknown: &Node, stand_in: Value) -> Node {
        let stand_in = unknown.with_value(stand_in);
        if self.rotation.affects(unknown) {
            rotated(&stand_in)
        } else {
            stand_in
        }
    }

    /// A stand-in of the declared type.
    pub fn declared(&self, declaration: &Declaration) -> Option<Node> {
        let name = &declaration.name;
        match declaration.kind.as_str() {
            "password" => Some(label(name).into()),
            "certificate" => Some(made_up::certificate(&label(name))),
            "rsa" => made_up::RSA.clone(),
            "ssh" => made_up::SSH.clone(),
            "user" => Some(Node::map(
                ["username", "password", "password_hash"]
                    .map(|key| (key, label(&format!("{name}.{key}")).into())),
            )),
            _ => None,
        }
    }

    /// Replaces what is still unknown below `node`, guessing each shape from the key and the
    /// variable's name.
    pub fn replace(&self, key: &str, node: &Node) -> Node {
        match &node.value {
            Value::Unknown(text) => match whole_reference(text) {
                Some(reference) => self.in_place_of(node, guess(key, reference.name).value),
                None => self.in_place_of(node, filled_text(text).into()),
            },
            Value::List(items) => {
                let singular = key.trim_end_matches('s');
                let items = items.iter().map(|item| self.replace(singular, item));
                node.with_value(items.collect::<Vec<_>>())
            }
            Value::Map(map) => {
                let mut replaced = Map::with_capacity(map.len());
                for (key, value) in map.iter() {
                    replaced.insert(self.replace("", key), self.replace(&key.key_text(), value));
                }
                node.with_value(replaced)
            }
            _ => node.clone(),
        }
    }
}

/// `filled` is `raw` with a stand-in for each unknown value. `change` gets the two, and replaces
/// the stand-in.
pub fn map_stand_ins(raw: &Node, filled: &Node, change: &impl Fn(&Node, &Node) -> Node) -> Node {
    let inner = |raw: &Node, filled: &Node| map_stand_ins(raw, filled, change);
    match (&raw.value, &filled.value) {
        (Value::Unknown(_), _) => change(raw, filled),
        (Value::List(raw), Value::List(items)) => {
            let pairs = raw.iter().zip(items.iter());
            filled.with_value(Vec::from_iter(pairs.map(|(raw, item)| inner(raw, item))))
        }
        (Value::Map(raw), Value::Map(map)) if raw.len() == map.len() => {
            let mut changed = Map::with_capacity(map.len());
            for ((raw_key, raw_value), (key, value)) in raw.iter().zip(map.iter()) {
                changed.insert(inner(raw_key, key), inner(raw_value, value));
            }
            filled.with_value(changed)
        }
        _ => filled.clone(),
    }
}

/// Another value of the same form, so that a template that accepts one accepts the other.
pub fn rotated(node: &Node) -> Node {
    if node.is_collection() {
        return node.map_children(Node::clone, rotated);
    }
    if let Some(data) = json_collection(node.as_str().unwrap_or_default()) {
        return node.with_value(rotated(&data).to_json().to_string());
    }
    match (ValueShape::of(&node.value), &node.value) {
        (Some(shape), _) => node.with_value(stand_in(shape, Seed::Unlike(node))),
        (None, Value::Bool(flag)) => node.with_value(!flag),
        (None, Value::Str(_)) => node.with_value("x"),
        _ => node.clone(),
    }
}

/// The map or list that `text` holds as JSON.
pub fn json_collection(text: &str) -> Option<Node> {
    if !text.trim_start().starts_with(['{', '[']) {
        return None;
    }
    Some(Node::from_json(&serde_json::from_str(text).ok()?))
}

fn guess(key: &str, name: &str) -> Node {
    let shape = ValueShape::guess(key, name);
    let is_text = shape == ValueShape::guess_text(key, name);
    if is_text && ["tls", "ssl"].contains(&&*key.to_ascii_lowercase()) {
        let variable = name.rsplit_once('.').map_or(name, |(variable, _)| variable);
        made_up::certificate(&label(variable))
    } else if is_text && shape::is_list(key) {
        Node::list([text_for(key.trim_end_matches('s'), name)])
    } else {
        stand_in(shape, Seed::Name(name)).into()
    }
}

/// The stand-in of a variable inside a text, or of a list's item.
pub fn text_for(key: &str, name: &str) -> Node {
    stand_in(ValueShape::guess_text(key, name), Seed::Name(name)).into()
}

/// `((env))-web` becomes `stand-in-env-web`.
fn filled_text(written: &str) -> String {
    let mut text = written.to_owned();
    for reference in references(written) {
        text = text.replace(reference.written, &text_for("", reference.name).key_text());
    }
    text
}
