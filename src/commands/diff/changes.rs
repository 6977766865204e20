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
    pub place: Place,
    pub old: Option<String>,
    pub new: Option<String>,
}

#[derive(Serialize, Clone, PartialEq, Eq, Hash)]
#[serde(rename_all = "lowercase")]
pub enum Place {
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
    let (old, new) = (String::from_utf8_lossy(old), String::from_utf8_lossy(new));
    let diff = TextDiff::configure()
        .timeout(PATIENCE)
        .diff_lines(&*old, &*new);
    let line = |change: similar::Change<&str>| {
        let text = Some(
            redactor.apply(change.value().strip_suffix('\n').unwrap_or(change.value()))
                + if change.value().ends_with('\n') {
                    ""
                } else {
                    " (no final newline)"
                },
        );
        match change.tag() {
            ChangeTag::Equal => None,
            ChangeTag::Delete => Some(Change {
                place: Place::Line(change.old_index()? + 1),
                old: text,
                new: None,
            }),
            ChangeTag::Insert => Some(Change {
                place: Place::Line(change.new_index()? + 1),
                old: None,
                new: text,
            }),
        }
    };
    diff.iter_all_changes()
        .filter(|change| change.tag() != ChangeTag::Equal)
        .filter_map(line)
        .collect()
}

fn by_key(
    path: &str,
    old: Option<&Node>,
    new: Option<&Node>,
    redactor: &Redactor,
    changes: &mut Vec<Change>,
) {
    let children = |node: Option<&Node>| -> IndexMap<String, Node> {
        let entries = node
            .into_iter()
            .flat_map(Node::entries)
            .map(|(key, value)| (key.key_text().into_owned(), value.clone()));
        entries.collect()
    };
    let is_map = |node: Option<&Node>| {
        node.is_none_or(|node| node.as_map().is_some_and(|map| !map.is_empty()))
    };
    match old.and_then(Node::as_list).zip(new.and_then(Node::as_list)) {
        _ if old == new => {}
        Some((old, new)) => by_item(path, old, new, redactor, changes),
        None if is_map(old) && is_map(new) => {
            let (old, new) = (children(old), children(new));
            for key in old.keys().chain(new.keys()).collect::<IndexSet<_>>() {
                by_key(
                    &format!("{path}/{}", pointer::escape(&redactor.apply(key))),
                    old.get(key),
                    new.get(key),
                    redactor,
                    changes,
                );
            }
        }
        None => {
            let shown = |node: &Node| {
                node.map_scalars(&|scalar| redactor.apply_to(scalar))
                    .to_json()
                    .to_string()
            };
            changes.push(Change {
                place: Place::Key(if path.is_empty() { "/" } else { path }.to_owned()),
                old: old.map(shown),
                new: new.map(shown),
            });
        }
    }
}

/// An item that is inserted does not make all the later ones differ.
fn by_item(path: &str, old: &[Node], new: &[Node], redactor: &Redactor, changes: &mut Vec<Change>) {
    let [before, after] = [old, new].map(|items| {
        items
            .iter()
            .map(|item| item.to_json().to_string())
            .collect::<Vec<String>>()
    });
    for step in similar::capture_diff_slices(similar::Algorithm::Myers, &before, &after) {
        let (gone, come) = (step.old_range(), step.new_range());
        for offset in 0..gone.len().max(come.len()) {
            let (old, new) = (old[gone.clone()].get(offset), new[come.clone()].get(offset));
            by_key(
                &format!(
                    "{path}/{}",
                    offset
                        + if new.is_some() {
                            come.start
                        } else {
                            gone.start
                        }
                ),
                old,
                new,
                redactor,
                changes,
            );
        }
    }
}
