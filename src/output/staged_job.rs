//! One job's new folder, which is written in full to a scratch folder and then swapped into place.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use rustix::fs::{CWD, RenameFlags, renameat_with};
use rustix::io::Errno;

use super::job_dir::{Existing, JobDir};
use super::job_dir_writer::JobDirWriter;
use super::layout::Layout;
use super::{RenderedFile, create};
use crate::base::files::folder_of;

pub struct StagedJob<'a> {
    pub job_dir: &'a JobDir,
    pub path: PathBuf,
    is_empty: bool,
}

impl<'a> StagedJob<'a> {
    /// Writes at `path` what is to take the place of the job's folder. `recorded` are the
    /// destinations that an earlier run wrote there.
    pub fn write(
        job_dir: &'a JobDir,
        files: &[RenderedFile],
        recorded: Option<&BTreeSet<String>>,
        path: PathBuf,
        layout: Layout,
    ) -> io::Result<Self> {
        let mut writer = JobDirWriter::begin(job_dir, &path, layout)?;
        for (destination, content) in files {
            writer.write(Path::new(&**destination), content)?;
        }
        let mut has_foreign_files = false;
        if let Some(old) = job_dir.old_folder() {
            let mut ours = HashSet::new();
            ours.extend(files.iter().map(|(destination, _)| &**destination));
            ours.extend(recorded.into_iter().flatten().map(String::as_str));
            has_foreign_files = writer.carry_over(old, &ours)?;
        }
        writer.finish()?;
        Ok(Self {
            job_dir,
            path,
            is_empty: files.is_empty() && !has_foreign_files,
        })
    }

    pub fn install(&self, root: &Path, folder: &str, layout: Layout) -> io::Result<()> {
        match &self.job_dir.found {
            // The folder stays even if it is empty, or the symlink would lead nowhere.
            Existing::Symlink(target) => {
                exchange(&self.path, target)?;
                return layout.flush_folder(folder_of(target));
            }
            Existing::DanglingSymlink => return Ok(()),
            Existing::Folder => exchange(&self.path, &self.job_dir.path_in_root)?,
            Existing::Nothing if self.is_empty => {}
            Existing::Nothing => {
                for parent in parents(folder).map(|parent| root.join(parent)) {
                    if !parent.exists() {
                        create::inheriting_folder(&parent)?;
                    }
                }
                fs::rename(&self.path, &self.job_dir.path_in_root)?;
            }
        }
        if self.is_empty {
            // `remove_dir` fails on a folder that is not empty, which is then meant to stay.
            _ = fs::remove_dir(&self.job_dir.path_in_root);
            for parent in parents(folder).rev() {
                _ = fs::remove_dir(root.join(parent));
            }
        }
        layout.flush_folder(root)
    }
}

/// `a` and `a/b`, for `a/b/c`.
fn parents(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[..at])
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
