//! Says how a file misses an expectation, without showing what it has from variables.

use std::path::PathBuf;

use crate::base::source::Span;
use crate::bosh::interpolate;
use crate::commands::diff::changes::{self, Lines};
use crate::commands::diff::present;
use crate::diagnostic::wording::{self, printable};
use crate::secrets::MASK;
use crate::secrets::masking::{MaskedText, Redactor};
use crate::yaml::Node;

pub enum Mismatch<'a> {
    /// The text is not in the file.
    Text {
        wanted: &'a str,
        place: &'a Span,
    },
    /// The file has another value at the path.
    Value {
        path: &'a Node,
        wanted: Node,
    },
    Golden {
        path: PathBuf,
        content: Vec<u8>,
    },
    /// The end of a sentence that has nothing of the file in it.
    Other(String),
}

/// A rendered file, with what may be shown of it.
pub struct Found<'a> {
    pub name: &'a str,
    pub content: &'a [u8],
    pub veil: Redactor,
    pub as_gcfg: bool,
    /// The case has variables, so an old line of a golden file may hold one's value.
    pub has_variables: bool,
}

impl Found<'_> {
    /// The end of a sentence about the file, with its line break.
    pub fn describe(&self, mismatch: &Mismatch<'_>) -> String {
        match mismatch {
            Mismatch::Text { wanted, place } => self.lacking(wanted, place),
            Mismatch::Value { path, wanted } => printable(&self.other_value(path, wanted)) + "\n",
            Mismatch::Golden { path, content } => format!(
                "differs from {}:\n{}",
                printable(&path.to_string_lossy()),
                self.changes_from(&String::from_utf8_lossy(content))
            ),
            Mismatch::Other(text) => printable(text) + "\n",
        }
    }

    /// What is expected of a secret is likely to be one, so it is shown only for a public file.
    fn lacking(&self, wanted: &str, place: &Span) -> String {
        let text = String::from_utf8_lossy(self.content);
        let lines = Lines::of(&text, &self.veil);
        let real: Vec<&str> = lines.real.iter().map(|line| line.trim()).collect();
        let ranked = wording::by_likeness(wanted, real.iter().copied());
        let position = real.iter().position(|line| Some(line) == ranked.first());
        let nearest = position.map_or("", |position| lines.shown[position].text.trim());
        let wanted = if lines.shown.iter().all(MaskedText::is_public) {
            format!("{wanted:?}")
        } else {
            printable(&format!("the text at {place}"))
        };
        format!("does not contain {wanted}; the nearest line is {nearest:?}\n")
    }

    fn other_value(&self, path: &Node, wanted: &Node) -> String {
        let pointer = path.key_text();
        let trees = self.veil.parse(self.name, self.content, self.as_gcfg);
        let part =
            trees.and_then(|trees| trees.part(|tree| interpolate::value_at(tree, &pointer).ok()));
        // A path that the shadows lack has a part of a variable in it.
        let Some(part) = part else {
            return format!("has \"{MASK}\", not the value at {}", wanted.span);
        };
        let found = part.root().shown();
        if found.is_public() {
            format!("has {} at {pointer}, not {}", found.text, wanted.to_json())
        } else {
            let place = &wanted.span;
            format!("has {} at {pointer}, not the value at {place}", found.text)
        }
    }

    /// A golden file has no shadows of its own, so its lines are held against the new file's.
    fn changes_from(&self, golden: &str) -> String {
        let text = String::from_utf8_lossy(self.content);
        let new = Lines::of(&text, &self.veil);
        let mut old = Lines::of(golden, &self.veil);
        if self.has_variables {
            for step in old.steps_to(&new) {
                let mut successors = new.shown[step.new_range()].iter();
                for position in step.old_range() {
                    let line = old.real[position].trim_end_matches('\n');
                    if successors.next().is_some_and(|next| is_edit_of(line, next)) {
                        old.shown[position] = MaskedText::public(line);
                    } else if matches!(self.veil, Redactor::Unmasked) && !line.is_empty() {
                        old.shown[position] = MaskedText::masked();
                    }
                }
            }
        }
        present::changes(&Vec::from_iter(changes::by_line(&old, &new).list))
    }
}

/// Whether `old` sets what `new` does, which no variable goes into.
fn is_edit_of(old: &str, new: &MaskedText) -> bool {
    new.is_public() && first_word(old).is_some() && first_word(old) == first_word(&new.text)
}

/// `db.max-size` in `  "db.max-size": 3`.
fn first_word(line: &str) -> Option<&str> {
    let mut words = line.split(|c: char| !c.is_alphanumeric() && !"_-.".contains(c));
    words.find(|word| word.contains(char::is_alphanumeric))
}
