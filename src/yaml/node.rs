//! The tree that every stage shares. Each value knows where it was written.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use indexmap::Equivalent;

use super::{Map, Origin, Value, go};
use crate::base::limits;
use crate::base::source::Span;
use crate::diagnostic::{Diagnostic, Rule};

#[derive(Clone, Default)]
pub struct Node {
    pub value: Value,
    /// For a variable's value, the span is that of the `((reference))`. For an alias, it is that of
    /// the anchored value, and [`Span::alias`] has the span of the alias.
    pub span: Span,
    pub origin: Option<Arc<Origin>>,
}

impl Node {
    pub fn new(value: impl Into<Value>, span: &Span) -> Self {
        Self {
            value: value.into(),
            span: span.clone(),
            origin: None,
        }
    }

    /// Another value with this node's span and origin.
    pub fn with_value(&self, value: impl Into<Value>) -> Self {
        Self {
            value: value.into(),
            span: self.span.clone(),
            origin: self.origin.clone(),
        }
    }

    /// A copy that remembers the alias through which it was reached. Its children stay shared.
    pub fn through_alias(&self, alias: &Span) -> Self {
        Self {
            value: self.value.clone(),
            span: self.span.clone().through_alias(alias),
            origin: self.origin.clone(),
        }
    }

    pub fn map<K: Into<Self>>(entries: impl IntoIterator<Item = (K, Self)>) -> Self {
        let entries = entries.into_iter().map(|(key, value)| (key.into(), value));
        Map::from_iter(entries).into()
    }

    pub fn list<T: Into<Self>>(items: impl IntoIterator<Item = T>) -> Self {
        Vec::<Self>::from_iter(items.into_iter().map(Into::into)).into()
    }

    /// A copy in which every key and value has this origin.
    pub fn with_origin(&self, origin: &Arc<Origin>) -> Self {
        let inner = |child: &Self| child.with_origin(origin);
        Self {
            origin: Some(Arc::clone(origin)),
            ..self.map_children(inner, inner)
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self.value, Value::Unknown(_))
    }

    pub fn is_collection(&self) -> bool {
        matches!(self.value, Value::List(_) | Value::Map(_))
    }

    pub fn as_str(&self) -> Option<&str> {
        match &self.value {
            Value::Str(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_bool(&self) -> Option<bool> {
        match self.value {
            Value::Bool(flag) => Some(flag),
            _ => None,
        }
    }

    pub fn as_int(&self) -> Option<i128> {
        match self.value {
            Value::Int(number) => Some(number),
            _ => None,
        }
    }

    pub fn as_list(&self) -> Option<&[Self]> {
        match &self.value {
            Value::List(items) => Some(items),
            _ => None,
        }
    }

    pub fn as_map(&self) -> Option<&Map> {
        match &self.value {
            Value::Map(map) => Some(map),
            _ => None,
        }
    }

    pub fn as_list_mut(&mut self) -> Option<&mut Vec<Self>> {
        match &mut self.value {
            Value::List(items) => Some(Arc::make_mut(items)),
            _ => None,
        }
    }

    pub fn as_map_mut(&mut self) -> Option<&mut Map> {
        match &mut self.value {
            Value::Map(map) => Some(Arc::make_mut(map)),
            _ => None,
        }
    }

    /// The items of a list, or else the value itself.
    pub fn one_or_many(&self) -> &[Self] {
        self.as_list().unwrap_or(std::slice::from_ref(self))
    }

    /// The text as the user wrote it, with each variable as `((name))`.
    pub fn written(&self) -> String {
        match &self.origin {
            Some(origin) => origin.written(),
            None => self.key_text().into_owned(),
        }
    }

    /// The items of a list; none for anything else.
    pub fn items(&self) -> &[Self] {
        self.as_list().unwrap_or_default()
    }

    /// The entries of a map; none for anything else.
    pub fn entries(&self) -> impl Iterator<Item = (&Self, &Self)> {
        self.as_map().into_iter().flatten()
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.as_map()?.get(key)
    }

    /// The value under `key`, unless it is null.
    pub fn get_non_null(&self, key: &str) -> Option<&Self> {
        self.get(key).filter(|value| !value.is_null())
    }

    /// The key's node, which has its span, and the value.
    pub fn entry(&self, key: &str) -> Option<(&Self, &Self)> {
        self.as_map()?.get_key_value(key)
    }

    /// The items of the list under `key`, if there is one.
    pub fn items_of(&self, key: &str) -> &[Self] {
        self.get(key).map_or(&[], Self::items)
    }

    /// The entries of the map under `key`, if there is one.
    pub fn entries_of(&self, key: &str) -> impl Iterator<Item = (&Self, &Self)> {
        self.get(key).into_iter().flat_map(Self::entries)
    }

    /// A scalar as text. Null, bytes and collections have none.
    pub fn text(&self) -> Option<Cow<'_, str>> {
        match &self.value {
            Value::Str(text) | Value::Symbol(text) | Value::Unknown(text) => {
                Some(Cow::Borrowed(text))
            }
            Value::Bool(flag) => Some(flag.to_string().into()),
            Value::Int(number) => Some(number.to_string().into()),
            Value::Float(number) => Some(go::format_float(*number).into()),
            Value::Null | Value::Bytes(_) | Value::List(_) | Value::Map(_) => None,
        }
    }

    /// A map key as messages and JSON show it.
    pub fn key_text(&self) -> Cow<'_, str> {
        self.text().unwrap_or(Cow::Borrowed("null"))
    }

    /// Like [`text`](Self::text), but a number or boolean is spelt as in its file.
    pub fn spelling(&self) -> Option<Cow<'_, str>> {
        let place = match self.origin.as_deref() {
            Some(Origin::Whole(filling)) => &filling.value.span,
            _ => &self.span,
        };
        // An anchor or a tag may stand before the scalar.
        let written = place
            .text()
            .split_whitespace()
            .next_back()
            .map(|word| word.trim_matches(['"', '\'']));
        match (&self.value, written) {
            (Value::Bool(_) | Value::Int(_) | Value::Float(_), Some(word)) => Some(word.into()),
            _ => self.text(),
        }
    }

