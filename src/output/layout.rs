//! How writing a VM's jobs folder (`--jobs-dir`) differs from writing files to inspect (`--out`).

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use super::create;
use crate::base::access::{Access, OnLostAccess, SETGID};
use crate::base::files;

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// `GROUP/INDEX/JOB`: many files that can be rendered again, so none is flushed.
    Out,
    /// `JOB`, which may be the agent's symlink. Other users' processes start from these files.
    JobsDir,
}

impl Layout {
    pub fn on_lost_access(self) -> OnLostAccess {
        match self {
            Self::Out => OnLostAccess::Accept,
            Self::JobsDir => OnLostAccess::Refuse,
        }
    }

    /// The access of a folder that is new in `parent`.
    pub fn access_in(self, parent: &Path) -> io::Result<Access> {
        let parent = fs::metadata(parent)?;
        let mut access = Access::only_mode(create::folder_mode(parent.mode()));
        // The agent makes /var/vcap/jobs root:vcap with no setgid bit, and jobs run as vcap.
        if self == Self::JobsDir || parent.mode() & SETGID != 0 {
            access.group = Some(parent.gid());
        }
        Ok(access)
    }

    pub fn flush(self, file: &File) -> io::Result<()> {
        match self {
            Self::Out => Ok(()),
            Self::JobsDir => file.sync_all(),
        }
    }

    pub fn flush_folder(self, path: &Path) -> io::Result<()> {
        match self {
            Self::Out => Ok(()),
            Self::JobsDir => files::flush_folder(path),
        }
    }
}
