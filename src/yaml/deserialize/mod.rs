//! Reads jobsmith's own file formats from the tree, into types that derive `Deserialize`.
//!
//! The type says which values are free-form: a map of `IgnoredAny`, and everything below it. Those
//! are left as the bosh CLI would read them. Elsewhere `<<` follows the YAML standard.

mod error;
#[cfg(test)]
mod tests;

use std::marker::PhantomData;
use std::path::Path;
use std::sync::Arc;

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Visitor};

use self::error::ReadError;
use super::verbatim::{Pair, Verbatim};
use super::{Map, Node, Value, read, read_source};
use crate::base::source::{Exposure, Source};
use crate::diagnostic::{Diagnostic, Error, Rule};

/// Reads one of jobsmith's own file formats, as a struct and as a tree for the free-form parts.
/// `version` is the newest that the file's own `version` may be.
pub fn load_typed<T: DeserializeOwned>(path: &Path, version: i128) -> Result<(T, Node), Error> {
    Ok(parse_typed(&read_source(path, Exposure::Masked)?, version)?)
}

pub fn parse_typed<T: DeserializeOwned>(
    source: &Arc<Source>,
    version: i128,
) -> Result<(T, Node), Diagnostic> {
    let mut warnings = Vec::new();
    let (mut tree, verbatim) = read::parse_verbatim(source, &mut warnings)?;
    check_version(&tree, version)?;
    let typed = NodeDeserializer::new(&mut tree, &verbatim, String::new()).read(PhantomData)?;
    for warning in warnings {
        if warning.kind() == Rule::IgnoredText {
            let message = "this file may hold only one YAML document";
            return Err(Diagnostic::new(Rule::FileInvalid, warning.span(), message)
                .with_help_lines(warning.help()));
        }
    }
    Ok((typed, tree))
}

fn check_version(tree: &Node, newest: i128) -> Result<(), Diagnostic> {
    let Some(stated) = tree.get("version") else {
        return Ok(());
    };
    if (1..=newest).contains(&stated.as_int().unwrap_or(0)) {
        return Ok(());
    }
    let message = format!("this jobsmith reads the format up to version {newest}");
    Err(stated
        .finding(Rule::FileInvalid, message)
        .with_help("upgrade jobsmith"))
}

/// Reads one node, and rewrites its maps to what was read, so that tree and struct agree.
struct NodeDeserializer<'a> {
    node: &'a mut Node,
    verbatim: &'a Verbatim,
    /// Such as `deployments[0].name`.
    path: String,
    /// The node was read as `IgnoredAny`.
    is_free_form: bool,
}

#[derive(PartialEq)]
enum FieldNames {
    /// A struct's fields.
    Fixed,
    /// The keys of a map, which the user chooses.
    Open,
}

impl<'a> NodeDeserializer<'a> {
    fn new(node: &'a mut Node, verbatim: &'a Verbatim, path: String) -> Self {
        Self {
            node,
            verbatim,
            path,
            is_free_form: false,
        }
    }

    fn read<'de, S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Diagnostic> {
        seed.deserialize(&mut *self)
            .map_err(|error| error.at(self.node, &self.path))
    }

    fn list<'de, V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value, ReadError> {
        if self.node.as_list().is_none() && !self.verbatim.is_blank(self.node) {
            return Err(self.wrong_type(&visitor));
        }
        let items = match self.node.as_list_mut() {
            Some(items) => items.as_mut_slice(),
            None => &mut [],
        };
        visitor.visit_seq(ListReader {
            items,
            done: 0,
            verbatim: self.verbatim,
            path: &self.path,
        })
    }

    fn map<'de, V: Visitor<'de>>(
        &mut self,
        keys: FieldNames,
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        if self.node.as_map().is_none() && !self.verbatim.is_blank(self.node) {
            return Err(self.wrong_type(&visitor));
        }
        let mut entries = MapReader {
            pairs: self.verbatim.pairs(self.node),
            done: 0,
            current_key: None,
            has_free_form_value: false,
            verbatim: self.verbatim,
            path: &self.path,
        };
        let typed = visitor
            .visit_map(&mut entries)
            .map_err(|error| entries.at_current_key(error))?;
        let is_free_form = keys == FieldNames::Open && entries.has_free_form_value;
        if !is_free_form && self.node.as_map().is_some() {
            let pairs = entries.pairs.into_iter();
            let map: Map = pairs.map(|pair| (pair.key, pair.value)).collect();
            self.node.value = map.into();
        }
        Ok(typed)
    }

    fn wrong_type(&self, wanted: &dyn de::Expected) -> ReadError {
        let found = match self.node.value {
            Value::Null => de::Unexpected::Unit,
            Value::Bool(_) => de::Unexpected::Bool(false),
            Value::Int(_) => de::Unexpected::Signed(0),
            Value::Float(_) => de::Unexpected::Float(0.0),
            Value::List(_) => de::Unexpected::Seq,
            Value::Map(_) => de::Unexpected::Map,
            _ => de::Unexpected::Str(""),
        };
        de::Error::invalid_type(found, wanted)
    }
}

