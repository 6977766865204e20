//! New files and folders, with the modes that they have on a VM.

use std::fs::{DirBuilder, File, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::path::Path;

use super::layout::Layout;
use crate::base::access::{Access, OnLostAccess, SETGID};
use crate::base::files::folder_of;

pub const FILE_MODE: u32 = 0o640;
pub const SCRIPT_MODE: u32 = 0o750;
const FOLDER_MODE: u32 = 0o750;

/// The mode for a folder that replaces, or is put in, one of mode `other`.
pub fn folder_mode(other: u32) -> u32 {
    FOLDER_MODE | (other & SETGID)
}

/// Creates a folder. The umask limits its mode until the caller applies an `Access` to it.
pub fn folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().mode(FOLDER_MODE).create(path)
}

/// Creates a folder that keeps the group and setgid bit that it inherits, and ignores the umask.
pub fn inheriting_folder(path: &Path) -> io::Result<()> {
    folder(path)?;
    let made = File::open(path)?;
    Access::only_mode(folder_mode(made.metadata()?.mode())).apply_to(&made, OnLostAccess::Accept)
}

/// Creates the output folder and any missing folders above it.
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

pub fn file(
    path: &Path,
    content: &[u8],
    access: Access,
    on_lost_access: OnLostAccess,
) -> io::Result<File> {
    let mut file = OpenOptions::new()
        .write(true)
        .create_new(true)
        .mode(access.mode)
        .open(path)?;
    access.apply_to(&file, on_lost_access)?;
    file.write_all(content)?;
    Ok(file)
}
