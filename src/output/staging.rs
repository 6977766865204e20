//! The scratch folders of one run. A swap cannot cross file systems, so besides the one in the
//! root there is one beside the target of each symlink.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::site::Site;
use crate::base::scratch::Scratch;
use crate::diagnostic::Error;

pub struct Staging {
    root: PathBuf,
    /// Each path that was asked for, with the place of its scratch folder in `scratches`.
    places: BTreeMap<PathBuf, usize>,
    scratches: Vec<Scratch>,
}

/// The same for every path to one folder.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct FolderId {
    device: u64,
    inode: u64,
}

impl Staging {
    pub fn covers(&self, sites: &[Site]) -> bool {
        sites
            .iter()
            .filter_map(Site::linked_parent)
            .all(|parent| self.places.contains_key(parent))
    }

    /// Lets go of the locks in between, so what was read under them must be read again.
    pub fn widened(self, sites: &[Site]) -> Result<Self, Error> {
        drop(self.scratches);
        Self::lock(&self.root, sites)
    }

    /// Locks each folder once, and in the same order in every run, so that none waits for ever.
    pub fn lock(root: &Path, sites: &[Site]) -> Result<Self, Error> {
        let mut folders: BTreeMap<FolderId, Vec<&Path>> = BTreeMap::new();
        for path in sites.iter().filter_map(Site::linked_parent).chain([root]) {
            let found = fs::metadata(path).map_err(|cause| Error::writing(path, &cause))?;
            let id = FolderId {
                device: found.dev(),
                inode: found.ino(),
            };
            folders.entry(id).or_default().push(path);
        }
        let mut places = BTreeMap::new();
        let mut scratches = Vec::new();
        for paths in folders.into_values() {
            for &path in &paths {
                places.insert(path.to_owned(), scratches.len());
            }
            let scratch = Scratch::new(paths[0]);
            scratches.push(scratch.map_err(|cause| Error::writing(paths[0], &cause))?);
        }
        Ok(Self {
            root: root.to_owned(),
            places,
            scratches,
        })
    }

    pub fn in_root(&self) -> &Scratch {
        &self.scratches[self.places[&self.root]]
    }

    /// For a site that this [`covers`](Self::covers).
    pub fn beside(&self, site: &Site) -> &Scratch {
        &self.scratches[self.places[site.linked_parent().unwrap_or(&self.root)]]
    }
}
