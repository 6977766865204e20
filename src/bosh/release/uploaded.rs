//! A version of a release as a Director has it.

use std::collections::HashMap;
use std::io;
use std::path::Path;
use std::sync::Arc;

use super::release_manifest::package_text;
use super::{JobFiles, Release};

#[derive(Clone)]
pub struct UploadedRelease {
    pub name: String,
    pub version: String,
    pub job_fingerprints: HashMap<String, String>,
    /// Each package's fingerprint and dependencies.
    pub packages: HashMap<String, (String, Vec<String>)>,
    /// For each package that has no source, the stemcells that it is compiled for, as `OS/VERSION`.
    pub compiled_only: HashMap<String, Vec<String>>,
}

impl UploadedRelease {
    /// A job comes from `supplied` if that has the very same one. Any other has only its spec,
    /// which `read_spec` gets by the job's name and fingerprint.
    pub fn to_release(
        &self,
        supplied: Option<&Release>,
        read_spec: impl Fn(&str, &str) -> io::Result<Arc<[u8]>> + Clone + Send + Sync + 'static,
    ) -> Release {
        let mut jobs = Vec::new();
        for (name, fingerprint) in &self.job_fingerprints {
            let is_same = |release: &&Release| {
                let has_version =
                    release.version.as_ref() == Some(&self.version) && release.has_job(name);
                release
                    .job_has_fingerprint(name, fingerprint)
                    .unwrap_or(has_version)
            };
            let files = match supplied.filter(is_same) {
                Some(release) => JobFiles::InRelease(Box::new(release.clone())),
                None => {
                    let (name, fingerprint, read_spec) =
                        (name.clone(), fingerprint.clone(), read_spec.clone());
                    JobFiles::SpecOnly(Box::new(move || read_spec(&name, &fingerprint)))
                }
            };
            jobs.push((name.clone(), files));
        }
        let label = format!("<uploaded {}>", self.name);
        let mut release = Release::new(self.name.clone(), Path::new(&label), jobs.into_iter());
        release.version = Some(self.version.clone());
        release.job_fingerprints.clone_from(&self.job_fingerprints);
        for (name, (fingerprint, dependencies)) in &self.packages {
            release
                .packages
                .insert(name.clone(), package_text(Some(fingerprint), dependencies));
        }
        release
    }
}
