//! The `.jobsmith` file, which lists what jobsmith wrote in a folder. It deletes nothing else.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::create;
use super::layout::Layout;
use crate::base::access::{Access, OnLostAccess};
use crate::base::scratch::ScratchDir;
use crate::bosh::release::is_inside;

pub const FILE_NAME: &str = ".jobsmith";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize, Clone, PartialEq)]
pub struct OutputRecord {
    version: u32,
    /// Each job's folder with its destinations.
    pub jobs: BTreeMap<String, BTreeSet<String>>,
}

impl OutputRecord {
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
        if let Ok(record) = serde_json::from_slice::<Self>(&bytes)
            && record.version == VERSION
            && record.jobs.keys().all(|folder| is_inside(folder))
        {
            return Ok(record);
        }
        Err(io::Error::other(format!(
            "its {FILE_NAME} is not a record that this jobsmith wrote; delete that file"
        )))
    }

    pub fn write(&self, root: &Path, scratch: &ScratchDir, layout: Layout) -> io::Result<()> {
        let path = root.join(FILE_NAME);
        let staged = scratch.path().join(FILE_NAME);
        let content = serde_json::to_vec(self)?;
        let (access, on_lost_access) = match fs::symlink_metadata(&path) {
            Ok(old) if old.is_file() => (Access::of(&old), layout.on_lost_access()),
            _ => {
                let mut inherited = layout.access_in(root)?;
                inherited.mode = create::FILE_MODE;
                (inherited, OnLostAccess::Accept)
            }
        };
        let file = create::file(&staged, &content, access, on_lost_access)?;
        layout.flush(&file)?;
        fs::rename(staged, path)?;
        layout.flush_folder(root)
    }
}
