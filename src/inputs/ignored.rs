//! The entries of an `ignore` list: a rule's name, or the warnings in a folder.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::Inputs;
use crate::base::files;

#[derive(Deserialize, Clone)]
#[serde(
    untagged,
    expecting = "the name of a rule, or a map with `path` and, if wanted, `rule`"
)]
pub enum IgnoreEntry {
    Rule(String),
    InPath(IgnoredPath),
}

/// The warnings in a file or a folder. With a rule, only those of that rule.
#[derive(Deserialize, Clone)]
#[serde(deny_unknown_fields)]
pub struct IgnoredPath {
    pub path: PathBuf,
    pub rule: Option<String>,
}

/// Paths are relative to `folder`.
pub fn add_entries(inputs: &mut Inputs, entries: &[IgnoreEntry], folder: &Path) {
    for entry in entries {
        match entry {
            IgnoreEntry::Rule(name) => inputs.ignored.push(name.clone()),
            IgnoreEntry::InPath(IgnoredPath { path, rule }) => {
                inputs.ignored_paths.push(IgnoredPath {
                    path: files::expand_home_in(folder, path),
                    rule: rule.clone(),
                })
            }
        }
    }
}

impl IgnoredPath {
    pub fn covers(&self, rule: &str, file: &Path) -> bool {
        if self.rule.as_ref().is_some_and(|own| own != rule) {
            return false;
        }
        match (self.path.canonicalize(), file.canonicalize()) {
            (Ok(path), Ok(file)) => file.starts_with(path),
            _ => false,
        }
    }
}
