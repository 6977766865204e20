//! Finds `name=` in long lists without reading each of them again for every op.

use std::collections::{BTreeSet, HashMap};

use crate::yaml::Node;

/// A shorter list is searched item by item.
const MIN_INDEXED_LENGTH: usize = 32;

/// The indexes of one document's lists, kept up to date while ops change it. A list is keyed by its
/// route: the position of each child on the way to it.
#[derive(Default)]
pub struct NameIndexes(HashMap<Vec<usize>, NameIndex>);

#[derive(Default)]
pub struct NameIndex {
    /// Where each name is, or once was.
    positions: HashMap<String, BTreeSet<usize>>,
    /// How many items have been read.
    length: usize,
    /// The positions of the items that an op may have renamed since they were read.
    stale: Vec<usize>,
}

impl NameIndexes {
    /// None unless the node is a long list.
    pub fn of(&mut self, route: &[usize], list: &Node) -> Option<&NameIndex> {
        let items = list.items();
        if items.len() < MIN_INDEXED_LENGTH {
            return None;
        }
        let index = self.0.entry(route.to_vec()).or_default();
        for position in index.stale.drain(..).chain(index.length..items.len()) {
            if let Some(name) = items[position].get("name").and_then(Node::as_str) {
                let positions = index.positions.entry(name.to_owned()).or_default();
                positions.insert(position);
            }
        }
        index.length = items.len();
        Some(index)
    }

    /// Notes that an op descends into the item at `position`, and so may rename it.
    pub fn mark_stale(&mut self, route: &[usize], position: usize) {
        if let Some(index) = self.0.get_mut(route) {
            index.stale.push(position);
        }
    }

    /// Drops the indexes at and below `route`, whose value was replaced or whose children moved.
    pub fn forget(&mut self, route: &[usize]) {
        self.0.retain(|known, _| !known.starts_with(route));
    }
}

impl NameIndex {
    /// Positions that include every item of this name, and perhaps items that were renamed.
    pub fn candidates(&self, name: &str) -> impl Iterator<Item = usize> {
        self.positions.get(name).into_iter().flatten().copied()
    }
}
