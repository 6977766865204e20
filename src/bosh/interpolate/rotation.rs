//! Gives variables other values, to show what a rotation would touch.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::{Declaration, references};
use crate::bosh::credentials::pem_text;
use crate::yaml::{Map, Node, Value};

#[derive(Clone, Default)]
pub struct Rotation {
    rotated: IndexMap<String, Rotated>,
}

#[derive(Clone)]
struct Rotated {
    /// The rotated CA that signs this certificate, if there is one.
    rotated_ca: Option<String>,
    /// Whether its `ca` field stays the same, because its signer is not rotated.
    keeps_its_ca: bool,
}

impl Rotation {
    /// Rotates the named variables, and every certificate that they sign, directly or not.
    pub fn new(names: &[String], declarations: &[Declaration]) -> Self {
        let mut signed: HashMap<&str, Vec<&str>> = HashMap::new();
        for declaration in declarations {
            if let Some(ca) = declaration.signer() {
                signed.entry(ca).or_default().push(&declaration.name);
            }
        }
        let mut rotated = IndexMap::new();
        for name in names {
            let keeps_its_ca = declarations
                .iter()
                .any(|other| other.name == *name && other.signer().is_some());
            let entry = Rotated {
                rotated_ca: None,
                keeps_its_ca,
            };
            rotated.insert(name.clone(), entry);
        }
        let mut next = 0;
        while let Some((ca, _)) = rotated.get_index(next) {
            let ca = ca.clone();
            for &name in signed.get(ca.as_str()).into_iter().flatten() {
                let entry = Rotated {
                    rotated_ca: Some(ca.clone()),
                    keeps_its_ca: false,
                };
                rotated.insert(name.to_owned(), entry);
            }
            next += 1;
        }
        Self { rotated }
    }

    pub fn has(&self, name: &str) -> bool {
        self.rotated.contains_key(name)
    }

    /// Each rotated variable, with the rotated CA that signs it.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        self.rotated
            .iter()
            .map(|(name, entry)| (name.as_str(), entry.rotated_ca.as_deref()))
    }

    /// Whether a text with unresolved variables uses a rotated one.
    pub fn affects(&self, unknown: &Node) -> bool {
        references(&unknown.key_text()).any(|reference| self.has(reference.variable()))
    }

    pub fn applied(&self, name: &str, value: Node) -> Node {
        let Some(rotated) = self.rotated.get(name) else {
            return value;
        };
        let mut changed = altered(&value);
        if rotated.keeps_its_ca
            && let Some((key, ca)) = value.entry("ca")
            && let Some(map) = changed.as_map_mut()
        {
            map.insert(key.clone(), ca.clone());
        }
        changed
    }
}

/// A different value of the same form, so that a template that accepts one accepts the other.
pub fn altered(node: &Node) -> Node {
    match &node.value {
        Value::Bool(flag) => node.with_value(!flag),
        Value::Int(number) => node.with_value(number ^ 1),
        Value::Float(number) => node.with_value(Value::Float(number + 1.0)),
        Value::Str(text) => {
            node.with_value(altered_pem(text).unwrap_or_else(|| altered_text(text)))
        }
        Value::Bytes(bytes) => node.with_value([bytes, &b"0"[..]].concat()),
        Value::List(items) => node.with_value(items.iter().map(altered).collect::<Vec<Node>>()),
        Value::Map(map) => {
            let entries = map.iter().map(|(key, value)| (key.clone(), altered(value)));
            node.with_value(entries.collect::<Map>())
        }
        Value::Null | Value::Symbol(_) | Value::Unknown(_) => node.clone(),
    }
}

/// Changes the last byte of each PEM block. That byte is part of a number, so the block still
/// parses.
fn altered_pem(text: &str) -> Option<String> {
    let mut blocks = Vec::new();
    for block in pem::parse_many(text).ok()? {
        let mut bytes = block.contents().to_vec();
        *bytes.last_mut()? ^= 2;
        blocks.push(pem_text::encode(block.tag(), &bytes));
    }
    (!blocks.is_empty()).then(|| blocks.concat())
}

/// Changes the last letter or digit to another of its kind. Hexadecimal text stays hexadecimal.
fn altered_text(text: &str) -> String {
    let Some(at) = text.rfind(|c: char| c.is_ascii_alphanumeric()) else {
        return format!("{text}x");
    };
    let other = match char::from(text.as_bytes()[at]) {
        '1' => '2',
        '0'..='9' => '1',
        'a' => 'b',
        'a'..='z' => 'a',
        'A' => 'B',
        _ => 'A',
    };
    format!("{}{other}{}", &text[..at], &text[at + 1..])
}
