//! Which fake stands for which variable, and cutting a shadow into words and fakes.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use serde_json::Value as Json;

use super::fakes::{Shape, Twin};
use crate::yaml::Node;

/// The variables of one job.
#[derive(Default)]
pub struct Legend {
    entries: Vec<Entry>,
    finders: [Finder; 2],
    /// The real scalars of each name.
    values: BTreeMap<Arc<str>, Vec<Node>>,
}

pub struct Entry {
    pub name: Arc<str>,
    /// Only to find its place in a real file.
    pub real: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Token<'a> {
    /// A word, or one other character.
    Text(&'a str),
    /// By its position in the legend.
    Fake(usize),
}

#[derive(Default)]
struct Finder {
    positions: HashMap<String, usize>,
    /// By first character, the lengths that fakes have.
    lengths: HashMap<char, BTreeSet<usize>>,
}

impl Legend {
    pub(super) fn add(&mut self, name: &Arc<str>, real: &Node, fakes: &[Node; 2]) {
        let values = self.values.entry(Arc::clone(name)).or_default();
        values.push(real.clone());
        if Shape::of(&real.value).is_none() {
            return;
        }
        let texts = [real, &fakes[0], &fakes[1]].map(|node| node.text().unwrap_or_default());
        let [real, a, b] = texts.each_ref().map(|text| text.trim_end_matches('\n'));
        // JSON text such as `{}` has nothing to replace, and stands for more than this variable.
        if !a.contains(char::is_alphanumeric) {
            return;
        }
        self.add_texts(name, real, [a, b]);
        if escaped(a) != a {
            self.add_texts(name, &escaped(real), [&escaped(a), &escaped(b)]);
        }
    }

    fn add_texts(&mut self, name: &Arc<str>, real: &str, fakes: [&str; 2]) {
        for (finder, fake) in self.finders.iter_mut().zip(fakes) {
            let first = fake.chars().next().unwrap_or_default();
            finder.lengths.entry(first).or_default().insert(fake.len());
            finder.positions.insert(fake.to_owned(), self.entries.len());
        }
        self.entries.push(Entry {
            name: Arc::clone(name),
            real: real.to_owned(),
        });
    }

    pub(super) fn entry(&self, position: usize) -> &Entry {
        &self.entries[position]
    }

    /// The entry whose fakes are all of `a` and `b`.
    pub(super) fn whole(&self, a: &str, b: &str) -> Option<&Entry> {
        let position = self.finders[0].positions.get(a.trim())?;
        let is_twin = self.finders[1].positions.get(b.trim()) == Some(position);
        is_twin.then(|| self.entry(*position))
    }

    pub(super) fn tokens<'t>(&self, mut text: &'t str, twin: Twin) -> Vec<Token<'t>> {
        let finder = &self.finders[twin as usize];
        let mut tokens = Vec::new();
        while let Some(first) = text.chars().next() {
            if let Some(fake) = finder.leading(text, first) {
                tokens.push(Token::Fake(finder.positions[fake]));
                text = &text[fake.len()..];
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
    pub fn differences<'a>(&'a self, other: &'a Self) -> BTreeSet<&'a str> {
        let mut names = BTreeSet::new();
        for name in self.values.keys().chain(other.values.keys()) {
            if self.values.get(name) != other.values.get(name) {
                names.insert(&**name);
            }
        }
        names
    }

    /// Whether the name has a value that is not replaced, and so leaves no hole.
    pub fn has_plain_value(&self, name: &str) -> bool {
        let mut values = self.values.get(name).into_iter().flatten();
        values.any(|value| Shape::of(&value.value).is_none())
    }
}

impl Finder {
    /// The longest fake that `text` starts with.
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

/// As inside a JSON string.
fn escaped(text: &str) -> String {
    let quoted = Json::from(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}
