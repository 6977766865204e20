//! The Ruby processes of one run.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub struct Rubies {
    pub(super) program: PathBuf,
    pub(super) version: OnceLock<String>,
}

impl Rubies {
    /// Starts nothing yet.
    pub fn new(program: &Path) -> Self {
        Self {
            program: program.to_owned(),
            version: OnceLock::new(),
        }
    }

    /// Set once Ruby has run.
    pub fn version(&self) -> Option<&str> {
        self.version.get().map(String::as_str)
    }
}