impl<'de> de::Deserializer<'de> for &mut NodeDeserializer<'_> {
    type Error = ReadError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        match &self.node.value {
            Value::Null => visitor.visit_unit(),
            Value::Bool(flag) => visitor.visit_bool(*flag),
            Value::Int(number) => match (u64::try_from(*number), i64::try_from(*number)) {
                (Ok(number), _) => visitor.visit_u64(number),
                (_, Ok(number)) => visitor.visit_i64(number),
                _ => visitor.visit_i128(*number),
            },
            Value::Float(number) => visitor.visit_f64(*number),
            Value::Str(text) | Value::Symbol(text) | Value::Unknown(text) => {
                visitor.visit_str(text)
            }
            Value::Bytes(bytes) => visitor.visit_bytes(bytes),
            Value::List(_) => self.list(visitor),
            Value::Map(_) => self.map(FieldNames::Open, visitor),
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        match self.verbatim.text(self.node) {
            Some(text) => visitor.visit_str(&text),
            None => Err(self.wrong_type(&visitor)),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        if self.node.is_null() {
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        self.list(visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        self.map(FieldNames::Open, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        _fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        self.map(FieldNames::Fixed, visitor)
    }

    /// Supports only variants without data, which are written as their names.
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        _variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        match self.verbatim.text(self.node) {
            Some(text) => visitor.visit_enum(StrDeserializer::new(&text)),
            None => Err(self.wrong_type(&visitor)),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        self.is_free_form = true;
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char bytes byte_buf unit unit_struct
        tuple tuple_struct identifier
    }
}

struct ListReader<'a> {
    items: &'a mut [Node],
    done: usize,
    verbatim: &'a Verbatim,
    path: &'a str,
}

impl<'de> de::SeqAccess<'de> for ListReader<'_> {
    type Error = ReadError;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, ReadError> {
        let Some(item) = self.items.get_mut(self.done) else {
            return Ok(None);
        };
        let path = format!("{}[{}]", self.path, self.done);
        self.done += 1;
        let typed = NodeDeserializer::new(item, self.verbatim, path).read(seed);
        typed.map(Some).map_err(ReadError::Located)
    }
}

struct MapReader<'a> {
    pairs: Vec<Pair>,
    done: usize,
    /// The pair whose key has been read, and whose value has not.
    current_key: Option<usize>,
    has_free_form_value: bool,
    verbatim: &'a Verbatim,
    path: &'a str,
}

impl MapReader<'_> {
    /// Places an unknown or repeated field at its key. A missing field is left for the map's span.
    fn at_current_key(&self, error: ReadError) -> ReadError {
        match self.current_key {
            Some(index) => ReadError::Located(error.at_key(&self.pairs[index], self.path)),
            None => error,
        }
    }

    fn path_of(&self, pair: &Pair) -> String {
        if super::fragment::may_be_part_of_secret(&pair.key) {
            self.path.to_owned()
        } else if self.path.is_empty() {
            self.verbatim.name(pair)
        } else {
            format!("{}.{}", self.path, self.verbatim.name(pair))
        }
    }
}

impl<'de> de::MapAccess<'de> for MapReader<'_> {
    type Error = ReadError;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, ReadError> {
        let Some(pair) = self.pairs.get(self.done) else {
            return Ok(None);
        };
        self.current_key = Some(self.done);
        let name = self.verbatim.name(pair);
        seed.deserialize(StrDeserializer::new(&name)).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, ReadError> {
        let path = self.path_of(&self.pairs[self.done]);
        let mut reader =
            NodeDeserializer::new(&mut self.pairs[self.done].value, self.verbatim, path);
        self.done += 1;
        self.current_key = None;
        let typed = reader.read(seed).map_err(ReadError::Located)?;
        self.has_free_form_value |= reader.is_free_form;
        Ok(typed)
    }
}
