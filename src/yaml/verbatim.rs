//! The details of a file that the tree loses, but that jobsmith's own file formats need.
//!
//! In go-yaml a `<<` overwrites the keys above it, and of two equal keys the first is dropped. In
//! `jobsmith.yml` that would give `{name: production, <<: *base}` the name of `base`.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::{Node, merge};

#[derive(Clone)]
pub struct Pair {
    pub key: Node,
    pub value: Node,
}

/// One entry of a map as it is written, before merges and duplicate keys are resolved.
pub enum WrittenEntry {
    Pair(Pair),
    /// The value of a `<<`.
    Merge(Node),
}

/// Both tables are keyed by the offset at which a node starts.
#[derive(Default)]
pub struct Verbatim {
    /// Only the maps with a `<<` or a repeated key.
    pub maps: HashMap<usize, Vec<WrittenEntry>>,
    /// The text of each scalar with a tag, such as `!!binary`.
    pub tagged: HashMap<usize, String>,
}

impl Verbatim {
    /// A scalar's text for a string field: `no`, `1.10`, `0123` and `~` stay as they are written.
    pub fn text<'a>(&'a self, node: &'a Node) -> Option<Cow<'a, str>> {
        if let Some(text) = self.tagged_text(node) {
            return Some(text.into());
        }
        if !node.is_null() {
            return node.spelling();
        }
        // An anchor may stand before the null, or be all that there is.
        let word = node.span.text().split_whitespace().next_back();
        match word {
            Some(word @ ("~" | "null" | "Null" | "NULL")) => Some(word.into()),
            _ => Some("".into()),
        }
    }

    /// Whether nothing is written after the key. Such a value counts as an empty list or map.
    pub fn is_blank(&self, node: &Node) -> bool {
        match self.tagged_text(node) {
            Some(text) => text.is_empty(),
            None => node.is_null() && self.text(node).is_some_and(|text| text.is_empty()),
        }
    }

    fn tagged_text(&self, node: &Node) -> Option<&str> {
        // A map starts at the same offset as its first key, and must not get that key's text.
        if node.is_collection() {
            return None;
        }
        Some(self.tagged.get(&node.span.range().start)?)
    }

    /// A map's entries by the YAML standard: its own keys win wherever the `<<` stands. A key that
    /// is written twice is here twice.
    pub fn pairs(&self, map: &Node) -> Vec<Pair> {
        let mut pairs = Vec::new();
        if map.as_map().is_none() {
            return pairs;
        }
        let Some(written) = self.maps.get(&map.span.range().start) else {
            for (key, value) in map.entries() {
                pairs.push(Pair {
                    key: key.clone(),
                    value: value.clone(),
                });
            }
            return pairs;
        };
        for entry in written {
            if let WrittenEntry::Pair(pair) = entry {
                pairs.push(pair.clone());
            }
        }
        let mut taken: HashSet<String> = pairs.iter().map(|pair| self.name(pair)).collect();
        for entry in written.iter().rev() {
            let WrittenEntry::Merge(value) = entry else {
                continue;
            };
            for part in merge::parts(value) {
                let mut merged = self.pairs(&part);
                merged.retain(|pair| !taken.contains(&self.name(pair)));
                for pair in merged {
                    taken.insert(self.name(&pair));
                    pairs.push(merge::merged_entry(&part, &pair.key, &pair.value));
                }
            }
        }
        pairs
    }

    pub fn name(&self, pair: &Pair) -> String {
        self.text(&pair.key).unwrap_or_default().into_owned()
    }
}
