//! The scratch folders of one run. A swap cannot cross file systems, so besides the one in the
//! root there is one beside the target of each symlink.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::job_dir::JobDir;
use crate::base::scratch::ScratchDir;
use crate::diagnostic::Error;

pub struct ScratchDirs {
    root: PathBuf,
    /// For each locked folder, the index of its scratch folder in `scratches`.
    indexes: BTreeMap<PathBuf, usize>,
    scratches: Vec<ScratchDir>,
}

/// Identifies a folder, whatever path leads to it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct FolderId {
    device: u64,
    inode: u64,
}

impl ScratchDirs {
    pub fn covers(&self, job_dirs: &[JobDir]) -> bool {
        job_dirs
            .iter()
            .filter_map(JobDir::linked_parent)
            .all(|parent| self.indexes.contains_key(parent))
    }

    /// Releases the locks and takes them anew, so whatever was read under them must be read again.
    pub fn relocked_for(self, job_dirs: &[JobDir]) -> Result<Self, Error> {
        drop(self.scratches);
        Self::lock(&self.root, job_dirs)
    }

    /// Locks each folder once, and in the same order in every run, so that runs cannot deadlock.
    pub fn lock(root: &Path, job_dirs: &[JobDir]) -> Result<Self, Error> {
        let mut folders: BTreeMap<FolderId, Vec<&Path>> = BTreeMap::new();
        for path in job_dirs
            .iter()
            .filter_map(JobDir::linked_parent)
            .chain([root])
        {
            let found = fs::metadata(path).map_err(|cause| Error::writing(path, &cause))?;
            let id = FolderId {
                device: found.dev(),
                inode: found.ino(),
            };
            folders.entry(id).or_default().push(path);
        }
        let mut indexes = BTreeMap::new();
        let mut scratches = Vec::new();
        for paths in folders.into_values() {
            for &path in &paths {
                indexes.insert(path.to_owned(), scratches.len());
            }
            let scratch = ScratchDir::new(paths[0]);
            scratches.push(scratch.map_err(|cause| Error::writing(paths[0], &cause))?);
        }
        Ok(Self {
            root: root.to_owned(),
            indexes,
            scratches,
        })
    }

    pub fn in_root(&self) -> &ScratchDir {
        &self.scratches[self.indexes[&self.root]]
    }

    /// The scratch folder on the job's file system. [`covers`](Self::covers) must hold for the job.
    pub fn beside(&self, job_dir: &JobDir) -> &ScratchDir {
        &self.scratches[self.indexes[job_dir.linked_parent().unwrap_or(&self.root)]]
    }
}
