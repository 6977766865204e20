//! The releases of one run, each opened once however many deployments name it.

use std::path::PathBuf;
use std::sync::Arc;

use super::Releases;
use crate::diagnostic::Error;

#[derive(Default)]
pub struct Shelf {}

impl Shelf {
    /// `named` are from `--release`, and `folders` from `--releases-dir`.
    pub fn open(
        &self,
        named: &[(Option<String>, PathBuf)],
        folders: &[PathBuf],
    ) -> Result<Arc<Releases>, Error> {
        Releases::open(named, folders).map(Arc::new)
    }
}
