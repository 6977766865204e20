//! The changes within one file: key by key for JSON, YAML and ini, by line otherwise.

use std::time::Duration;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use similar::{ChangeTag, TextDiff};

use crate::bosh::interpolate::pointer;
use crate::render::formats::read_back;
use crate::secrets::redact::Redactor;
use crate::yaml::Node;

/// After this, the line diff settles for a longer answer.
const PATIENCE: Duration = Duration::from_secs(5);

/// A secret that changed has the same masked text on both sides.
#[derive(Serialize, Clone, PartialEq, Eq, Hash)]
pub struct Change {
    #[serde(flatten)]
    pub place: Location,
    pub old: Option<String>,
    pub new: Option<String>,
}

#[derive(Serialize, Clone, PartialEq, Eq, Hash)]
#[serde(rename_all = "lowercase")]
pub enum Location {
    /// A path as in an ops file.
    Key(String),
    /// Counted from 1, in the side that has the line.
    Line(usize),
}

pub fn between(destination: &str, old: &[u8], new: &[u8], redactor: &Redactor) -> Vec<Change> {
    let trees =
        read_back::tree(destination, old, false).zip(read_back::tree(destination, new, false));
    let mut changes = Vec::new();
    if let Some((old, new)) = trees {
        by_key("", Some(&old), Some(&new), redactor, &mut changes);
    }
    // With the same data, what changed is a comment, the order or the layout.
    if changes.is_empty() {
        by_line(old, new, redactor)
    } else {
        changes
    }
}

pub fn by_line(old: &[u8], new: &[u8], redactor: &Redactor) -> Vec<Change> {
    let old = String::from_utf8_lossy(old);
    let new = String::from_utf8_lossy(new);
    let diff = TextDiff::configure()
        .timeout(PATIENCE)
        .diff_lines(&*old, &*new);
    diff.iter_all_changes()
        .filter_map(|change| of_line(&change, redactor))
        .collect()
}

fn of_line(change: &similar::Change<&str>, redactor: &Redactor) -> Option<Change> {
    match change.tag() {
        ChangeTag::Equal => None,
        ChangeTag::Delete => Some(Change {
            place: Location::Line(change.old_index()? + 1),
            old: Some(shown_line(change.value(), redactor)),
            new: None,
        }),
        ChangeTag::Insert => Some(Change {
            place: Location::Line(change.new_index()? + 1),
            old: None,
            new: Some(shown_line(change.value(), redactor)),
        }),
    }
}

fn shown_line(line: &str, redactor: &Redactor) -> String {
    match line.strip_suffix('\n') {
        Some(text) => redactor.apply(text),
        None => redactor.apply(line) + " (no final newline)",
    }
}

fn by_key(
    path: &str,
    old: Option<&Node>,
    new: Option<&Node>,
    redactor: &Redactor,
    changes: &mut Vec<Change>,
) {
    if old == new {
        return;
    }
    if let Some((old, new)) = old.and_then(Node::as_list).zip(new.and_then(Node::as_list)) {
        by_item(path, old, new, redactor, changes);
    } else if old.is_none_or(has_keys) && new.is_none_or(has_keys) {
        let old = children(old);
        let new = children(new);
        for key in old.keys().chain(new.keys()).collect::<IndexSet<_>>() {
            let path = format!("{path}/{}", pointer::escape(&redactor.apply(key)));
            by_key(&path, old.get(key), new.get(key), redactor, changes);
        }
    } else {
        changes.push(Change {
            place: Location::Key(if path.is_empty() { "/" } else { path }.to_owned()),
            old: old.map(|value| shown_value(value, redactor)),
            new: new.map(|value| shown_value(value, redactor)),
        });
    }
}

fn has_keys(node: &Node) -> bool {
    node.as_map().is_some_and(|map| !map.is_empty())
}

fn children(node: Option<&Node>) -> IndexMap<String, Node> {
    node.into_iter()
        .flat_map(Node::entries)
        .map(|(key, value)| (key.key_text().into_owned(), value.clone()))
        .collect()
}

/// As JSON, with its secrets masked.
pub fn shown_value(value: &Node, redactor: &Redactor) -> String {
    let masked = value.map_scalars(&|scalar| redactor.apply_to(scalar));
    masked.to_json().to_string()
}

/// An item that is inserted does not make all the later ones differ.
fn by_item(path: &str, old: &[Node], new: &[Node], redactor: &Redactor, changes: &mut Vec<Change>) {
    let steps = similar::capture_diff_slices(similar::Algorithm::Myers, &texts(old), &texts(new));
    for step in steps {
        let gone = step.old_range();
        let come = step.new_range();
        for offset in 0..gone.len().max(come.len()) {
            let old = old[gone.clone()].get(offset);
            let new = new[come.clone()].get(offset);
            let start = if new.is_some() {
                come.start
            } else {
                gone.start
            };
            by_key(
                &format!("{path}/{}", start + offset),
                old,
                new,
                redactor,
                changes,
            );
        }
    }
}

fn texts(items: &[Node]) -> Vec<String> {
    items
        .iter()
        .map(|item| item.to_json().to_string())
        .collect()
}
