//! The cache of fetched releases. Each is one file: a line with the SHA-256 of the rest, then JSON.

use std::collections::HashMap;
use std::path::PathBuf;
use std::{env, fs};

use base64::prelude::{BASE64_STANDARD, Engine};
use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::ReleaseRequest;
use super::location::split_credentials;
use super::release_data::ReleaseData;
use crate::base::hex;
use crate::base::replace::LockedFile;

const CACHE_DIR_VARIABLE: &str = "JOBSMITH_CACHE_DIR";
/// Another format gets another folder, so that two versions of jobsmith can share a cache.
const LAYOUT: &str = "v1/releases";
/// Only the owner may read an entry, since a release may be private.
const MODE: u32 = 0o600;

#[derive(Serialize, Deserialize)]
struct CacheEntry {
    version: Option<String>,
    verified: bool,
    packages: HashMap<String, String>,
    /// Older entries lack it.
    #[serde(default)]
    job_fingerprints: HashMap<String, String>,
    /// Each job's archive, in base64.
    jobs: HashMap<String, String>,
}

/// None if the entry is absent or damaged.
pub fn read(wanted: &ReleaseRequest) -> Option<ReleaseData> {
    let text = fs::read_to_string(path_of(wanted)?).ok()?;
    let (recorded, json) = text.split_once('\n')?;
    if recorded != hex::sha256(json) {
        return None;
    }
    let entry: CacheEntry = serde_json::from_str(json).ok()?;
    let mut jobs = HashMap::new();
    for (name, archive) in entry.jobs {
        jobs.insert(name, BASE64_STANDARD.decode(archive).ok()?);
    }
    Some(ReleaseData {
        version: entry.version,
        packages: entry.packages,
        job_fingerprints: entry.job_fingerprints,
        jobs,
        is_verified: entry.verified,
    })
}

/// The error is text for a message.
pub fn write(wanted: &ReleaseRequest, data: &ReleaseData) -> Result<(), String> {
    let Some(path) = path_of(wanted) else {
        return Err(format!(
            "there is no home folder, and no {CACHE_DIR_VARIABLE}"
        ));
    };
    let mut jobs = HashMap::new();
    for (name, archive) in &data.jobs {
        jobs.insert(name.clone(), BASE64_STANDARD.encode(archive));
    }
    let entry = CacheEntry {
        version: data.version.clone(),
        verified: data.is_verified,
        packages: data.packages.clone(),
        job_fingerprints: data.job_fingerprints.clone(),
        jobs,
    };
    let json = json!(entry).to_string();
    let text = format!("{}\n{json}", hex::sha256(&json));
    LockedFile::open(&path)
        .and_then(|file| file.replace(text.as_bytes(), MODE))
        .map_err(|cause| format!("cannot write {}: {cause}", path.display()))
}

/// The key has the URL even if there is a digest, since jobs from git are not checked against it.
fn path_of(wanted: &ReleaseRequest) -> Option<PathBuf> {
    let (url, _) = split_credentials(&wanted.url);
    let key = json!([wanted.name, wanted.version, url, wanted.digest]);
    Some(folder()?.join(LAYOUT).join(hex::sha256(key.to_string())))
}

fn folder() -> Option<PathBuf> {
    match env::var_os(CACHE_DIR_VARIABLE) {
        Some(folder) if !folder.is_empty() => Some(folder.into()),
        _ => {
            let platform = etcetera::base_strategy::choose_native_strategy().ok()?;
            Some(platform.cache_dir().join("jobsmith"))
        }
    }
}
