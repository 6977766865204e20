//! A name in a manifest, with its place.

use std::fmt;

use crate::base::source::Span;
use crate::diagnostic::{Diagnostic, Rule};
use crate::yaml::{Node, Value};

#[derive(Clone)]
pub struct Name {
    text: String,
    pub node: Node,
}

impl Name {
    /// The Director takes a number where it wants a string.
    pub fn of(node: &Node) -> Option<Self> {
        if matches!(node.value, Value::Bool(_)) {
            return None;
        }
        Some(Self {
            text: node.text()?.into_owned(),
            node: node.clone(),
        })
    }

    pub fn at(parent: &Node, key: &str) -> Option<Self> {
        Self::of(parent.get(key)?)
    }

    /// The names in the list under `key`.
    pub fn list(parent: &Node, key: &str) -> Vec<Self> {
        parent.items_of(key).iter().filter_map(Self::of).collect()
    }

    /// The `field` of each entry in the list under `key`.
    pub fn of_entries(parent: &Node, key: &str, field: &str) -> Vec<Self> {
        parent
            .items_of(key)
            .iter()
            .filter_map(|entry| Self::at(entry, field))
            .collect()
    }

    /// A name that the manifest does not have, such as one that a sketch leaves out.
    pub fn assumed(text: &str, span: &Span) -> Self {
        Self {
            text: text.to_owned(),
            node: Node::new(text, span),
        }
    }

    /// Whether `parent` has this name under `key`.
    pub fn is_at(&self, parent: &Node, key: &str) -> bool {
        Self::at(parent, key).as_ref() == Some(self)
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn is_known(&self) -> bool {
        !self.node.is_unknown()
    }

    pub fn span(&self) -> &Span {
        &self.node.span
    }

    /// As templates see it: a string, or still unknown.
    pub fn to_node(&self) -> Node {
        if self.is_known() {
            self.node.with_value(self.as_str())
        } else {
            self.node.clone()
        }
    }

    pub fn finding(&self, rule: Rule, message: impl Into<String>) -> Diagnostic {
        self.node.finding(rule, message)
    }

    /// The form that the name has in a DNS label.
    pub fn dns_label(&self) -> String {
        self.text
            .to_lowercase()
            .replace('_', "-")
            .replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "")
    }
}

/// For messages: a name that came from a variable shows as it is written.
impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.node.origin {
            Some(origin) => f.write_str(&origin.written()),
            None => f.write_str(&self.text),
        }
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}
