//! What a release's folder records of one final version, under `releases/`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{is_inside, spelling_of};
use crate::diagnostic::Error;
use crate::yaml::{self, Node};

pub struct Record {
    /// Each job's fingerprint, by the job's name.
    pub fingerprints: HashMap<String, String>,
}

impl Record {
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
        Ok(Self::of(&yaml::load(path, &mut Vec::new())?))
    }

    pub fn of(root: &Node) -> Self {
        let mut fingerprints = HashMap::new();
        for job in root.items_of("jobs") {
            if let Some(name) = spelling_of(job, "name")
                && let Some(fingerprint) = fingerprint_of(job)
            {
                fingerprints.insert(name, fingerprint);
            }
        }
        Self { fingerprints }
    }
}

/// The Ruby CLI wrote some as `!binary`, in base64.
fn fingerprint_of(job: &Node) -> Option<String> {
    let written = spelling_of(job, "fingerprint")?;
    if written.chars().all(|c| c.is_ascii_hexdigit()) {
        return Some(written);
    }
    String::from_utf8(BASE64_STANDARD.decode(written).ok()?).ok()
}
