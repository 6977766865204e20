//! The changes within one file: key by key for JSON, YAML and ini, by line otherwise.

use std::collections::BTreeSet;
use std::fmt;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use similar::{Algorithm, DiffOp, DiffTag};

use crate::bosh::interpolate::pointer;
use crate::render::formats::escape::Syntax;
use crate::secrets::masking::{MaskedEntry, MaskedNode, MaskedText, Redactor, StandInIndex, align};
use crate::yaml::Node;

/// One key or line that differs in a file. A secret that changed has the same masked text on both
/// sides.
#[derive(Serialize, Clone, PartialEq, Eq, Hash)]
pub struct Change {
    #[serde(flatten)]
    pub(super) place: Location,
    pub(super) old: Option<String>,
    pub(super) new: Option<String>,
}

impl Change {
    /// In a JSON, YAML or ini file, the key's path as an ops file would write it.
    pub fn key(&self) -> Option<&str> {
        match &self.place {
            Location::Key(path) => Some(path),
            Location::Line(_) => None,
        }
    }

    /// If there is no key, the line's number from 1, in the side that has the line.
    pub fn line(&self) -> Option<usize> {
        match self.place {
            Location::Key(_) => None,
            Location::Line(number) => Some(number),
        }
    }

    /// The old value or line, unless it is added.
    pub fn old_text(&self) -> Option<&str> {
        self.old.as_deref()
    }

    /// The new value or line, unless it is removed.
    pub fn new_text(&self) -> Option<&str> {
        self.new.as_deref()
    }
}

/// Shows no text, since with `no_redact` even a key may be a secret.
impl fmt::Debug for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Change").finish_non_exhaustive()
    }
}

#[derive(Serialize, Clone, PartialEq, Eq, Hash)]
#[serde(rename_all = "lowercase")]
pub enum Location {
    /// A path as in an ops file.
    Key(String),
    /// Counted from 1, in the side that has the line.
    Line(usize),
}

/// One side of a file.
#[derive(Clone, Copy)]
pub struct FileVersion<'a> {
    pub content: &'a [u8],
    pub redactor: &'a Redactor,
}

#[derive(Default)]
pub struct Changes {
    /// Changes with the same masked text and place are listed once.
    pub list: IndexSet<Change>,
    /// Records which variables were masked in any of the changes.
    holes: MaskedText,
}

/// One side of a comparison by line.
pub struct Lines<'a> {
    /// The unmasked lines, with their line breaks.
    pub real: Vec<&'a str>,
    pub shown: Vec<MaskedText>,
}

#[derive(Clone, Copy)]
enum Side {
    Old,
    New,
}

pub fn between(destination: &str, old: FileVersion<'_>, new: FileVersion<'_>) -> Changes {
    let mut changes = Changes::default();
    let syntax = Syntax::of(destination);
    if let Some(old) = old.redactor.parse(syntax, old.content, false)
        && let Some(new) = new.redactor.parse(syntax, new.content, false)
    {
        changes.by_key("", Some(old.root()), Some(new.root()));
    }
    if !changes.list.is_empty() {
        return changes;
    }
    // With the same data, what changed is a comment, the order or the layout.
    let old_text = String::from_utf8_lossy(old.content);
    let new_text = String::from_utf8_lossy(new.content);
    by_line(
        &Lines::of(&old_text, old.redactor),
        &Lines::of(&new_text, new.redactor),
    )
}

/// The changes between two values that may both be shown: by line for text, and else by key.
pub fn between_values(path: &str, old: &Node, new: &Node) -> Vec<Change> {
    let mut changes = Changes::default();
    if let Some(texts) = old.as_str().zip(new.as_str()) {
        let [old, new] = <[&str; 2]>::from(texts).map(|text| Lines::of(text, &Redactor::Unmasked));
        changes = by_line(&old, &new);
    } else {
        changes.by_key(
            path,
            Some(MaskedNode::unmasked(old)),
            Some(MaskedNode::unmasked(new)),
        );
    }
    Vec::from_iter(changes.list)
}

pub fn by_line(old: &Lines<'_>, new: &Lines<'_>) -> Changes {
    let mut changes = Changes::default();
    let mut last_old = None;
    let mut last_new = None;
    for step in old.steps_to(new) {
        for position in step.old_range() {
            changes.add_line(old, position, last_old.replace(position), Side::Old);
        }
        for position in step.new_range() {
            changes.add_line(new, position, last_new.replace(position), Side::New);
        }
    }
    changes
}

impl<'a> Lines<'a> {
    pub fn of(text: &'a str, redactor: &Redactor) -> Self {
        Self {
            real: text.split_inclusive('\n').collect(),
            shown: redactor.lines(text),
        }
    }

