//! Writes generated files into a folder that also has the user's files. A record of digests tells
//! them apart, so a generated file counts as the user's once it is edited.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use crate::base::replace::LockedFile;
use crate::base::{files, hex};
use crate::bosh::release::is_inside;
use crate::diagnostic::{Error, wording};

const RECORD_NAME: &str = ".jobsmith-export";
const VERSION: u32 = 1;
const MODE: u32 = 0o644;

/// Each file's text, by its path in the folder.
pub type FileTexts = BTreeMap<String, String>;

#[derive(Serialize, Deserialize)]
struct ExportRecord {
    version: u32,
    /// Each file's SHA-256 as it was written.
    files: BTreeMap<String, String>,
}

pub struct GeneratedFolder {
    folder: PathBuf,
    record: ExportRecord,
}

impl GeneratedFolder {
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(RECORD_NAME);
        let record = match files::read_file(&path) {
            Ok(bytes) => ExportRecord::parse(&bytes).ok_or_else(|| unknown_record(&path))?,
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                ExportRecord::of(&FileTexts::new())
            }
            Err(cause) => return Err(Error::reading(&path, &cause)),
        };
        Ok(Self {
            folder: folder.to_owned(),
            record,
        })
    }

    /// Whether `path` exists, and jobsmith did not write it or it was edited since.
    pub fn is_foreign(&self, path: &str) -> bool {
        let exists = self.folder.join(path).symlink_metadata().is_ok();
        exists && !self.is_as_recorded(path)
    }

    /// Writes `files`, and removes the earlier generated files that are not among them. If that
    /// would overwrite a foreign file, nothing is changed.
    pub fn replace(&self, files: &FileTexts) -> Result<(), Error> {
        let record = ExportRecord::of(files);
        let mut changed = files.clone();
        changed.retain(|path, _| self.digest_at(path).as_ref() != record.files.get(path));
        self.check_no_foreign_files(&changed)?;

        for (path, text) in &changed {
            self.write(path, text)?;
        }
        for path in self.record.files.keys() {
            if !files.contains_key(path) && self.is_as_recorded(path) {
                let stale = self.folder.join(path);
                fs::remove_file(&stale).map_err(|cause| Error::writing(&stale, &cause))?;
            }
        }
        self.write(RECORD_NAME, &format!("{:#}\n", serde_json::json!(record)))
    }

    fn check_no_foreign_files(&self, files: &FileTexts) -> Result<(), Error> {
        let foreign: Vec<&String> = files.keys().filter(|path| self.is_foreign(path)).collect();
        if foreign.is_empty() {
            return Ok(());
        }
        Err(Error::system(format!(
            "nothing was written, since {} has files that jobsmith did not write or that were \
             edited: {}; move them away, or choose another folder",
            self.folder.display(),
            wording::list(foreign)
        )))
    }

    fn is_as_recorded(&self, path: &str) -> bool {
        let recorded = self.record.files.get(path);
        recorded.is_some() && self.digest_at(path).as_ref() == recorded
    }

    /// None unless a plain file is there.
    fn digest_at(&self, path: &str) -> Option<String> {
        let path = self.folder.join(path);
        if !path.symlink_metadata().ok()?.is_file() {
            return None;
        }
        Some(hex::sha256(files::read_file(&path).ok()?))
    }

    fn write(&self, path: &str, text: &str) -> Result<(), Error> {
        let path = self.folder.join(path);
        LockedFile::open(&path)
            .and_then(|file| file.replace(text.as_bytes(), MODE))
            .map_err(|cause| Error::writing(&path, &cause))
    }
}

impl ExportRecord {
    fn of(files: &FileTexts) -> Self {
        let mut digests = BTreeMap::new();
        for (path, text) in files {
            digests.insert(path.clone(), hex::sha256(text));
        }
        Self {
            version: VERSION,
            files: digests,
        }
    }

    fn parse(bytes: &[u8]) -> Option<Self> {
        let record: Self = serde_json::from_slice(bytes).ok()?;
        let stays_inside = record.files.keys().all(|path| is_inside(path));
        (record.version == VERSION && stays_inside).then_some(record)
    }
}

fn unknown_record(path: &Path) -> Error {
    Error::system(format!(
        "{} is not a record that this jobsmith wrote; delete it",
        path.display()
    ))
}
