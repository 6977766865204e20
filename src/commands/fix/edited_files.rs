//! Edited files, as they would be written.

use std::io;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use indexmap::IndexMap;

use crate::base::files;
use crate::base::replace::LockedFile;
use crate::diagnostic::{Edit, Error, Fix};

#[derive(Clone, Default)]
pub struct EditedFiles {
    pub files: IndexMap<PathBuf, EditedFile>,
}

#[derive(Clone)]
pub struct EditedFile {
    /// The decoded text before any edit.
    pub old_text: String,
    pub text: String,
    old_bytes: Vec<u8>,
}

impl EditedFiles {
    /// A copy with the fixes applied. Their offsets must refer to the present text of these files.
    pub fn with<'f>(&self, fixes: impl IntoIterator<Item = &'f Fix>) -> Result<Self, Error> {
        let mut edits: Vec<&Edit> = fixes.into_iter().flat_map(|fix| &fix.edits).collect();
        // Edits apply from the end, so that earlier offsets stay valid. Two findings may ask for
        // the same edit.
        edits.sort_by_key(|edit| (edit.node.file(), std::cmp::Reverse(edit.range.start)));
        edits.dedup_by_key(|edit| (edit.node.file(), edit.range.start));
        let mut edited = self.clone();
        for edit in edits {
            let Some(source) = edit.node.source() else {
                continue;
            };
            let path = Path::new(&source.name);
            if !edited.files.contains_key(path) {
                edited
                    .files
                    .insert(path.to_owned(), EditedFile::read(path, &source.text)?);
            }
            edited.files[path]
                .text
                .replace_range(edit.range.clone(), &edit.text);
        }
        Ok(edited)
    }

    /// Replaces each file atomically. Fails if a file has changed since it was read.
    pub fn write(&self) -> Result<(), Error> {
        for (path, file) in &self.files {
            file.write(path)
                .map_err(|cause| Error::writing(path, &cause))?;
        }
        Ok(())
    }
}

impl EditedFile {
    fn read(path: &Path, text: &str) -> Result<Self, Error> {
        let old_bytes = files::read_file(path).map_err(|cause| Error::reading(path, &cause))?;
        let file = Self {
            old_text: text.to_owned(),
            text: text.to_owned(),
            old_bytes,
        };
        if file.bytes() != file.old_bytes {
            return Err(Error::writing(path, &changed_meanwhile()));
        }
        Ok(file)
    }

    /// The edited text in the file's own encoding, with its byte order mark.
    pub fn bytes(&self) -> Vec<u8> {
        let (encoding, mark) = Encoding::for_bom(&self.old_bytes).unzip();
        let mut bytes = self.old_bytes[..mark.unwrap_or(0)].to_vec();
        if encoding == Some(UTF_16LE) {
            bytes.extend(self.text.encode_utf16().flat_map(u16::to_le_bytes));
        } else if encoding == Some(UTF_16BE) {
            bytes.extend(self.text.encode_utf16().flat_map(u16::to_be_bytes));
        } else {
            bytes.extend(self.text.as_bytes());
        }
        bytes
    }

    fn write(&self, path: &Path) -> io::Result<()> {
        let locked = LockedFile::open(path)?;
        let present = files::read_file(path)?;
        let bytes = self.bytes();
        // A project may name one file in two ways.
        if present == bytes {
            return Ok(());
        }
        if present != self.old_bytes {
            return Err(changed_meanwhile());
        }
        locked.replace(&bytes, 0o600)
    }
}

fn changed_meanwhile() -> io::Error {
    io::Error::other("it has changed since it was read")
}
