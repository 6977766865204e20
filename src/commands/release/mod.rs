//! `jobsmith release`: the commands that work on a release, with no manifest.

pub mod export;
pub mod lint;

use std::path::Path;

use crate::bosh::release::{Release, Shelf};
use crate::diagnostic::Error;

/// A folder or a tarball.
fn open(path: &Path) -> Result<Release, Error> {
    let releases = Shelf::default().open(&[(None, path.to_owned())], &[])?;
    Ok(releases.named[0].clone())
}
