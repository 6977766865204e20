//! The data of a YAML or JSON document, in a form that compares types too: 1 is not 1.0 or "1".

use std::collections::BTreeMap;
use std::fmt;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Data {
    Null,
    Bool(bool),
    Integer(i128),
    /// As `{:?}` prints the number, so that NaN equals itself.
    Float(String),
    /// As it was written.
    Timestamp(String),
    Text(String),
    Bytes(Vec<u8>),
    List(Vec<Data>),
    Map(BTreeMap<Data, Data>),
}

impl Data {
    pub fn float(number: f64) -> Self {
        Self::Float(format!("{number:?}"))
    }

    pub fn from_json(text: &str) -> Result<Self, String> {
        match serde_json::from_str::<serde_json::Value>(text) {
            Ok(value) => Ok(Self::from(&value)),
            Err(error) => Err(format!("not JSON: {error}")),
        }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        match self {
            Self::Map(map) => map.get(&Self::Text(key.to_owned())),
            _ => None,
        }
    }

    pub fn require(&self, key: &str) -> Result<&Self, String> {
        self.get(key).ok_or_else(|| format!("`{key}` is missing"))
    }

    pub fn text(&self) -> Result<&str, String> {
        match self {
            Self::Text(text) => Ok(text),
            other => Err(format!("{other:?} is not a string")),
        }
    }

    pub fn items(&self) -> Result<&[Self], String> {
        match self {
            Self::List(items) => Ok(items),
            other => Err(format!("{other:?} is not a list")),
        }
    }

    /// The entries of a map whose keys are strings.
    pub fn entries(&self) -> Result<Vec<(&str, &Self)>, String> {
        let Self::Map(map) = self else {
            return Err(format!("{self:?} is not a map"));
        };
        let mut entries = Vec::new();
        for (key, value) in map {
            entries.push((key.text()?, value));
        }
        Ok(entries)
    }
}

impl From<&serde_json::Value> for Data {
    fn from(value: &serde_json::Value) -> Self {
        use serde_json::Value;
        match value {
            Value::Null => Self::Null,
            Value::Bool(value) => Self::Bool(*value),
            Value::Number(number) => match number.as_i128() {
                Some(integer) => Self::Integer(integer),
                None => Self::float(number.as_f64().unwrap()),
            },
            Value::String(text) => Self::Text(text.clone()),
            Value::Array(items) => Self::List(items.iter().map(Self::from).collect()),
            Value::Object(object) => {
                let mut map = BTreeMap::new();
                for (key, value) in object {
                    map.insert(Self::Text(key.clone()), Self::from(value));
                }
                Self::Map(map)
            }
        }
    }
}

impl fmt::Debug for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(value) => value.fmt(f),
            Self::Integer(value) => value.fmt(f),
            Self::Float(text) | Self::Timestamp(text) => f.write_str(text),
            Self::Text(text) => text.fmt(f),
            Self::Bytes(bytes) => write!(f, "b\"{}\"", bytes.escape_ascii()),
            Self::List(items) => items.fmt(f),
            Self::Map(map) => map.fmt(f),
        }
    }
}
