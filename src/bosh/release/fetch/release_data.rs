//! The parts of a fetched release that jobsmith uses, and caches.

use std::collections::HashMap;
use std::path::Path;

use super::{Fetched, ReleaseRequest};
use crate::bosh::release::tarball::Contents;
use crate::bosh::release::{JobFiles, Release};

pub struct ReleaseData {
    pub version: Option<String>,
    pub packages: HashMap<String, String>,
    pub job_fingerprints: HashMap<String, String>,
    /// Each job's archive.
    pub jobs: HashMap<String, Vec<u8>>,
    pub is_verified: bool,
}

impl ReleaseData {
    pub fn new(Contents { manifest, jobs }: Contents, is_verified: bool) -> Self {
        Self {
            packages: manifest.packages(),
            job_fingerprints: manifest.job_fingerprints(),
            version: manifest.version,
            jobs,
            is_verified,
        }
    }

    pub fn into_fetched(self, wanted: &ReleaseRequest) -> Fetched {
        let jobs = self.jobs.into_iter();
        let jobs = jobs.map(|(name, archive)| (name, JobFiles::Archive(archive)));
        let release = Release {
            version: self.version,
            packages: self.packages,
            job_fingerprints: self.job_fingerprints,
            ..Release::new(wanted.name.clone(), Path::new(&wanted.label), jobs)
        };
        Fetched {
            release,
            is_verified: self.is_verified,
            cache_error: None,
        }
    }
}
