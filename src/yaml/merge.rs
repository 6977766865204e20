//! Builds a map as go-yaml does: the last of two equal keys counts, and so does a later `<<`.

use std::mem;

use indexmap::IndexSet;
use indexmap::map::MutableKeys;

use super::verbatim::Pair;
use super::{Map, Node};
use crate::diagnostic::{Diagnostic, Rule};

#[derive(Default)]
pub struct MapBuilder {
    pub map: Map,
    /// The keys that came from a `<<`. Overriding such a key is normal, and gets no warning.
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
                self.insert(merged_entry(part, key, value));
            }
        }
        Ok(())
    }

    /// Replaces an equal key too, so that the map has the later span. Returns the replaced key.
    fn insert(&mut self, Pair { key, value }: Pair) -> Option<Node> {
        let (index, Some(_)) = self.map.insert_full(key.clone(), value) else {
            return None;
        };
        let (slot, _) = self.map.get_index_mut2(index)?;
        Some(mem::replace(slot, key))
    }
}

/// The maps that a `<<` merges: its value, or the items of that value if it is a list.
pub fn parts(value: &Node) -> Vec<Node> {
    let parts = value.one_or_many();
    parts
        .iter()
        .map(|part| with_alias_of(value, part))
        .collect()
}

/// An entry of the merged map `part`, marked with the alias through which `part` was reached.
pub fn merged_entry(part: &Node, key: &Node, value: &Node) -> Pair {
    Pair {
        key: with_alias_of(part, key),
        value: with_alias_of(part, value),
    }
}

fn with_alias_of(parent: &Node, child: &Node) -> Node {
    match parent.span.alias() {
        Some(alias) => child.through_alias(&alias),
        None => child.clone(),
    }
}
