//! What a node holds.

use std::sync::Arc;

use indexmap::IndexMap;

use super::Node;

pub type Map = IndexMap<Node, Node>;

/// Collections are shared until written to, so aliases and copies cost nothing.
#[derive(Clone, Default)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Int(i128),
    Float(f64),
    Str(Arc<str>),
    /// A string that is not UTF-8.
    Bytes(Arc<[u8]>),
    /// What Psych makes of `:name`.
    Symbol(Arc<str>),
    /// Text that still holds a `((variable))`.
    Unknown(Arc<str>),
    List(Arc<Vec<Node>>),
    Map(Arc<Map>),
}

macro_rules! value_from {
    ($($type:ty => $variant:ident),*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

value_from!(bool => Bool, i128 => Int, &str => Str, String => Str, Vec<Node> => List, Map => Map);

impl From<usize> for Value {
    fn from(number: usize) -> Self {
        Self::Int(number as i128)
    }
}

impl From<Vec<u8>> for Value {
    fn from(bytes: Vec<u8>) -> Self {
        String::from_utf8(bytes)
            .map_or_else(|error| Self::Bytes(error.into_bytes().into()), Self::from)
    }
}

impl<T: Into<Self>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}
