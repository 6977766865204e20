//! Where a job's folder really is. On a VM, `jobs/JOB` is a symlink to `data/jobs/JOB/HASH`.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::layout::Layout;
use crate::base::files::folder_of;

pub struct JobDir {
    /// The job's path in the root, with no symlink resolved.
    pub path_in_root: PathBuf,
    pub found: Existing,
}

pub enum Existing {
    Nothing,
    Folder,
    /// Holds the folder at the end of the chain of links.
    Symlink(PathBuf),
    DanglingSymlink,
}

impl JobDir {
    /// Refuses to put files behind a dangling symlink: nobody can say who should own its target,
    /// or whether that disk is mounted. A stale job has no files, and so nothing to remove there.
    pub fn find(root: &Path, folder: &str, layout: Layout, has_files: bool) -> io::Result<Self> {
        let path_in_root = root.join(folder);
        let found = inspect(root, folder, layout)?;
        if matches!(found, Existing::DanglingSymlink) && has_files {
            return Err(io::Error::other(format!(
                "it is a symlink to {}, which does not exist; make that folder, or remove the link",
                fs::read_link(&path_in_root)?.display()
            )));
        }
        Ok(Self {
            path_in_root,
            found,
        })
    }

    pub fn old_folder(&self) -> Option<&Path> {
        match &self.found {
            Existing::Folder => Some(&self.path_in_root),
            Existing::Symlink(target) => Some(target),
            Existing::Nothing | Existing::DanglingSymlink => None,
        }
    }

    /// The folder that holds the symlink's target.
    pub fn linked_parent(&self) -> Option<&Path> {
        match &self.found {
            Existing::Symlink(target) => Some(folder_of(target)),
            _ => None,
        }
    }
}

fn inspect(root: &Path, folder: &str, layout: Layout) -> io::Result<Existing> {
    let mut path = root.to_owned();
    for step in folder.split('/') {
        path.push(step);
        let found = match fs::symlink_metadata(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Existing::Nothing),
            found => found?,
        };
        if found.is_symlink() {
            return match layout {
                Layout::JobsDir => follow(&path),
                // The link could lead out of `root`.
                Layout::Out => Err(not_a_folder(&path, "symlink")),
            };
        }
        if !found.is_dir() {
            return Err(not_a_folder(&path, "file"));
        }
    }
    Ok(Existing::Folder)
}

fn follow(link: &Path) -> io::Result<Existing> {
    let target = match fs::canonicalize(link) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
            return Ok(Existing::DanglingSymlink);
        }
        target => target?,
    };
    if !target.is_dir() {
        return Err(not_a_folder(&target, "file"));
    }
    if fs::canonicalize(folder_of(link))?.starts_with(&target) {
        return Err(io::Error::other(format!(
            "it is a symlink to {}, which holds all the jobs",
            target.display()
        )));
    }
    Ok(Existing::Symlink(target))
}

fn not_a_folder(path: &Path, kind: &str) -> io::Error {
    io::Error::other(format!("{} is a {kind}, not a folder", path.display()))
}

/// Refuses two jobs whose real folders are equal or nested, since one swap would undo the other.
pub fn check_no_overlap<'a>(
    root: &Path,
    jobs: impl IntoIterator<Item = &'a String>,
) -> io::Result<()> {
    let mut real_paths = Vec::new();
    for job in jobs {
        if let Ok(real_path) = fs::canonicalize(root.join(job)) {
            real_paths.push((real_path, job));
        }
    }
    // A path inside a folder sorts right after the folder, so comparing neighbours is enough.
    real_paths.sort();
    for ((outer, first), (inner, second)) in real_paths.iter().zip(real_paths.iter().skip(1)) {
        if inner.starts_with(outer) {
            return Err(io::Error::other(format!(
                "jobs `{first}` and `{second}` both lead into {}; each needs a folder of its own",
                outer.display()
            )));
        }
    }
    Ok(())
}
