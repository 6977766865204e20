//! What a case expects at one path of a file, under `values` or `at`.

use super::case;
use super::mismatch::Mismatch;
use crate::bosh::interpolate::pointer::Pointer;
use crate::bosh::interpolate::{has_value_at, value_at};
use crate::yaml::{Node, go};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Matcher {
    Equals,
    Contains,
    Lacks,
    Matches,
    Exists,
}

pub struct Expectation<'a> {
    pub path: &'a Node,
    pub matcher: Matcher,
    pub wanted: &'a Node,
}

const BY_KEY: [(&str, Matcher); 5] = [
    ("equals", Matcher::Equals),
    ("contains", Matcher::Contains),
    ("lacks", Matcher::Lacks),
    ("matches", Matcher::Matches),
    ("exists", Matcher::Exists),
];

/// Those that a case has for one file.
pub fn of_file<'a>(case: &'a Node, file: &str) -> Vec<Expectation<'a>> {
    let written = |kind: &str| case.get("expect")?.get(kind)?.get(file);
    let mut all = Vec::new();
    for (path, wanted) in written("values").into_iter().flat_map(Node::entries) {
        all.push(Expectation {
            path,
            matcher: Matcher::Equals,
            wanted,
        });
    }
    for (path, matchers) in written("at").into_iter().flat_map(Node::entries) {
        for (key, matcher) in BY_KEY {
            all.extend(matchers.get(key).map(|wanted| Expectation {
                path,
                matcher,
                wanted,
            }));
        }
    }
    all
}

impl<'a> Expectation<'a> {
    /// Refuses what could never fail. The error completes a sentence that starts with "case `NAME`".
    pub fn check(&self) -> Result<(), &'static str> {
        let wanted = self.wanted;
        let is_empty = wanted.is_collection()
            && wanted.items().is_empty()
            && wanted.entries().next().is_none();
        let is_pattern = |text: &Node| {
            !text.is_collection() && !text.is_null() && case::pattern(&text.key_text()).is_ok()
        };
        match self.matcher {
            Matcher::Equals => Ok(()),
            _ if Pointer::parse(&self.path.key_text()).is_err() => {
                Err("has a key under `at` that is no ops-file path")
            }
            _ if is_empty => Err("has an empty list or map under `at`, which only `equals` takes"),
            Matcher::Matches if !wanted.one_or_many().iter().all(is_pattern) => {
                Err("has text under `matches` that is no regular expression")
            }
            _ => Ok(()),
        }
    }

    /// An ini file `has_only_text`, so the expected numbers and booleans are taken as text.
    pub fn mismatches(&self, tree: &Node, has_only_text: bool) -> Vec<Mismatch<'a>> {
        let pointer = self.path.key_text();
        let exists = || Pointer::parse(&pointer).is_ok_and(|path| has_value_at(tree, &path));
        if self.matcher == Matcher::Exists {
            let why = match (self.wanted.as_bool() == Some(true), exists()) {
                (true, false) => format!("has nothing at {pointer}"),
                (false, true) => format!("has a value at {pointer}, and should have none"),
                _ => return Vec::new(),
            };
            return vec![Mismatch::Other(why)];
        }
        let found = match value_at(tree, &pointer) {
            Ok(found) => go::round_tripped(&found),
            Err(fault) => {
                return vec![Mismatch::Other(format!(
                    "has nothing at {pointer}: {}",
                    fault.message()
                ))];
            }
        };
        let wanted = if has_only_text
            || self.matcher == Matcher::Matches
            || is_searched_text(self.matcher, &found)
        {
            self.wanted.map_scalars(&as_text)
        } else {
            go::round_tripped(self.wanted)
        };
        let mut mismatches = Vec::new();
        for part in self.parts(&found, wanted) {
            if !self.holds(&found, &part) {
                mismatches.push(Mismatch::Value {
                    path: self.path,
                    matcher: self.matcher,
                    wanted: part,
                });
            }
        }
        mismatches
    }

    /// What is judged one by one, so that `lacks` wants none of several things.
    fn parts(&self, found: &Node, wanted: Node) -> Vec<Node> {
        if self.matcher == Matcher::Equals {
            vec![wanted]
        } else if wanted.as_map().is_some() && found.as_map().is_some() {
            let entries = wanted.entries();
            entries
                .map(|(key, value)| {
                    value.with_value(Node::map([(key.clone(), value.clone())]).value)
                })
                .collect()
        } else {
            wanted.one_or_many().to_vec()
        }
    }

    fn holds(&self, found: &Node, part: &Node) -> bool {
        match self.matcher {
            Matcher::Contains => contains(found, part),
            Matcher::Lacks => !contains(found, part),
            Matcher::Matches => match (found.text(), case::pattern(&part.key_text())) {
                (Some(text), Ok(pattern)) => pattern.is_match(&text),
                _ => false,
            },
            Matcher::Equals | Matcher::Exists => found == part,
        }
    }
}

fn is_searched_text(matcher: Matcher, found: &Node) -> bool {
    matcher != Matcher::Equals && !found.is_collection()
}

fn as_text(scalar: &Node) -> Node {
    scalar.with_value(scalar.spelling().unwrap_or_default().as_ref())
}

/// A list contains an item, a map a key or a part of itself, and anything else a piece of text.
fn contains(found: &Node, part: &Node) -> bool {
    match (found.as_list(), found.as_map()) {
        (Some(items), _) => items.iter().any(|item| is_subset(part, item)),
        (_, Some(map)) => map.contains_key(part) || is_subset(part, found),
        _ => found
            .text()
            .zip(part.as_str())
            .is_some_and(|(text, piece)| text.contains(piece)),
    }
}

fn is_subset(part: &Node, whole: &Node) -> bool {
    if let Some((part, whole)) = part.as_map().zip(whole.as_map()) {
        part.iter()
            .all(|(key, value)| whole.get(key).is_some_and(|found| is_subset(value, found)))
    } else if part.as_list().is_some() && whole.as_list().is_some() {
        part.items().iter().all(|item| contains(whole, item))
    } else {
        part == whole
    }
}
