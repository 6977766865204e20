//! One job's new folder: written aside in full, and then swapped into place.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use rustix::fs::{CWD, RenameFlags, renameat_with};
use rustix::io::Errno;
use walkdir::{DirEntry, WalkDir};

use super::{RenderedFile, create};

pub struct Staged {
    pub path: PathBuf,
    /// The job has a folder already.
    pub replaces: bool,
    is_empty: bool,
}

impl Staged {
    /// Writes at `path` what is to become `root/folder`. `recorded` are the destinations that an
    /// earlier run wrote there.
    pub fn write(
        root: &Path,
        folder: &str,
        files: &[RenderedFile],
        recorded: Option<&BTreeSet<String>>,
        path: PathBuf,
    ) -> io::Result<Self> {
        let replaces = exists_as_plain_folder(root, folder)?;
        write_files(&path, files)?;
        let mut has_foreign_files = false;
        if replaces {
            let mut ours = HashSet::new();
            ours.extend(files.iter().map(|(destination, _)| &**destination));
            ours.extend(recorded.into_iter().flatten().map(String::as_str));
            has_foreign_files = carry_over(&root.join(folder), &path, &ours)?;
        }
        Ok(Self {
            path,
            replaces,
            is_empty: files.is_empty() && !has_foreign_files,
        })
    }

    pub fn install(&self, root: &Path, folder: &str) -> io::Result<()> {
        let target = root.join(folder);
        if self.replaces {
            exchange(&self.path, &target)?;
        } else if !self.is_empty {
            for parent in parents(folder).map(|parent| root.join(parent)) {
                if !parent.exists() {
                    create::folder(&parent)?;
                }
            }
            fs::rename(&self.path, &target)?;
        }
        if self.is_empty {
            // Each goes only if nothing is left in it.
            _ = fs::remove_dir(target);
            for parent in parents(folder).rev() {
                _ = fs::remove_dir(root.join(parent));
            }
        }
        Ok(())
    }
}

/// `a` and `a/b`, for `a/b/c`.
fn parents(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[..at])
}

fn write_files(folder: &Path, files: &[RenderedFile]) -> io::Result<()> {
    create::folder(folder)?;
    let mut made = HashSet::new();
    for (destination, content) in files {
        for parent in parents(destination) {
            if made.insert(parent) {
                create::folder(&folder.join(parent))?;
            }
        }
        let mode = if destination.starts_with("bin/") {
            create::SCRIPT_MODE
        } else {
            create::FILE_MODE
        };
        create::file(&folder.join(&**destination), content, mode)?;
    }
    Ok(())
}

/// A symlink on the way could lead out of `root`, so it is refused.
fn exists_as_plain_folder(root: &Path, folder: &str) -> io::Result<bool> {
    let mut path = root.to_owned();
    for step in folder.split('/') {
        path.push(step);
        let found = match fs::symlink_metadata(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(false),
            found => found?,
        };
        if !found.is_dir() {
            let kind = if found.is_symlink() {
                "symlink"
            } else {
                "file"
            };
            let message = format!("{} is a {kind}, not a folder", path.display());
            return Err(io::Error::other(message));
        }
    }
    Ok(true)
}

/// Links what jobsmith did not write into the new folder, and says whether there was any.
fn carry_over(old: &Path, new: &Path, ours: &HashSet<&str>) -> io::Result<bool> {
    let our_folders: HashSet<&Path> = ours
        .iter()
        .flat_map(|destination| Path::new(destination).ancestors().skip(1))
        .collect();
    let mut carried = false;
    for entry in WalkDir::new(old).min_depth(1) {
        let entry = entry?;
        let relative = entry.path().strip_prefix(old).map_err(io::Error::other)?;
        let is_ours = if entry.file_type().is_dir() {
            our_folders.contains(relative)
        } else {
            relative.to_str().is_some_and(|path| ours.contains(path))
        };
        if !is_ours {
            keep(&entry, &new.join(relative)).map_err(|cause| cannot_keep(relative, &cause))?;
            carried = true;
        }
    }
    Ok(carried)
}

fn keep(entry: &DirEntry, target: &Path) -> io::Result<()> {
    if entry.file_type().is_dir() {
        create::folders(target)?;
        return fs::set_permissions(target, fs::metadata(entry.path())?.permissions());
    }
    if let Some(parent) = target.parent() {
        create::folders(parent)?;
    }
    fs::hard_link(entry.path(), target)
}

fn cannot_keep(path: &Path, cause: &io::Error) -> io::Error {
    let path = path.display();
    let message = format!("cannot keep {path}, which jobsmith did not write: {cause}");
    io::Error::new(cause.kind(), message)
}

fn exchange(new: &Path, old: &Path) -> io::Result<()> {
    match renameat_with(CWD, new, CWD, old, RenameFlags::EXCHANGE) {
        // This file system cannot exchange, so for a moment the job has no folder.
        Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP | Errno::XDEV) => {
            let aside = new.with_extension("old");
            fs::rename(old, &aside)?;
            fs::rename(new, old).inspect_err(|_| _ = fs::rename(&aside, old))
        }
        outcome => Ok(outcome?),
    }
}
