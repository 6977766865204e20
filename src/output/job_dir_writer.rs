//! Writes a job's new folder. Each file or folder gets the owner and group of the one that it
//! replaces, or else those of its parent.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::create;
use super::job_dir::JobDir;
use super::layout::Layout;
use crate::base::access::{Access, OnLostAccess};

pub struct JobDirWriter<'a> {
    old: Option<&'a Path>,
    new: &'a Path,
    layout: Layout,
    on_lost_access: OnLostAccess,
    /// The folders made so far, by their path in the job, with the access that they get at the end.
    folders: BTreeMap<PathBuf, Access>,
}

impl<'a> JobDirWriter<'a> {
    pub fn begin(job_dir: &'a JobDir, new: &'a Path, layout: Layout) -> io::Result<Self> {
        let old = job_dir.old_folder();
        let (access, on_lost_access) = match old {
            Some(old) => (Access::of(&fs::metadata(old)?), layout.on_lost_access()),
            // A new job has no readers yet who could lose access.
            None => (
                layout.access_in(folder_above(job_dir))?,
                OnLostAccess::Accept,
            ),
        };
        create::folder(new)?;
        Ok(Self {
            old,
            new,
            layout,
            on_lost_access,
            folders: BTreeMap::from([(PathBuf::new(), access)]),
        })
    }

    pub fn write(&mut self, destination: &Path, content: &[u8]) -> io::Result<()> {
        let mut access = self.make_folders_above(destination)?;
        for folder in destination.ancestors().skip(1) {
            if let Some(access) = self.folders.get_mut(folder) {
                access.mode = create::folder_mode(access.mode);
            }
        }
        if let Some(old) = self.old_entry(destination).filter(Metadata::is_file) {
            access = Access::of(&old);
        }
        access.mode = if destination.parent().is_some_and(|up| up.starts_with("bin")) {
            create::SCRIPT_MODE
        } else {
            create::FILE_MODE
        };
        create::file(
            &self.new.join(destination),
            content,
            access,
            self.on_lost_access,
        )
        .and_then(|file| self.layout.flush(&file))
        .map_err(|cause| with_path(destination, cause))
    }

    /// Hard-links the files that jobsmith did not write into the new folder. False if none exist.
    pub fn carry_over(&mut self, old: &Path, ours: &HashSet<&str>) -> io::Result<bool> {
        let our_folders: HashSet<&Path> = ours
            .iter()
            .flat_map(|destination| Path::new(destination).ancestors().skip(1))
            .collect();
        let mut carried = false;
        for entry in WalkDir::new(old) {
            let entry = entry?;
            let relative = entry.path().strip_prefix(old).map_err(io::Error::other)?;
            let is_ours = if entry.file_type().is_dir() {
                if self.on_lost_access == OnLostAccess::Refuse {
                    check_removable(entry.path()).map_err(|cause| with_path(relative, cause))?;
                }
                entry.depth() == 0 || our_folders.contains(relative)
            } else {
                relative.to_str().is_some_and(|path| ours.contains(path))
            };
            if !is_ours {
                self.keep(&entry, relative)
                    .map_err(|cause| cannot_keep(relative, &cause))?;
                carried = true;
            }
        }
        Ok(carried)
    }

    /// Sets each folder's access, last and innermost first, since that access may forbid writing.
    pub fn finish(self) -> io::Result<()> {
        for (folder, access) in self.folders.iter().rev() {
            let path = self.new.join(folder);
            File::open(&path)
                .and_then(|made| access.apply_to(&made, self.on_lost_access))
                .and_then(|()| self.layout.flush_folder(&path))
                .map_err(|cause| with_path(folder, cause))?;
        }
        Ok(())
    }

    fn keep(&mut self, entry: &DirEntry, relative: &Path) -> io::Result<()> {
        let above = self.make_folders_above(relative)?;
        if entry.file_type().is_dir() {
            return self.make_folder(relative, above).map(drop);
        }
        // A second name for the same file, so its owner, group and mode cannot differ.
        fs::hard_link(entry.path(), self.new.join(relative))
    }

    /// Returns the access of the innermost folder.
    fn make_folders_above(&mut self, path: &Path) -> io::Result<Access> {
        let mut access = self.folders[Path::new("")];
        let mut folder = PathBuf::new();
        for step in path.parent().into_iter().flatten() {
            folder.push(step);
            access = self.make_folder(&folder, access)?;
        }
        Ok(access)
    }

    fn make_folder(&mut self, folder: &Path, above: Access) -> io::Result<Access> {
        if let Some(&access) = self.folders.get(folder) {
            return Ok(access);
        }
        let access = match self.old_entry(folder) {
            Some(old) if old.is_dir() => Access::of(&old),
            _ => above,
        };
        create::folder(&self.new.join(folder))?;
        self.folders.insert(folder.to_owned(), access);
        Ok(access)
    }

    /// Errors are dropped here, since `carry_over` reports them when it walks the old folder.
    fn old_entry(&self, path: &Path) -> Option<Metadata> {
        fs::symlink_metadata(self.old?.join(path)).ok()
    }
}

/// The nearest folder above the job's folder that exists.
fn folder_above(job_dir: &JobDir) -> &Path {
    let mut above = job_dir.path_in_root.ancestors().skip(1);
    above.find(|up| up.exists()).unwrap_or(Path::new("."))
}

/// Old files that cannot be removed after the swap would stay in the scratch folder for good.
fn check_removable(folder: &Path) -> io::Result<()> {
    let owner = fs::metadata(folder)?.uid();
    if owner == rustix::process::geteuid().as_raw()
        || rustix::fs::access(folder, rustix::fs::Access::WRITE_OK).is_ok()
        || fs::read_dir(folder)?.next().is_none()
    {
        return Ok(());
    }
    let message = format!("it is user {owner}'s and not writable; run as root or as that user");
    Err(io::Error::new(io::ErrorKind::PermissionDenied, message))
}

/// Prefixes an error with `path`, which is relative to the job's folder.
fn with_path(path: &Path, cause: io::Error) -> io::Error {
    if path.as_os_str().is_empty() {
        return cause;
    }
    io::Error::new(cause.kind(), format!("{}: {cause}", path.display()))
}

fn cannot_keep(path: &Path, cause: &io::Error) -> io::Error {
    let path = path.display();
    let message = format!("cannot keep {path}, which jobsmith did not write: {cause}");
    io::Error::new(cause.kind(), message)
}
