//! Systems other than Linux, which get only the empty environment.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

pub fn filter() -> Result<String, String> {
    Err("the sandbox needs Linux".to_owned())
}

pub fn spawn(_: &mut Command, _: &Path, _: &[PathBuf]) -> io::Result<Child> {
    Err(io::ErrorKind::Unsupported.into())
}
