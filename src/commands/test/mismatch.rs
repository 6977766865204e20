//! Says how a file misses an expectation, without showing the values of variables.

use std::path::PathBuf;

use super::matcher::Matcher;
use crate::base::source::Span;
use crate::bosh::interpolate;
use crate::commands::diff::changes::{self, Lines};
use crate::commands::diff::present;
use crate::diagnostic::wording::{self, printable};
use crate::render::formats::read_back;
use crate::secrets::MASK;
use crate::secrets::masking::{MaskedText, Redactor};
use crate::yaml::Node;

pub enum Mismatch<'a> {
    /// The text is not in the file.
    Text {
        wanted: &'a str,
        place: &'a Span,
    },
    /// The regular expression matches nowhere in the file.
    Pattern {
        wanted: &'a str,
        place: &'a Span,
    },
    /// The file has another value at the path.
    Value {
        path: &'a Node,
        matcher: Matcher,
        wanted: Node,
    },
    Golden {
        path: PathBuf,
        content: Vec<u8>,
    },
    /// The rest of a sentence about the file. It quotes none of the file's content.
    Other(String),
}

/// A rendered file, with what may be shown of it.
pub struct ActualFile<'a> {
    pub name: &'a str,
    pub content: &'a [u8],
    pub redactor: Redactor,
    pub as_gcfg: bool,
    /// The case has variables, so an old line of a golden file may hold one's value.
    pub has_variables: bool,
}

impl ActualFile<'_> {
    /// Completes a sentence that starts with the file's name, and ends with a line break.
    pub fn describe(&self, mismatch: &Mismatch<'_>) -> String {
        match mismatch {
            Mismatch::Text { wanted, place } => {
                format!("does not contain {}\n", self.lacking(wanted, place))
            }
            Mismatch::Pattern { wanted, place } => {
                format!("does not match {}\n", self.lacking(wanted, place))
            }
            Mismatch::Value {
                path,
                matcher,
                wanted,
            } => self.other_value(path, *matcher, wanted),
            Mismatch::Golden { path, content } => format!(
                "differs from {}:\n{}",
                printable(&path.to_string_lossy()),
                self.changes_from(&String::from_utf8_lossy(content))
            ),
            Mismatch::Other(text) => printable(text) + "\n",
        }
    }

    /// Text that is expected in a file with secrets may be a secret itself, so it is shown only if
    /// no line of the file is masked.
    fn lacking(&self, wanted: &str, place: &Span) -> String {
        let text = String::from_utf8_lossy(self.content);
        let lines = Lines::of(&text, &self.redactor);
        let real: Vec<&str> = lines.real.iter().map(|line| line.trim()).collect();
        let ranked = wording::by_similarity(wanted, real.iter().copied());
        let position = real.iter().position(|line| Some(line) == ranked.first());
        let nearest = position.map_or("", |position| lines.shown[position].text.trim());
        let wanted = if lines.shown.iter().all(MaskedText::is_public) {
            format!("{wanted:?}")
        } else {
            printable(&format!("the text at {place}"))
        };
        format!("{wanted}; the nearest line is {nearest:?}")
    }

    fn other_value(&self, path: &Node, matcher: Matcher, wanted: &Node) -> String {
        let pointer = path.key_text();
        let syntax = read_back::syntax_of(self.name, self.content);
        let trees = self.redactor.parse(syntax, self.content, self.as_gcfg);
        let part =
            trees.and_then(|trees| trees.part(|tree| interpolate::value_at(tree, &pointer).ok()));
        let demand = match matcher {
            Matcher::Contains => "which does not contain",
            Matcher::Lacks => "which should lack",
            Matcher::Matches => "which does not match",
            Matcher::Equals | Matcher::Exists => "not",
        };
        let place = &wanted.span;
        // If the renders with stand-ins lack the path, the path holds a part of a variable's value.
        let Some(part) = part else {
            return printable(&format!("has \"{MASK}\", {demand} the value at {place}")) + "\n";
        };
        let (real, found) = (part.root().real, part.root().shown());
        let sentence = if !found.is_public() {
            format!(
                "has {} at {pointer}, {demand} the value at {place}",
                found.text
            )
        } else if matcher == Matcher::Equals && real.is_collection() && real.kind() == wanted.kind()
        {
            let changes = changes::between_values(pointer.trim_end_matches('/'), wanted, real);
            let head = printable(&format!("differs from the value at {place}:"));
            return format!("{head}\n{}", present::changes(&changes));
        } else {
            format!(
                "has {} at {pointer}, {demand} {}",
                found.text,
                wanted.to_json()
            )
        };
        printable(&sentence) + "\n"
    }

    /// A golden file cannot be rendered again with stand-ins, so the new file's lines decide which
    /// of its lines may be shown.
    fn changes_from(&self, golden: &str) -> String {
        let text = String::from_utf8_lossy(self.content);
        let new = Lines::of(&text, &self.redactor);
        let mut old = Lines::of(golden, &self.redactor);
        if self.has_variables {
            for step in old.steps_to(&new) {
                let mut successors = new.shown[step.new_range()].iter();
                for position in step.old_range() {
                    let line = old.real[position].trim_end_matches('\n');
                    if successors.next().is_some_and(|next| is_edit_of(line, next)) {
                        old.shown[position] = MaskedText::public(line);
                    } else if matches!(self.redactor, Redactor::Unmasked) && !line.is_empty() {
                        old.shown[position] = MaskedText::masked();
                    }
                }
            }
        }
        present::changes(&Vec::from_iter(changes::by_line(&old, &new).list))
    }
}

/// Whether both lines set the same key, and the new line holds no value of a variable.
fn is_edit_of(old: &str, new: &MaskedText) -> bool {
    new.is_public() && first_word(old).is_some() && first_word(old) == first_word(&new.text)
}

/// `db.max-size` in `  "db.max-size": 3`.
fn first_word(line: &str) -> Option<&str> {
    let mut words = line.split(|c: char| !c.is_alphanumeric() && !"_-.".contains(c));
    words.find(|word| word.contains(char::is_alphanumeric))
}
