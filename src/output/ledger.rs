//! The record of what jobsmith wrote in a folder, which is all that it may ever delete there.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::create;
use super::layout::Layout;
use crate::base::access::{Access, LockOut};
use crate::base::scratch::Scratch;
use crate::bosh::release::is_inside;

pub const FILE_NAME: &str = ".jobsmith";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize, Clone, PartialEq)]
pub struct Ledger {
    version: u32,
    /// Each job's folder with its destinations.
    pub jobs: BTreeMap<String, BTreeSet<String>>,
}

impl Ledger {
    pub fn read(root: &Path) -> io::Result<Self> {
        let bytes = match fs::read(root.join(FILE_NAME)) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                return Ok(Self {
                    version: VERSION,
                    jobs: BTreeMap::new(),
                });
            }
            bytes => bytes?,
        };
        if let Ok(ledger) = serde_json::from_slice::<Self>(&bytes)
            && ledger.version == VERSION
            && ledger.jobs.keys().all(|folder| is_inside(folder))
        {
            return Ok(ledger);
        }
        Err(io::Error::other(format!(
            "its {FILE_NAME} is not a record that this jobsmith wrote; delete that file"
        )))
    }

    pub fn write(&self, root: &Path, scratch: &Scratch, layout: Layout) -> io::Result<()> {
        let path = root.join(FILE_NAME);
        let staged = scratch.path().join(FILE_NAME);
        let content = serde_json::to_vec(self)?;
        let (access, lock_out) = match fs::symlink_metadata(&path) {
            Ok(old) if old.is_file() => (Access::of(&old), layout.lock_out()),
            _ => {
                let mut inherited = layout.access_in(root)?;
                inherited.mode = create::FILE_MODE;
                (inherited, LockOut::Accept)
            }
        };
        let file = create::file(&staged, &content, access, lock_out)?;
        layout.flush(&file)?;
        fs::rename(staged, path)?;
        layout.flush_folder(root)
    }
}
