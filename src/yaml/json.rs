//! The tree to and from JSON.

use serde_json::{Number, Value as Json};

use super::{Node, Value};

impl Node {
    pub fn from_json(json: &Json) -> Self {
        match json {
            Json::Null => Self::default(),
            Json::Bool(flag) => (*flag).into(),
            Json::Number(number) => match number.as_i128() {
                Some(integer) => integer.into(),
                None => Value::Float(number.as_f64().unwrap_or_default()).into(),
            },
            Json::String(text) => text.as_str().into(),
            Json::Array(items) => Self::list(items.iter().map(Self::from_json)),
            Json::Object(map) => Self::map(
                map.iter()
                    .map(|(key, value)| (key.as_str(), Self::from_json(value))),
            ),
        }
    }

    pub fn to_json(&self) -> Json {
        match &self.value {
            Value::Null => Json::Null,
            Value::Bool(flag) => (*flag).into(),
            Value::Int(number) => match Number::from_i128(*number) {
                Some(exact) => exact.into(),
                None => (*number as f64).into(),
            },
            Value::Float(number) => (*number).into(),
            Value::Str(text) | Value::Symbol(text) | Value::Unknown(text) => text.as_ref().into(),
            Value::Bytes(bytes) => String::from_utf8_lossy(bytes).into(),
            Value::List(items) => items.iter().map(Self::to_json).collect(),
            Value::Map(map) => map
                .iter()
                .map(|(key, value)| (key.key_text(), value.to_json()))
                .collect(),
        }
    }
}
