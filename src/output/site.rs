//! Where a job's folder really is. On a VM, `jobs/JOB` is a symlink to `data/jobs/JOB/HASH`.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::layout::Layout;
use crate::base::files::folder_of;

pub struct Site {
    /// The job's path below the root.
    pub named: PathBuf,
    pub found: Found,
}

pub enum Found {
    Nothing,
    Folder,
    /// With the folder at the end of all links.
    Symlink(PathBuf),
    DanglingSymlink,
}

impl Site {
    /// Refuses to put files behind a dangling symlink: nobody can say who should own its target,
    /// or whether that disk is mounted. A stale job has no files, and so nothing to remove there.
    pub fn find(root: &Path, folder: &str, layout: Layout, has_files: bool) -> io::Result<Self> {
        let named = root.join(folder);
        let found = look(root, folder, layout)?;
        if matches!(found, Found::DanglingSymlink) && has_files {
            return Err(io::Error::other(format!(
                "it is a symlink to {}, which does not exist; make that folder, or remove the link",
                fs::read_link(&named)?.display()
            )));
        }
        Ok(Self { named, found })
    }

    pub fn old_folder(&self) -> Option<&Path> {
        match &self.found {
            Found::Folder => Some(&self.named),
            Found::Symlink(target) => Some(target),
            Found::Nothing | Found::DanglingSymlink => None,
        }
    }

    /// The folder that holds the symlink's target.
    pub fn linked_parent(&self) -> Option<&Path> {
        match &self.found {
            Found::Symlink(target) => Some(folder_of(target)),
            _ => None,
        }
    }
}

fn look(root: &Path, folder: &str, layout: Layout) -> io::Result<Found> {
    let mut path = root.to_owned();
    for step in folder.split('/') {
        path.push(step);
        let found = match fs::symlink_metadata(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Found::Nothing),
            found => found?,
        };
        if found.is_symlink() {
            return match layout {
                Layout::JobsDir => follow(&path),
                // It could lead out of `root`.
                Layout::Out => Err(no_folder(&path, "symlink")),
            };
        }
        if !found.is_dir() {
            return Err(no_folder(&path, "file"));
        }
    }
    Ok(Found::Folder)
}

fn follow(link: &Path) -> io::Result<Found> {
    let target = match fs::canonicalize(link) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Found::DanglingSymlink),
        target => target?,
    };
    if !target.is_dir() {
        return Err(no_folder(&target, "file"));
    }
    if fs::canonicalize(folder_of(link))?.starts_with(&target) {
        return Err(io::Error::other(format!(
            "it is a symlink to {}, which holds all the jobs",
            target.display()
        )));
    }
    Ok(Found::Symlink(target))
}

fn no_folder(path: &Path, kind: &str) -> io::Error {
    io::Error::other(format!("{} is a {kind}, not a folder", path.display()))
}

/// Refuses jobs of which one's swap would undo the other's.
pub fn check_apart<'a>(root: &Path, jobs: impl IntoIterator<Item = &'a String>) -> io::Result<()> {
    let mut places = Vec::new();
    for job in jobs {
        if let Ok(place) = fs::canonicalize(root.join(job)) {
            places.push((place, job));
        }
    }
    // What lies in a folder sorts right after it.
    places.sort();
    for ((outer, first), (inner, second)) in places.iter().zip(places.iter().skip(1)) {
        if inner.starts_with(outer) {
            return Err(io::Error::other(format!(
                "jobs `{first}` and `{second}` both lead into {}; each needs a folder of its own",
                outer.display()
            )));
        }
    }
    Ok(())
}
