//! A private folder beside a destination, where new files are made and then moved into place.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use walkdir::WalkDir;

const PREFIX: &str = ".jobsmith-tmp-";
/// A shell script that waits for its input to close, and then does what [`remove`] does.
const CLEANER: &str = r#"read -r done || command -p rm -rf -- "$0" ||
    { command -p find "$0" -type d -exec chmod u+rwx {} \; ; command -p rm -rf -- "$0"; }"#;

/// Holds a lock on the parent folder, so two runs that write there take turns.
pub struct ScratchDir {
    path: PathBuf,
    /// A shell that removes the folder when its input closes, as it does if jobsmith is killed.
    cleaner: Option<Child>,
    _lock: File,
}

impl ScratchDir {
    pub fn new(parent: &Path) -> io::Result<Self> {
        let lock = File::open(parent)?;
        lock.lock()?;
        for entry in fs::read_dir(parent)?.flatten() {
            if entry.file_name().to_string_lossy().starts_with(PREFIX) {
                // An earlier run was killed, and its cleaner either died too or is still at work.
                remove(&entry.path());
            }
        }
        let path = tempfile::Builder::new()
            .prefix(PREFIX)
            .permissions(PermissionsExt::from_mode(0o700))
            .tempdir_in(parent)?
            .keep();
        let cleaner = Command::new("/bin/sh")
            .args(["-c", CLEANER])
            .arg(&path)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .ok();
        Ok(Self {
            path,
            cleaner,
            _lock: lock,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for ScratchDir {
    fn drop(&mut self) {
        // Whatever stays is removed by the next run.
        remove(&self.path);
        if let Some(cleaner) = &mut self.cleaner {
            let _ = cleaner.kill();
            let _ = cleaner.wait();
        }
    }
}

/// Removes a folder, even if the old files that were swapped into it include read-only folders.
fn remove(folder: &Path) {
    if fs::remove_dir_all(folder).is_ok() {
        return;
    }
    for entry in WalkDir::new(folder).into_iter().flatten() {
        if entry.file_type().is_dir() {
            let _ = fs::set_permissions(entry.path(), PermissionsExt::from_mode(0o700));
        }
    }
    let _ = fs::remove_dir_all(folder);
}
