//! One job's new folder: written aside in full, and then swapped into place.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use rustix::fs::{CWD, RenameFlags, renameat_with};
use rustix::io::Errno;

use super::draft::Draft;
use super::layout::Layout;
use super::site::{Found, Site};
use super::{RenderedFile, create};
use crate::base::files::folder_of;

pub struct Staged<'a> {
    pub site: &'a Site,
    pub path: PathBuf,
    is_empty: bool,
}

impl<'a> Staged<'a> {
    /// Writes at `path` what is to take the place of the job's folder. `recorded` are the
    /// destinations that an earlier run wrote there.
    pub fn write(
        site: &'a Site,
        files: &[RenderedFile],
        recorded: Option<&BTreeSet<String>>,
        path: PathBuf,
        layout: Layout,
    ) -> io::Result<Self> {
        let mut draft = Draft::begin(site, &path, layout)?;
        for (destination, content) in files {
            draft.write(Path::new(&**destination), content)?;
        }
        let mut has_foreign_files = false;
        if let Some(old) = site.old_folder() {
            let mut ours = HashSet::new();
            ours.extend(files.iter().map(|(destination, _)| &**destination));
            ours.extend(recorded.into_iter().flatten().map(String::as_str));
            has_foreign_files = draft.carry_over(old, &ours)?;
        }
        draft.finish()?;
        Ok(Self {
            site,
            path,
            is_empty: files.is_empty() && !has_foreign_files,
        })
    }

    pub fn install(&self, root: &Path, folder: &str, layout: Layout) -> io::Result<()> {
        match &self.site.found {
            // The folder stays even if it is empty, or the symlink would lead nowhere.
            Found::Symlink(target) => {
                exchange(&self.path, target)?;
                return layout.flush_folder(folder_of(target));
            }
            Found::DanglingSymlink => return Ok(()),
            Found::Folder => exchange(&self.path, &self.site.named)?,
            Found::Nothing if self.is_empty => {}
            Found::Nothing => {
                for parent in parents(folder).map(|parent| root.join(parent)) {
                    if !parent.exists() {
                        create::inheriting_folder(&parent)?;
                    }
                }
                fs::rename(&self.path, &self.site.named)?;
            }
        }
        if self.is_empty {
            // Each goes only if nothing is left in it.
            _ = fs::remove_dir(&self.site.named);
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
