//! Builds a map as go-yaml does: the last of two equal keys counts, and so does a later `<<`.

use std::{mem, slice};

use indexmap::IndexSet;
use indexmap::map::MutableKeys;

use super::verbatim::Pair;
use super::{Map, Node};
use crate::diagnostic::{Diagnostic, Rule};

#[derive(Default)]
pub struct MapBuilder {
    pub map: Map,
    /// Overriding a merged key is the point of a merge, and no duplicate.
    merged: IndexSet<Node>,
}

impl MapBuilder {
    /// If the key is a duplicate, returns the new key and the key that it replaced.
    pub fn add(&mut self, pair: Pair) -> Option<(&Node, Node)> {
        let dropped = self.insert(pair)?;
        if self.merged.swap_remove(&dropped) {
            return None;
        }
        Some((self.map.get_key_value(&dropped)?.0, dropped))
    }

    /// A merge overwrites the keys above it, and the first map of a list wins.
    pub fn merge(&mut self, merge: &Pair) -> Result<(), Diagnostic> {
        for part in parts(&merge.value).iter().rev() {
            let Some(entries) = part.as_map() else {
                let message = format!("`<<` merges maps, but this is {}", part.kind());
                return Err(merge.key.finding(Rule::YamlSyntax, message));
            };
            for (key, value) in entries {
                self.merged.insert(key.clone());
                self.insert(brought_by(part, key, value));
            }
        }
        Ok(())
    }

    /// Inserts so that the new key's place counts. Returns the key that it replaced.
    fn insert(&mut self, Pair { key, value }: Pair) -> Option<Node> {
        let (index, Some(_)) = self.map.insert_full(key.clone(), value) else {
            return None;
        };
        let (slot, _) = self.map.get_index_mut2(index)?;
        Some(mem::replace(slot, key))
    }
}

/// What the value of a `<<` merges: itself, or the items of its list.
pub fn parts(value: &Node) -> Vec<Node> {
    let parts = value.as_list().unwrap_or(slice::from_ref(value));
    parts.iter().map(|part| inherit(value, part)).collect()
}

/// An entry of the merged map `part`, as it stands in the map that merges it.
pub fn brought_by(part: &Node, key: &Node, value: &Node) -> Pair {
    Pair {
        key: inherit(part, key),
        value: inherit(part, value),
    }
}

fn inherit(parent: &Node, child: &Node) -> Node {
    match parent.span.alias() {
        Some(alias) => child.through_alias(&alias),
        None => child.clone(),
    }
}
