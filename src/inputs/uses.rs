//! Which shared variables and releases at least one deployment uses.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::base::source::Span;

#[derive(Default)]
pub struct InputUses {
    /// Each name, with the file or flag that gives it.
    variables: HashSet<(String, PathBuf)>,
    releases: HashSet<PathBuf>,
}

impl InputUses {
    pub fn add_variable(&mut self, name: &str, given_at: &Span) {
        self.variables.insert(variable_id(name, given_at));
    }

    pub fn add_release(&mut self, path: &Path) {
        self.releases.insert(canonical(path));
    }

    /// `given_at` is the place of the variable's name.
    pub fn has_variable(&self, name: &str, given_at: &Span) -> bool {
        self.variables.contains(&variable_id(name, given_at))
    }

    pub fn has_release(&self, path: &Path) -> bool {
        self.releases.contains(&canonical(path))
    }
}

fn variable_id(name: &str, given_at: &Span) -> (String, PathBuf) {
    let file = Path::new(given_at.file().unwrap_or_default());
    (name.to_owned(), canonical(file))
}

/// Two deployments may spell one path differently. A flag's name is no path, and stays as it is.
fn canonical(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
