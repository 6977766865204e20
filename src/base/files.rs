//! Reads files within the size limit, and flushes folders.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::limits;
use super::memo::Memo;

/// The input files of one run. Each is read once, so a pipe can serve several deployments.
#[derive(Default)]
pub struct FileCache(Memo<PathBuf, Result<Arc<[u8]>, Arc<io::Error>>>);

impl FileCache {
    /// Makes the file read as `content`. This has no effect once the file has been read.
    pub fn override_content(&self, path: &Path, content: &[u8]) {
        _ = self.0.get(path.to_owned(), || Ok(content.into()));
    }

    pub fn read(&self, path: &Path) -> Result<Arc<[u8]>, Arc<io::Error>> {
        self.0.get(path.to_owned(), || {
            read_file(path).map(Arc::from).map_err(Arc::new)
        })
    }
}

/// Reads to the end, or fails with `FileTooLarge` at the size limit.
pub fn read_limited(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(8 << 10);
    reader
        .take(limits::FILE_BYTES + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limits::FILE_BYTES {
        return Err(too_large(limits::FILE_BYTES));
    }
    Ok(bytes)
}

pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    read_limited(File::open(path)?)
}

pub fn too_large(limit: u64) -> io::Error {
    let message = format!("it is over the size limit of {} MiB", limit >> 20);
    io::Error::new(io::ErrorKind::FileTooLarge, message)
}

/// Expands a leading `~` to the home folder, unless only the path as it is written exists.
#[cfg(feature = "cli")]
pub fn expand_home(path: impl AsRef<Path>) -> PathBuf {
    expand_home_in(Path::new(""), path)
}

/// Like [`expand_home`], for a path that is relative to `folder`.
pub fn expand_home_in(folder: &Path, path: impl AsRef<Path>) -> PathBuf {
    let written = folder.join(&path);
    let rest = path
        .as_ref()
        .to_str()
        .and_then(|text| text.strip_prefix('~'));
    let Some((home, rest)) = std::env::home_dir().zip(rest) else {
        return written;
    };
    let expanded = home.join(rest.trim_start_matches('/'));
    if written.exists() && !expanded.exists() {
        written
    } else {
        expanded
    }
}

/// The folder that holds what is at an absolute path.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// Puts a folder's entries on the disk, where its file system can do that.
pub fn flush_folder(path: &Path) -> io::Result<()> {
    let Err(cause) = File::open(path)?.sync_all() else {
        return Ok(());
    };
    match cause.kind() {
        io::ErrorKind::InvalidInput | io::ErrorKind::Unsupported => Ok(()),
        _ => Err(cause),
    }
}
