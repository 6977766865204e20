//! Fetched jobs, in a file for each release: a line with the SHA-256 of the rest, and then JSON.

use std::collections::HashMap;
use std::path::PathBuf;
use std::{env, fs};

use base64::prelude::{BASE64_STANDARD, Engine};
use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Wanted;
use super::bundle::Bundle;
use super::source::split_credentials;
use crate::base::hex;
use crate::base::replace::LockedFile;

const VARIABLE: &str = "JOBSMITH_CACHE_DIR";
/// Another format gets another folder, so that two versions of jobsmith can share a cache.
const LAYOUT: &str = "v1/releases";
/// A release may be private.
const MODE: u32 = 0o600;

#[derive(Serialize, Deserialize)]
struct Entry {
    version: Option<String>,
    verified: bool,
    packages: HashMap<String, String>,
    /// Each job's archive, in base64.
    jobs: HashMap<String, String>,
}

/// None for a damaged entry too.
pub fn read(wanted: &Wanted) -> Option<Bundle> {
    let text = fs::read_to_string(path_of(wanted)?).ok()?;
    let (recorded, json) = text.split_once('\n')?;
    if recorded != hex::sha256(json) {
        return None;
    }
    let entry: Entry = serde_json::from_str(json).ok()?;
    let mut jobs = HashMap::new();
    for (name, archive) in entry.jobs {
        jobs.insert(name, BASE64_STANDARD.decode(archive).ok()?);
    }
    Some(Bundle {
        version: entry.version,
        packages: entry.packages,
        jobs,
        is_verified: entry.verified,
    })
}

/// The error is the cause, as a message gives it.
pub fn write(wanted: &Wanted, bundle: &Bundle) -> Result<(), String> {
    let Some(path) = path_of(wanted) else {
        return Err(format!("there is no home folder, and no {VARIABLE}"));
    };
    let mut jobs = HashMap::new();
    for (name, archive) in &bundle.jobs {
        jobs.insert(name.clone(), BASE64_STANDARD.encode(archive));
    }
    let entry = Entry {
        version: bundle.version.clone(),
        verified: bundle.is_verified,
        packages: bundle.packages.clone(),
        jobs,
    };
    let json = json!(entry).to_string();
    let text = format!("{}\n{json}", hex::sha256(&json));
    LockedFile::open(&path)
        .and_then(|file| file.replace(text.as_bytes(), MODE))
        .map_err(|cause| format!("cannot write {}: {cause}", path.display()))
}

/// The URL is in the key even beside a digest, since jobs from git are not checked against that.
fn path_of(wanted: &Wanted) -> Option<PathBuf> {
    let (url, _) = split_credentials(&wanted.url);
    let key = json!([wanted.name, wanted.version, url, wanted.digest]);
    Some(folder()?.join(LAYOUT).join(hex::sha256(key.to_string())))
}

fn folder() -> Option<PathBuf> {
    match env::var_os(VARIABLE) {
        Some(folder) if !folder.is_empty() => Some(folder.into()),
        _ => {
            let platform = etcetera::base_strategy::choose_native_strategy().ok()?;
            Some(platform.cache_dir().join("jobsmith"))
        }
    }
}
