//! The files as they were at a git revision. What git does not track is as it is now.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::os::unix::fs::symlink;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use tempfile::TempDir;

use super::repository::{Blob, Earlier, Repository, TrackedFile};
use crate::diagnostic::Error;

/// As on Linux.
const MAX_SYMLINKS: usize = 40;

pub struct Tree {
    /// By absolute path, with no symlink in it.
    changes: BTreeMap<PathBuf, Earlier>,
    /// Holds the releases that differ, since those are read from the disk.
    exports: TempDir,
}

/// What was at a path.
pub enum Found<'a> {
    Nothing,
    Changed(&'a Blob),
    /// What the work tree has at this absolute path. If it is a folder, its files may differ.
    Current(PathBuf),
}

impl Tree {
    pub fn new(
        repository: &Repository,
        revision: &str,
        tracked: &[TrackedFile],
    ) -> Result<Self, Error> {
        let mut changes = BTreeMap::new();
        repository.add_changes(&repository.commit(revision)?, &mut changes)?;
        let exports =
            tempfile::tempdir().map_err(|cause| Error::writing(&std::env::temp_dir(), &cause))?;
        let mut tree = Self { changes, exports };
        // A symlink to something that has changed counts as changed, and so does its folder.
        while let Some((path, target)) = tracked.iter().find_map(|file| tree.link_to_a_change(file))
        {
            tree.changes.insert(path, Earlier::Symlink(target));
        }
        Ok(tree)
    }

    fn link_to_a_change(&self, file: &TrackedFile) -> Option<(PathBuf, PathBuf)> {
        if !file.is_symlink
            || self.changes.contains_key(&file.path)
            || self.is_unchanged(&file.path)
        {
            return None;
        }
        Some((file.path.clone(), file.path.read_link().ok()?))
    }

    pub fn is_unchanged(&self, path: &Path) -> bool {
        match self.find(path) {
            Ok(Found::Current(found)) => {
                self.changes_in(&found).next().is_none()
                    && !path.canonicalize().is_ok_and(|now| now != found)
            }
            _ => false,
        }
    }

    /// Follows symlinks as they were.
    pub fn find(&self, path: &Path) -> Result<Found<'_>, Error> {
        let mut rest = std::path::absolute(path).map_err(|cause| Error::reading(path, &cause))?;
        let mut current = PathBuf::new();
        let mut symlinks = 0;
        while let Some(component) = rest.components().next() {
            if component == Component::ParentDir {
                current.pop();
            } else if component != Component::CurDir {
                current.push(component);
            }
            rest = rest.components().skip(1).collect();
            let target = match self.changes.get(&current) {
                Some(Earlier::File(blob)) if rest.as_os_str().is_empty() => {
                    return Ok(Found::Changed(blob));
                }
                Some(Earlier::Unreadable(error)) => return Err(error.clone()),
                Some(Earlier::Symlink(target)) => Some(target.clone()),
                // A folder has become a file or a symlink.
                Some(Earlier::Absent) if self.changes_in(&current).next().is_some() => None,
                Some(_) => return Ok(Found::Nothing),
                // A pipe such as /dev/fd/63 is a symlink that leads to no path.
                None => current
                    .read_link()
                    .ok()
                    .filter(|_| !current.starts_with("/dev") && !current.starts_with("/proc")),
            };
            if let Some(target) = target {
                symlinks += 1;
                if symlinks > MAX_SYMLINKS {
                    return Ok(Found::Nothing);
                }
                current.pop();
                rest = target.join(rest);
            }
        }
        Ok(Found::Current(current))
    }

    fn changes_in<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a Path> {
        let later = self
            .changes
            .range::<Path, _>((Bound::Excluded(folder), Bound::Unbounded));
        later.map_while(move |(path, _)| path.strip_prefix(folder).ok())
    }

    /// A path at which a file or a folder can be read as it was. None if there was none.
    pub fn on_disk(&self, path: &Path) -> Result<Option<PathBuf>, Error> {
        if self.is_unchanged(path) {
            return Ok(Some(path.to_owned()));
        }
        // A release folder is named for its real folder.
        let real = match self.find(path)? {
            Found::Current(real) => real,
            _ => path.to_owned(),
        };
        let parent = tempfile::tempdir_in(&self.exports)
            .map_err(|cause| Error::writing(self.exports.path(), &cause))?;
        let destination = parent.keep().join(real.file_name().unwrap_or_default());
        self.export(path, &destination, &[])?;
        Ok(destination.exists().then_some(destination))
    }

    /// Writes what differs, and links to the rest. `parents` are the folders being exported.
    fn export(&self, path: &Path, destination: &Path, parents: &[&Path]) -> Result<(), Error> {
        let cannot_write = |cause: io::Error| Error::writing(destination, &cause);
        let folder = match self.find(path)? {
            Found::Nothing => return Ok(()),
            Found::Changed(blob) => {
                return fs::write(destination, blob.content()?).map_err(cannot_write);
            }
            Found::Current(real) if self.changes_in(&real).next().is_none() => {
                return symlink(real, destination).map_err(cannot_write);
            }
            Found::Current(real) if parents.contains(&real.as_path()) => return Ok(()),
            Found::Current(real) => real,
        };
        let mut names = BTreeSet::new();
        for changed in self.changes_in(&folder) {
            names.extend(changed.iter().next().map(ToOwned::to_owned));
        }
        for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
            names.insert(entry.file_name());
        }
        fs::create_dir(destination).map_err(cannot_write)?;
        let parents = [parents, &[&folder]].concat();
        for name in names {
            self.export(&folder.join(&name), &destination.join(&name), &parents)?;
        }
        // This succeeds only for an empty folder, which git does not keep.
        _ = fs::remove_dir(destination);
        Ok(())
    }
}