    /// The type, for messages.
    pub fn kind(&self) -> &'static str {
        match self.value {
            Value::Null => "null",
            Value::Bool(_) => "a boolean",
            Value::Int(_) => "an integer",
            Value::Float(_) => "a decimal number",
            Value::Str(_) => "a string",
            Value::Bytes(_) => "bytes that are not UTF-8",
            Value::Symbol(_) => "a Ruby symbol",
            Value::Unknown(_) => "an unresolved variable",
            Value::List(_) => "a list",
            Value::Map(_) => "a map",
        }
    }

    /// A finding at this value. It also points at the alias or the variable that supplied it.
    pub fn finding(&self, rule: Rule, message: impl Into<String>) -> Diagnostic {
        let mut finding = Diagnostic::new(rule, &self.span, message);
        if let Some(alias) = self.span.alias() {
            finding = finding.with_related(&alias, "used here, through an alias");
        }
        if let Some(Origin::Whole(filling)) = self.origin.as_deref() {
            let label = format!("the value of `{}`", filling.name);
            finding = finding.with_related(&filling.value.span, label);
        }
        finding
    }

    /// The node to point at for this value of `key`. A collection or a null may start on a later
    /// line, so the key is clearer, unless an ops file or a variable supplied the value.
    pub fn or_key<'a>(&'a self, key: &'a Self) -> &'a Self {
        let is_below = self.is_null() || self.is_collection();
        if is_below && self.origin.is_none() && self.span.file() == key.span.file() {
            key
        } else {
            self
        }
    }

    /// Calls `visit` on this node and on every key and value below it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        for item in self.items() {
            item.walk(visit);
        }
        for (key, value) in self.entries() {
            visit(key);
            value.walk(visit);
        }
    }

    pub fn unknowns(&self) -> Vec<&Self> {
        let mut found = Vec::new();
        self.walk(&mut |node| {
            if node.is_unknown() {
                found.push(node);
            }
        });
        found
    }

    /// A copy in which `change` has replaced every scalar, keys too.
    pub fn map_scalars(&self, change: &impl Fn(&Self) -> Self) -> Self {
        if !self.is_collection() {
            return change(self);
        }
        self.map_children(change, |child| child.map_scalars(change))
    }

    /// A copy with a map's keys and values, or a list's items, replaced. A scalar stays as it is.
    pub fn map_children(&self, key: impl Fn(&Self) -> Self, value: impl Fn(&Self) -> Self) -> Self {
        match &self.value {
            Value::List(items) => self.with_value(Vec::from_iter(items.iter().map(value))),
            Value::Map(map) => {
                self.with_value(Map::from_iter(map.iter().map(|(k, v)| (key(k), value(v)))))
            }
            _ => self.clone(),
        }
    }

    /// How much this node counts towards the node limit, without its children.
    pub fn weight(&self) -> usize {
        let bytes = match &self.value {
            Value::Str(text) | Value::Unknown(text) => text.len(),
            Value::Bytes(bytes) => bytes.len(),
            _ => 0,
        };
        1 + bytes / limits::BYTES_PER_NODE
    }

    /// How deeply collections are nested here: 0 for a scalar, 1 for a list of scalars.
    pub fn height(&self) -> usize {
        match &self.value {
            Value::List(items) => 1 + items.iter().map(Self::height).max().unwrap_or(0),
            Value::Map(map) => 1 + map.values().map(Self::height).max().unwrap_or(0),
            _ => 0,
        }
    }
}

/// Nodes are equal if their types and contents are. Spans and the order of keys do not count.
impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        match (&self.value, &other.value) {
            (Value::Null, Value::Null) => true,
            (Value::Bool(a), Value::Bool(b)) => a == b,
            (Value::Int(a), Value::Int(b)) => a == b,
            (Value::Float(a), Value::Float(b)) => a.to_bits() == b.to_bits(),
            (Value::Str(a), Value::Str(b))
            | (Value::Symbol(a), Value::Symbol(b))
            | (Value::Unknown(a), Value::Unknown(b)) => a == b,
            (Value::Bytes(a), Value::Bytes(b)) => a == b,
            (Value::List(a), Value::List(b)) => a == b,
            (Value::Map(a), Value::Map(b)) => a == b,
            _ => false,
        }
    }
}

impl Eq for Node {}

/// A string hashes as `str` does, so that maps can be searched without building a node.
impl Hash for Node {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.value {
            Value::Bytes(bytes) => bytes.hash(state),
            _ => self.key_text().hash(state),
        }
    }
}

impl Equivalent<Node> for str {
    fn equivalent(&self, key: &Node) -> bool {
        key.as_str() == Some(self)
    }
}

/// Shows no value, since any may be a secret.
impl fmt::Debug for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {}", self.kind(), self.span)
    }
}

impl<T: Into<Value>> From<T> for Node {
    fn from(value: T) -> Self {
        Self::new(value, &Span::default())
    }
}
