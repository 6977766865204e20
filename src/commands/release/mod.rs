//! `jobsmith release`: the commands that work on a release, with no manifest.

#[cfg(feature = "cli")]
pub mod diff;
pub mod docs;
pub mod export;
pub mod lint;
mod markdown;
pub mod needs;
#[cfg(feature = "cli")]
pub mod present;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use crate::bosh::release::{Job, OpenReleases, Release};
use crate::diagnostic::Error;

/// The release's jobs by name. Fails if any job cannot be read.
fn jobs(path: &Path) -> Result<BTreeMap<String, Arc<Job>>, Error> {
    let release = open(path)?;
    let mut jobs = BTreeMap::new();
    let mut faults = Vec::new();
    for loaded in release.job_names().filter_map(|name| release.job(name)) {
        match loaded {
            Ok(job) => _ = jobs.insert(job.name.clone(), Arc::clone(job)),
            Err(own) => faults.extend_from_slice(own),
        }
    }
    if faults.is_empty() {
        Ok(jobs)
    } else {
        Err(Error::invalid(faults))
    }
}

/// Opens a release folder or tarball.
fn open(path: &Path) -> Result<Release, Error> {
    let releases = OpenReleases::default().open(&[(None, path.to_owned())], &[])?;
    Ok(releases.named[0].clone())
}
