//! How writing for a VM differs from writing for a look.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use super::create;
use crate::base::access::{Access, LockOut, SETGID};
use crate::base::files;

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// `GROUP/INDEX/JOB`: many files that can be rendered again, so none is flushed.
    Out,
    /// `JOB`, which may be the agent's symlink. Other users' processes start from these files.
    JobsDir,
}

impl Layout {
    pub fn lock_out(self) -> LockOut {
        match self {
            Self::Out => LockOut::Accept,
            Self::JobsDir => LockOut::Refuse,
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
