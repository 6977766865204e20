//! The record of what jobsmith wrote in a folder, which is all that it may ever delete there.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fs, io};

use serde::{Deserialize, Serialize};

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
        let is_sound = |ledger: &Self| {
            ledger.version == VERSION && ledger.jobs.keys().all(|folder| is_inside(folder))
        };
        serde_json::from_slice(&bytes)
            .ok()
            .filter(is_sound)
            .ok_or_else(|| {
                io::Error::other(format!(
                    "its {FILE_NAME} is not a record that this jobsmith wrote; delete that file"
                ))
            })
    }

    pub fn write(&self, root: &Path, scratch: &Scratch) -> io::Result<()> {
        let staged = scratch.path().join(FILE_NAME);
        super::folder::create_file(
            &staged,
            &serde_json::to_vec(self)?,
            super::folder::FILE_MODE,
        )?;
        fs::rename(staged, root.join(FILE_NAME))
    }
}
