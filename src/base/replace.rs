//! Atomically replaces the content of a user's file, and keeps its owner, group and mode.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rustix::io::Errno;

use super::access::{Access, OnLostAccess};
use super::scratch::ScratchDir;
use super::{files, limits};

/// A file that need not exist yet. Other runs that want to replace it wait until this is dropped.
pub struct LockedFile {
    target: PathBuf,
    scratch: ScratchDir,
}

impl LockedFile {
    /// Through a symlink, the file to replace is its target.
    pub fn open(path: &Path) -> io::Result<Self> {
        let target = follow_symlinks(path)?;
        let folder = files::folder_of(&target);
        fs::create_dir_all(folder)?;
        let scratch = ScratchDir::new(folder)?;
        Ok(Self { target, scratch })
    }

    /// Returns once the content is on the disk. An old file's owner, group and mode stay.
    pub fn replace(&self, content: &[u8], mode_if_new: u32) -> io::Result<()> {
        let access = match fs::metadata(&self.target) {
            Ok(old) => Access::of(&old),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Access::only_mode(mode_if_new),
            Err(cause) => return Err(cause),
        };
        let mut file = tempfile::NamedTempFile::new_in(self.scratch.path())?;
        file.write_all(content)?;
        access.apply_to(file.as_file(), OnLostAccess::Refuse)?;
        file.as_file().sync_all()?;
        file.persist(&self.target)?;
        files::flush_folder(files::folder_of(&self.target))
    }
}

/// Unlike `canonicalize`, this also follows a symlink whose target does not exist.
fn follow_symlinks(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..=limits::SYMLINKS {
        let found = match fs::symlink_metadata(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(path),
            found => found?,
        };
        if found.is_file() {
            return Ok(path);
        }
        if !found.is_symlink() {
            // A rename would put a file in the place of a device or a pipe.
            return Err(io::Error::other("it is not a regular file"));
        }
        path = files::folder_of(&path).join(fs::read_link(&path)?);
    }
    Err(Errno::LOOP.into())
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;
    use std::os::unix::net::UnixListener;

    use super::*;

    fn refusal(path: &Path) -> String {
        LockedFile::open(path).err().unwrap().to_string()
    }

    #[test]
    fn a_loop_and_a_special_file_are_refused() {
        let folder = tempfile::tempdir().unwrap();
        let looping = folder.path().join("circle");
        symlink("circle", &looping).unwrap();
        assert!(refusal(&looping).contains("symbolic links"));

        let special = folder.path().join("special");
        UnixListener::bind(&special).unwrap();
        assert_eq!(refusal(&special), "it is not a regular file");
    }
}
