//! The changes within one file: key by key for JSON, YAML and ini, by line otherwise.

use std::collections::BTreeSet;
use std::fmt;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use similar::{Algorithm, DiffOp, DiffTag};

use crate::bosh::interpolate::pointer;
use crate::secrets::masking::{MaskedEntry, MaskedNode, MaskedText, Redactor, StandInIndex, align};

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
pub struct Version<'a> {
    pub content: &'a [u8],
    pub veil: &'a Redactor,
}

#[derive(Default)]
pub struct Changes {
    /// Those that read alike count once.
    pub list: IndexSet<Change>,
    /// The holes in all of them.
    holes: MaskedText,
}

/// One side of a comparison by line.
pub struct Lines<'a> {
    /// With their line breaks.
    pub real: Vec<&'a str>,
    pub shown: Vec<MaskedText>,
}

#[derive(Clone, Copy)]
enum Side {
    Old,
    New,
}

pub fn between(destination: &str, old: Version<'_>, new: Version<'_>) -> Changes {
    let mut changes = Changes::default();
    if let Some(old) = old.veil.parse(destination, old.content, false)
        && let Some(new) = new.veil.parse(destination, new.content, false)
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
        &Lines::of(&old_text, old.veil),
        &Lines::of(&new_text, new.veil),
    )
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
    pub fn of(text: &'a str, veil: &Redactor) -> Self {
        Self {
            real: text.split_inclusive('\n').collect(),
            shown: veil.lines(text),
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
    /// The variables whose values came, went or changed, as far as these changes may owe to them.
    pub fn variables(&self, old: &Redactor, new: &Redactor) -> Vec<String> {
        let none = StandInIndex::default();
        let [old, new] = [old, new].map(|veil| veil.index().unwrap_or(&none));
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
        let variables: BTreeSet<&str> = variables.collect();
        variables.into_iter().map(str::to_owned).collect()
    }

    /// `last` is the side's previous changed line.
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
        } else if let Some((old, new)) = members(old).zip(members(new)) {
            for key in old.keys().chain(new.keys()).collect::<IndexSet<_>>() {
                self.by_member(path, old.get(key), new.get(key));
            }
        } else {
            self.list.insert(Change {
                place: Location::Key(if path.is_empty() { "/" } else { path }.to_owned()),
                old: old.map(|value| self.holes.record_holes(value.shown())),
                new: new.map(|value| self.holes.record_holes(value.shown())),
            });
        }
    }

    fn by_member(
        &mut self,
        parent: &str,
        old: Option<&MaskedEntry<'_>>,
        new: Option<&MaskedEntry<'_>>,
    ) {
        let before = old.map(|member| member.value);
        let after = new.map(|member| member.value);
        if before.map(|view| view.real) != after.map(|view| view.real)
            && let Some(member) = new.or(old)
        {
            let key = self.holes.record_holes(member.key.shown_as_text());
            self.by_key(
                &format!("{parent}/{}", pointer::escape(&key)),
                before,
                after,
            );
        }
    }

    /// An item that is inserted does not make all the later ones differ.
    fn by_item(&mut self, path: &str, old: &[MaskedNode<'_>], new: &[MaskedNode<'_>]) {
        for step in similar::capture_diff_slices(Algorithm::Myers, &texts(old), &texts(new)) {
            let gone = step.old_range();
            let come = step.new_range();
            for offset in 0..gone.len().max(come.len()) {
                let old = old[gone.clone()].get(offset).copied();
                let new = new[come.clone()].get(offset).copied();
                let start = if new.is_some() {
                    come.start
                } else {
                    gone.start
                };
                self.by_key(&format!("{path}/{}", start + offset), old, new);
            }
        }
    }
}

/// By real key, and empty for a side that has nothing here. None for what changes as a whole.
fn members(view: Option<MaskedNode<'_>>) -> Option<IndexMap<String, MaskedEntry<'_>>> {
    let mut by_key = IndexMap::new();
    let Some(view) = view else {
        return Some(by_key);
    };
    for member in view.entries()? {
        by_key.insert(member.key.real.key_text().into_owned(), member);
    }
    (!by_key.is_empty()).then_some(by_key)
}

fn texts(items: &[MaskedNode<'_>]) -> Vec<String> {
    items
        .iter()
        .map(|item| item.real.to_json().to_string())
        .collect()
}
