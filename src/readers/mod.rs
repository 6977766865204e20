//! Checks a Kubernetes provider file as the program that reads it would. What each of those
//! readers accepts is data, in the folder `readers/`.

mod checks;
mod config;
pub mod consumers;
pub mod data;
pub mod file;
pub mod ini;
mod names;
mod objects;
mod placeholders;
pub mod signs;

use std::collections::HashSet;

use data::{Reader, Syntax};

use crate::diagnostic::Fix;
use crate::yaml::Node;

/// The readers for which a file is checked.
#[derive(Clone)]
pub struct Readers {
    pub list: Vec<&'static Reader>,
    pub syntax: Syntax,
    /// Only one of them reads the file, and it is not known which.
    pub is_either: bool,
    /// The names of the job's consumers that read the file. Empty for a file that the user gave.
    pub consumers: Vec<&'static str>,
    /// Readers whose own files have the same content. What one of them reads is no unknown key.
    pub sharing: Vec<&'static Reader>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum FaultKind {
    /// The reader refuses the file, for its syntax or the type of a value.
    Malformed,
    /// The reader refuses a value, or a combination of keys.
    Refused,
    /// The reader starts, but misreads the file or fails later.
    Misread,
    /// The reader skips a key or a section.
    UnknownKey,
}

pub struct Fault {
    pub kind: FaultKind,
    /// The keys that lead to the fault, as they are written. Empty for the file as a whole.
    pub keys: Vec<Node>,
    /// The key or the value to point at.
    pub at: Node,
    /// Completes a sentence that starts with the name of the last key. It quotes no value.
    pub predicate: String,
    pub help: Option<String>,
    pub fix: Option<Fix>,
    /// The last key may be a part of a secret, such as the second line of a password.
    pub hides_key: bool,
}

impl Fault {
    fn new(kind: FaultKind, keys: &[Node], at: &Node, predicate: impl Into<String>) -> Self {
        Self {
            kind,
            keys: keys.to_vec(),
            at: at.clone(),
            predicate: predicate.into(),
            help: None,
            fix: None,
            hides_key: false,
        }
    }

    fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    fn names(&self) -> Vec<String> {
        self.keys
            .iter()
            .map(|key| key.key_text().into_owned())
            .collect()
    }

    pub fn is_error(&self) -> bool {
        matches!(self.kind, FaultKind::Malformed | FaultKind::Refused)
    }
}

impl Readers {
    /// `names` are those of [`data::NAMES`].
    pub fn named(names: &[&str], syntax: Syntax) -> Self {
        Self {
            list: names
                .iter()
                .filter_map(|name| Reader::named(name))
                .collect(),
            syntax,
            is_either: false,
            consumers: Vec::new(),
            sharing: Vec::new(),
        }
    }

    /// The reader may be an old one, which still has the keys that were removed since.
    pub fn may_be_old(&self) -> bool {
        self.consumers == [consumers::BUILT_IN]
    }

    /// `tree` is a YAML document, or an ini file as [`ini::read`] gives it. If it `is_partial`,
    /// some lines are missing from it, so only each key by itself is checked.
    pub fn check(&self, tree: &Node, is_partial: bool) -> Vec<Fault> {
        let mut by_reader = Vec::new();
        for reader in &self.list {
            let (config, mut faults) = config::read(self, reader, tree);
            if !is_partial && !config.is_partial {
                let format = reader.format(self.syntax);
                checks::run(format, &self.consumers, &config, &mut faults);
            }
            by_reader.push(faults);
        }
        if self.is_either {
            keep_what_all_agree_on(&mut by_reader);
        }
        let mut faults: Vec<Fault> = by_reader.into_iter().flatten().collect();
        drop_repeats(&mut faults);
        faults
    }

    /// "the readers `openstack` and `openstack-csi`".
    fn phrase(&self) -> String {
        let names: Vec<String> = self
            .list
            .iter()
            .map(|one| format!("`{}`", one.name))
            .collect();
        if self.is_either || names.len() == 1 {
            return format!("the reader {}", names.join(" or "));
        }
        format!("the readers {}", names.join(" and "))
    }
}

/// Errors stay if every reader has one, and a warning if every reader has a fault at its key.
fn keep_what_all_agree_on(by_reader: &mut [Vec<Fault>]) {
    let all_refuse = by_reader.iter().all(|own| own.iter().any(Fault::is_error));
    let mut names: Vec<HashSet<Vec<String>>> = Vec::new();
    for faults in by_reader.iter() {
        names.push(faults.iter().map(Fault::names).collect());
    }
    for faults in by_reader {
        faults.retain(|fault| {
            if fault.is_error() {
                return all_refuse;
            }
            names.iter().all(|own| own.contains(&fault.names()))
        });
    }
}

/// Leaves one fault for each key: its first error, or else each warning that says something new.
fn drop_repeats(faults: &mut Vec<Fault>) {
    faults.sort_by_key(|fault| !fault.is_error());
    let mut refused = HashSet::new();
    let mut said = HashSet::new();
    faults.retain(|fault| {
        // A line with a syntax error may have no key.
        let offset = fault.keys.is_empty().then(|| fault.at.span.key().1);
        let place = (fault.names(), offset);
        if fault.is_error() {
            refused.insert(place)
        } else {
            !refused.contains(&place) && said.insert((place, fault.predicate.clone()))
        }
    });
}
