//! What a release's folder records of one final version, under `releases/`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::is_inside;
use super::release_manifest::ReleaseManifest;
use crate::base::files;
use crate::diagnostic::{Diagnostic, Error};

pub struct VersionRecord {
    /// Each job's fingerprint, by the job's name.
    pub fingerprints: HashMap<String, String>,
}

impl VersionRecord {
    /// Where the record may be in a release's folder. Older releases have no subfolder for the
    /// name.
    pub fn paths(name: &str, version: &str) -> [String; 2] {
        let file = format!("{name}-{version}.yml");
        [
            format!("releases/{name}/{file}"),
            format!("releases/{file}"),
        ]
    }

    /// The record's file, if `folder` has one of this version.
    pub fn find(folder: &Path, name: &str, version: &str) -> Option<PathBuf> {
        for relative in Self::paths(name, version) {
            let path = folder.join(&relative);
            if is_inside(&relative) && path.is_file() {
                return Some(path);
            }
        }
        None
    }

    pub fn read(path: &Path) -> Result<Self, Error> {
        let bytes = files::read_file(path).map_err(|cause| Error::reading(path, &cause))?;
        Ok(Self::parse(&path.to_string_lossy(), &bytes)?)
    }

    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let fingerprints = ReleaseManifest::parse(file, bytes)?.job_fingerprints();
        Ok(Self { fingerprints })
    }
}
