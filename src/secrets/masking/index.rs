//! Maps stand-ins back to their variables, and splits a stand-in render into words and stand-ins.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use serde_json::Value as Json;

use crate::bosh::stand_ins::{StandInSet, ValueShape};
use crate::yaml::Node;

/// The stand-ins and the real values of one job's variables.
#[derive(Default)]
pub struct StandInIndex {
    entries: Vec<IndexedValue>,
    finders: [StandInFinder; 2],
    /// The real scalars of each name.
    values: BTreeMap<Arc<str>, Vec<Node>>,
    /// The names with a value that is shown.
    public: BTreeSet<Arc<str>>,
    /// Some stand-in is the real file's own value, in both renders.
    has_fixed_stand_ins: bool,
}

pub struct IndexedValue {
    pub name: Arc<str>,
    /// The real value. It serves only to match lines of the real file, and is never shown.
    pub real: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Token<'a> {
    /// A word, or one other character.
    Text(&'a str),
    /// A stand-in, by its position in the index.
    StandIn(usize),
}

#[derive(Default)]
struct StandInFinder {
    positions: HashMap<String, usize>,
    /// For each first character, the lengths of the stand-ins that start with it.
    lengths: HashMap<char, BTreeSet<usize>>,
}

impl StandInIndex {
    pub(super) fn add(&mut self, name: &Arc<str>, real: &Node, stand_ins: &[Node; 2]) {
        if ValueShape::of(&real.value).is_none() {
            return self.add_public(name, real);
        }
        self.values
            .entry(Arc::clone(name))
            .or_default()
            .push(real.clone());
        self.has_fixed_stand_ins |= stand_ins[0] == *real;
        let texts =
            [real, &stand_ins[0], &stand_ins[1]].map(|node| node.text().unwrap_or_default());
        let [real, a, b] = texts.each_ref().map(|text| text.trim_end_matches('\n'));
        // JSON text such as `{}` has no stand-in inside it, and would match unrelated text.
        if !a.contains(char::is_alphanumeric) {
            return;
        }
        self.add_texts(name, real, [a, b]);
        if escaped(a) != a {
            self.add_texts(name, &escaped(real), [&escaped(a), &escaped(b)]);
        }
    }

    pub(super) fn add_public(&mut self, name: &Arc<str>, real: &Node) {
        self.values
            .entry(Arc::clone(name))
            .or_default()
            .push(real.clone());
        self.public.insert(Arc::clone(name));
    }

    /// Whether a value that is the same in all three renders still holds a stand-in.
    pub(super) fn is_in(&self, node: &Node) -> bool {
        let mut is_found = false;
        if self.has_fixed_stand_ins {
            node.walk(&mut |inner| {
                let text = inner.text().unwrap_or_default();
                let mut tokens = self.tokens(&text, StandInSet::A).into_iter();
                is_found |= tokens.any(|token| matches!(token, Token::StandIn(_)));
            });
        }
        is_found
    }

    fn add_texts(&mut self, name: &Arc<str>, real: &str, stand_ins: [&str; 2]) {
        for (finder, stand_in) in self.finders.iter_mut().zip(stand_ins) {
            let first = stand_in.chars().next().unwrap_or_default();
            finder
                .lengths
                .entry(first)
                .or_default()
                .insert(stand_in.len());
            finder
                .positions
                .insert(stand_in.to_owned(), self.entries.len());
        }
        self.entries.push(IndexedValue {
            name: Arc::clone(name),
            real: real.to_owned(),
        });
    }

    pub(super) fn entry(&self, position: usize) -> &IndexedValue {
        &self.entries[position]
    }

    /// The value whose two stand-ins are exactly `a` and `b`.
    pub(super) fn whole(&self, a: &str, b: &str) -> Option<&IndexedValue> {
        let position = self.finders[0].positions.get(a.trim())?;
        let is_same_value = self.finders[1].positions.get(b.trim()) == Some(position);
        is_same_value.then(|| self.entry(*position))
    }

    pub(super) fn tokens<'t>(&self, mut text: &'t str, set: StandInSet) -> Vec<Token<'t>> {
        let finder = &self.finders[set as usize];
        let mut tokens = Vec::new();
        while let Some(first) = text.chars().next() {
            if let Some(stand_in) = finder.leading(text, first) {
                tokens.push(Token::StandIn(finder.positions[stand_in]));
                text = &text[stand_in.len()..];
                continue;
            }
            let word = text.find(|c: char| !c.is_alphanumeric());
            let (token, rest) = text.split_at(word.unwrap_or(text.len()).max(first.len_utf8()));
            tokens.push(Token::Text(token));
            text = rest;
        }
        tokens
    }

    /// The names that have other values in `other`, or that only one of the two has.
    pub fn changed_variables<'a>(&'a self, other: &'a Self) -> BTreeSet<&'a str> {
        let mut names = BTreeSet::new();
        for name in self.values.keys().chain(other.values.keys()) {
            if self.values.get(name) != other.values.get(name) {
                names.insert(&**name);
            }
        }
        names
    }

    /// Whether the variable has a value that gets no stand-in, such as a boolean, and so is shown.
    pub fn has_unreplaced_value(&self, name: &str) -> bool {
        self.public.contains(name)
    }
}

impl StandInFinder {
    /// The longest stand-in that `text` starts with, unless it ends in the middle of a word.
    fn leading<'t>(&self, text: &'t str, first: char) -> Option<&'t str> {
        for &length in self.lengths.get(&first)?.iter().rev() {
            if let Some((start, rest)) = text.split_at_checked(length)
                && !(start.ends_with(char::is_alphanumeric)
                    && rest.starts_with(char::is_alphanumeric))
                && self.positions.contains_key(start)
            {
                return Some(start);
            }
        }
        None
    }
}

/// `text` as it is written inside a JSON string.
fn escaped(text: &str) -> String {
    let quoted = Json::from(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}