    /// The ranges that differ.
    pub fn steps_to(&self, new: &Self) -> Vec<DiffOp> {
        let mut steps = align(&self.real, &new.real);
        steps.retain(|step| step.tag() != DiffTag::Equal);
        steps
    }
}

impl Changes {
    /// The variables that may have caused these changes, because their values were added, removed
    /// or changed.
    pub fn variables(&self, old: &Redactor, new: &Redactor) -> Vec<String> {
        let none = StandInIndex::default();
        let [old, new] = [old, new].map(|redactor| redactor.index().unwrap_or(&none));
        let differing = old.changed_variables(new);
        let mut names = differing.clone();
        if !self.holes.has_mask {
            let in_holes: BTreeSet<&str> = self.holes.names.iter().map(|name| &**name).collect();
            names.retain(|name| in_holes.contains(name));
        }
        if names.is_empty() {
            names = differing;
            names.retain(|name| old.has_unreplaced_value(name) || new.has_unreplaced_value(name));
        }
        let variables = names.iter().filter_map(|name| name.split('.').next());
        // A literal secret has an empty name.
        let variables: BTreeSet<&str> = variables.filter(|name| !name.is_empty()).collect();
        variables.into_iter().map(str::to_owned).collect()
    }

    /// `last` is the side's previous changed line. A masked value of several lines is listed once.
    fn add_line(&mut self, lines: &Lines<'_>, position: usize, last: Option<usize>, side: Side) {
        if let Some(last) = last
            && (last..position).all(|at| lines.shown[at + 1].continues(&lines.shown[at]))
        {
            return;
        }
        let mut text = self.holes.record_holes(lines.shown[position].clone());
        if !lines.real[position].ends_with('\n') {
            text += " (no final newline)";
        }
        let (old, new) = match side {
            Side::Old => (Some(text), None),
            Side::New => (None, Some(text)),
        };
        let place = Location::Line(position + 1);
        self.list.insert(Change { place, old, new });
    }

    fn by_key(&mut self, path: &str, old: Option<MaskedNode<'_>>, new: Option<MaskedNode<'_>>) {
        if old.map(|view| view.real) == new.map(|view| view.real) {
            return;
        }
        if let Some((old, new)) = old
            .and_then(MaskedNode::items)
            .zip(new.and_then(MaskedNode::items))
        {
            self.by_item(path, &old, &new);
        } else if let Some((old, new)) = entries_by_key(old).zip(entries_by_key(new)) {
            for key in old.keys().chain(new.keys()).collect::<IndexSet<_>>() {
                self.by_entry(path, old.get(key), new.get(key));
            }
        } else {
            self.list.insert(Change {
                place: Location::Key(if path.is_empty() { "/" } else { path }.to_owned()),
                old: old.map(|value| self.holes.record_holes(value.shown())),
                new: new.map(|value| self.holes.record_holes(value.shown())),
            });
        }
    }

    fn by_entry(
        &mut self,
        parent: &str,
        old: Option<&MaskedEntry<'_>>,
        new: Option<&MaskedEntry<'_>>,
    ) {
        let before = old.map(|entry| entry.value);
        let after = new.map(|entry| entry.value);
        if before.map(|view| view.real) != after.map(|view| view.real)
            && let Some(entry) = new.or(old)
        {
            let key = self.holes.record_holes(entry.key.shown_as_key());
            self.by_key(
                &format!("{parent}/{}", pointer::escape(&key)),
                before,
                after,
            );
        }
    }

    /// Aligns the lists first, so that an inserted item does not make all later items differ.
    fn by_item(&mut self, path: &str, old: &[MaskedNode<'_>], new: &[MaskedNode<'_>]) {
        for step in similar::capture_diff_slices(Algorithm::Myers, &texts(old), &texts(new)) {
            let removed = step.old_range();
            let added = step.new_range();
            for offset in 0..removed.len().max(added.len()) {
                let old = old[removed.clone()].get(offset).copied();
                let new = new[added.clone()].get(offset).copied();
                let start = if new.is_some() {
                    added.start
                } else {
                    removed.start
                };
                self.by_key(&format!("{path}/{}", start + offset), old, new);
            }
        }
    }
}

/// A map's entries by unmasked key, or no entries if the side lacks the node. None for a value that
/// must be compared as a whole, such as a scalar or an empty map.
fn entries_by_key(view: Option<MaskedNode<'_>>) -> Option<IndexMap<String, MaskedEntry<'_>>> {
    let mut by_key = IndexMap::new();
    let Some(view) = view else {
        return Some(by_key);
    };
    for entry in view.entries()? {
        by_key.insert(entry.key.real.key_text().into_owned(), entry);
    }
    (!by_key.is_empty()).then_some(by_key)
}

fn texts(items: &[MaskedNode<'_>]) -> Vec<String> {
    items
        .iter()
        .map(|item| item.real.to_json().to_string())
        .collect()
}
