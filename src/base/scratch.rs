//! A private folder beside a destination, in which new files are made before they are moved into
//! place.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

const PREFIX: &str = ".jobsmith-tmp-";

/// Holds a lock on the parent folder, so two runs that write there take turns.
pub struct Scratch {
    path: PathBuf,
    /// Removes the folder when its input closes, which also happens if this process is killed.
    janitor: Option<Child>,
    _lock: File,
}

impl Scratch {
    pub fn new(parent: &Path) -> io::Result<Self> {
        let lock = File::open(parent)?;
        lock.lock()?;
        for entry in fs::read_dir(parent)?.flatten() {
            if entry.file_name().to_string_lossy().starts_with(PREFIX) {
                // A leftover of a run that died with its janitor. Its janitor may also still be at
                // work.
                let _ = fs::remove_dir_all(entry.path());
            }
        }
        let path = tempfile::Builder::new()
            .prefix(PREFIX)
            .permissions(PermissionsExt::from_mode(0o700))
            .tempdir_in(parent)?
            .keep();
        let janitor = Command::new("/bin/sh")
            .args(["-c", r#"read -r done || command -p rm -rf -- "$0""#])
            .arg(&path)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .ok();
        Ok(Self {
            path,
            janitor,
            _lock: lock,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Gives `destination` this content in one step, and only once it is on the disk.
    pub fn replace_file(&self, destination: &Path, content: &[u8], mode: u32) -> io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(&self.path)?;
        io::Write::write_all(&mut file, content)?;
        file.as_file()
            .set_permissions(PermissionsExt::from_mode(mode))?;
        file.as_file().sync_data()?;
        file.persist(destination)
            .map(drop)
            .map_err(|failure| failure.error)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // Whatever stays is removed by the next run.
        let _ = fs::remove_dir_all(&self.path);
        if let Some(janitor) = &mut self.janitor {
            let _ = janitor.kill();
            let _ = janitor.wait();
        }
    }
}
