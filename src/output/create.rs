//! New files and folders, with the modes that they have on a VM.

use std::fs::{DirBuilder, File, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::path::Path;

use super::layout::Layout;
use crate::base::access::{Access, LockOut, SETGID};
use crate::base::files::folder_of;

pub const FILE_MODE: u32 = 0o640;
pub const SCRIPT_MODE: u32 = 0o750;
const FOLDER_MODE: u32 = 0o750;

/// The mode for a folder that replaces, or is put in, one of mode `other`.
pub fn folder_mode(other: u32) -> u32 {
    FOLDER_MODE | (other & SETGID)
}

/// The umask has a say until the folder is given its access.
pub fn folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().mode(FOLDER_MODE).create(path)
}

/// A folder with the group and setgid bit that the system gives it, whatever the umask.
pub fn inheriting_folder(path: &Path) -> io::Result<()> {
    folder(path)?;
    let made = File::open(path)?;
    Access::only_mode(folder_mode(made.metadata()?.mode())).give_to(&made, LockOut::Accept)
}

/// The output folder and those above it, where they are missing.
pub fn root(path: &Path, layout: Layout) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    let missing: Vec<&Path> = path.ancestors().take_while(|up| !up.exists()).collect();
    DirBuilder::new()
        .recursive(true)
        .mode(FOLDER_MODE)
        .create(&path)?;
    for made in missing {
        layout.flush_folder(folder_of(made))?;
    }
    Ok(())
}

pub fn file(path: &Path, content: &[u8], access: Access, lock_out: LockOut) -> io::Result<File> {
    let mut file = OpenOptions::new()
        .write(true)
        .create_new(true)
        .mode(access.mode)
        .open(path)?;
    access.give_to(&file, lock_out)?;
    file.write_all(content)?;
    Ok(file)
}
