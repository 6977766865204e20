//! Finds `name=` in long lists without reading each of them again for every op.

use std::collections::{BTreeSet, HashMap};

use crate::yaml::Node;

/// A shorter list is read through.
const LONG: usize = 32;

/// For one document, while ops change it. A list is known by its route: the position of each child
/// on the way to it.
#[derive(Default)]
pub struct NameIndexes(HashMap<Vec<usize>, NameIndex>);

#[derive(Default)]
pub struct NameIndex {
    /// Where each name is, or once was.
    positions: HashMap<String, BTreeSet<usize>>,
    /// How many items have been read.
    length: usize,
    /// Those that an op may have renamed since.
    touched: Vec<usize>,
}

impl NameIndexes {
    /// None unless the node is a long list.
    pub fn of(&mut self, route: &[usize], list: &Node) -> Option<&NameIndex> {
        let items = list.items();
        if items.len() < LONG {
            return None;
        }
        let index = self.0.entry(route.to_vec()).or_default();
        for position in index.touched.drain(..).chain(index.length..items.len()) {
            if let Some(name) = items[position].get("name").and_then(Node::as_str) {
                index
                    .positions
                    .entry(name.to_owned())
                    .or_default()
                    .insert(position);
            }
        }
        index.length = items.len();
        Some(index)
    }

    /// An op goes on to the child at `position`.
    pub fn touch(&mut self, route: &[usize], position: usize) {
        if let Some(index) = self.0.get_mut(route) {
            index.touched.push(position);
        }
    }

    /// The value at `route` was replaced, or its children have moved.
    pub fn forget(&mut self, route: &[usize]) {
        self.0.retain(|known, _| !known.starts_with(route));
    }
}

impl NameIndex {
    /// All the items of this name are among these.
    pub fn candidates(&self, name: &str) -> impl Iterator<Item = usize> {
        self.positions.get(name).into_iter().flatten().copied()
    }
}
