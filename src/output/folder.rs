//! Replaces job folders so that a reader sees a job's old files or its new ones, never a mix.
//!
//! Every job is first written in full to a scratch folder. Only then is each swapped into place.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs::{self, DirBuilder, OpenOptions, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustix::fs::{CWD, RenameFlags, renameat_with};
use rustix::io::Errno;
use walkdir::WalkDir;

use super::ledger::Ledger;
use crate::base::scratch::Scratch;
use crate::diagnostic::Error;

pub const FILE_MODE: u32 = 0o640;
const FOLDER_MODE: u32 = 0o750;
const SCRIPT_MODE: u32 = 0o750;

type Files<'a> = &'a [(Arc<str>, Arc<[u8]>)];

/// `jobs` are by their folder below `root`. A recorded folder that `is_selected` and not among them is stale.
pub fn replace_jobs(
    root: &Path,
    mut jobs: BTreeMap<String, Files<'_>>,
    is_selected: &dyn Fn(&str) -> bool,
) -> Result<(), Error> {
    let failed = |cause: io::Error| Error::writing(root, &cause);
    DirBuilder::new()
        .recursive(true)
        .mode(FOLDER_MODE)
        .create(root)
        .map_err(failed)?;
    let scratch = Scratch::new(root).map_err(failed)?;
    let before = Ledger::read(root).map_err(failed)?;
    for stale in before.jobs.keys().filter(|folder| is_selected(folder)) {
        jobs.entry(stale.clone()).or_insert(&[]);
    }

    let jobs: Vec<(String, Files<'_>)> = jobs.into_iter().collect();
    let stage_one = |(number, (folder, files)): (usize, &(String, Files<'_>))| {
        let staged = scratch.path().join(number.to_string());
        stage(root, folder, files, before.jobs.get(folder), &staged)
            .map_err(|cause| Error::writing(&root.join(folder), &cause))
    };
    let staged: Vec<Result<Staged, Error>> = jobs.par_iter().enumerate().map(stage_one).collect();
    let staged: Vec<Staged> = staged.into_iter().collect::<Result<_, _>>()?;

    // While folders are swapped the record lists both old and new files, so a kill leaves none unaccounted for.
    let (mut during, mut after) = (before.clone(), before.clone());
    for (folder, files) in &jobs {
        let destinations: BTreeSet<String> = files
            .iter()
            .map(|(destination, _)| destination.to_string())
            .collect();
        during
            .jobs
            .entry(folder.clone())
            .or_default()
            .extend(destinations.iter().cloned());
        after.jobs.insert(folder.clone(), destinations);
    }
    after
        .jobs
        .retain(|_, destinations| !destinations.is_empty());
    if during != before {
        during.write(root, &scratch).map_err(failed)?;
    }
    for ((folder, _), staged) in jobs.iter().zip(&staged) {
        staged
            .install(root, folder)
            .map_err(|cause| Error::writing(&root.join(folder), &cause))?;
    }
    if after != during {
        after.write(root, &scratch).map_err(failed)?;
    }
    // What the scratch folder now holds are the old files.
    staged
        .par_iter()
        .filter(|staged| staged.replaces)
        .for_each(|staged| _ = fs::remove_dir_all(&staged.path));
    Ok(())
}

struct Staged {
    path: PathBuf,
    /// The job has a folder already.
    replaces: bool,
    is_empty: bool,
}

fn stage(
    root: &Path,
    folder: &str,
    files: Files<'_>,
    recorded: Option<&BTreeSet<String>>,
    path: &Path,
) -> io::Result<Staged> {
    let replaces = exists_as_plain_folder(root, folder)?;
    create_folder(path)?;
    let mut made: HashSet<&str> = HashSet::new();
    for (destination, content) in files {
        for parent in destination
            .match_indices('/')
            .map(|(at, _)| &destination[..at])
            .filter(|parent| made.insert(parent))
        {
            create_folder(&path.join(parent))?;
        }
        create_file(
            &path.join(&**destination),
            content,
            if destination.starts_with("bin/") {
                SCRIPT_MODE
            } else {
                FILE_MODE
            },
        )?;
    }
    let mut is_empty = files.is_empty();
    if replaces {
        let ours: HashSet<&str> = recorded
            .into_iter()
            .flatten()
            .map(String::as_str)
            .chain(files.iter().map(|(destination, _)| &**destination))
            .collect();
        is_empty &= !carry_over(&root.join(folder), path, &ours)?;
    }
    Ok(Staged {
        path: path.to_owned(),
        replaces,
        is_empty,
    })
}

/// A symlink on the way could lead out of `root`, so it is refused.
fn exists_as_plain_folder(root: &Path, folder: &str) -> io::Result<bool> {
    let mut path = root.to_owned();
    for step in folder.split('/') {
        path.push(step);
        match fs::symlink_metadata(&path) {
            Ok(found) if found.is_dir() => {}
            Ok(found) => {
                return Err(io::Error::other(format!(
                    "{} is a {}, not a folder",
                    path.display(),
                    if found.is_symlink() {
                        "symlink"
                    } else {
                        "file"
                    }
                )));
            }
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(false),
            Err(cause) => return Err(cause),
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
        let is_folder = entry.file_type().is_dir();
        if if is_folder {
            our_folders.contains(relative)
        } else {
            relative.to_str().is_some_and(|path| ours.contains(path))
        } {
            continue;
        }
        let target = new.join(relative);
        let in_the_way = |cause: io::Error| {
            io::Error::new(
                cause.kind(),
                format!(
                    "cannot keep {}, which jobsmith did not write: {cause}",
                    relative.display()
                ),
            )
        };
        DirBuilder::new()
            .recursive(true)
            .mode(FOLDER_MODE)
            .create(if is_folder {
                &target
            } else {
                target.parent().unwrap_or(new)
            })
            .map_err(in_the_way)?;
        if is_folder {
            fs::set_permissions(&target, fs::metadata(entry.path())?.permissions())
        } else {
            fs::hard_link(entry.path(), &target)
        }
        .map_err(in_the_way)?;
        carried = true;
    }
    Ok(carried)
}

impl Staged {
    fn install(&self, root: &Path, folder: &str) -> io::Result<()> {
        let target = root.join(folder);
        let parents = || {
            folder
                .match_indices('/')
                .map(|(at, _)| root.join(&folder[..at]))
        };
        if !self.replaces && !self.is_empty {
            parents()
                .filter(|parent| !parent.exists())
                .try_for_each(|parent| create_folder(&parent))?;
            return fs::rename(&self.path, &target);
        }
        if self.replaces {
            exchange(&self.path, &target)?;
        }
        if self.is_empty {
            // Each goes only if nothing is left in it.
            parents()
                .chain([target])
                .collect::<Vec<_>>()
                .iter()
                .rev()
                .for_each(|path| _ = fs::remove_dir(path));
        }
        Ok(())
    }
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

/// Modes are set outright, so that the umask has no say.
fn create_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().mode(FOLDER_MODE).create(path)?;
    fs::set_permissions(path, Permissions::from_mode(FOLDER_MODE))
}

pub fn create_file(path: &Path, content: &[u8], mode: u32) -> io::Result<()> {
    let mut file = OpenOptions::new()
        .write(true)
        .create_new(true)
        .mode(mode)
        .open(path)?;
    file.set_permissions(Permissions::from_mode(mode))?;
    file.write_all(content)
}
