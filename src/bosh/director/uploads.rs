//! The releases and stemcells that a Director has.

use std::collections::HashMap;

use super::client::{Client, escaped};
use super::replies::{self, Stemcell};
use crate::bosh::manifest::Name;
use crate::bosh::release::{UploadedRelease, version_fits, version_numbers};
use crate::diagnostic::Error;
use crate::yaml::Node;

pub struct Uploads {
    releases: Vec<replies::Release>,
    stemcells: Vec<Stemcell>,
}

impl Uploads {
    pub fn read(client: &Client) -> Result<Self, Error> {
        Ok(Self {
            releases: client.get("/releases")?,
            stemcells: client.get("/stemcells")?,
        })
    }

    /// The uploaded versions for an entry of `releases`.
    pub fn release_versions(&self, entry: &Node) -> Vec<&str> {
        let name = Name::at(entry, "name");
        let own = self.releases.iter().filter(|release| {
            name.as_ref()
                .is_some_and(|name| name.as_str() == release.name)
        });
        own.flat_map(|release| &release.release_versions)
            .map(|one| one.version.as_str())
            .collect()
    }

    /// The uploaded versions for an entry of `stemcells`.
    pub fn stemcell_versions(&self, entry: &Node) -> Vec<&str> {
        self.stemcells_for(entry)
            .map(|stemcell| stemcell.version.as_str())
            .collect()
    }

    pub fn stemcells_for(&self, entry: &Node) -> impl Iterator<Item = &Stemcell> {
        let [name, os] = ["name", "os"].map(|key| Name::at(entry, key));
        self.stemcells
            .iter()
            .filter(move |stemcell| match (&name, &os) {
                (Some(name), _) => name.as_str() == stemcell.name,
                (None, os) => os.as_ref().map(Name::as_str) == stemcell.operating_system.as_deref(),
            })
    }
}

/// The highest of the versions that `wanted` may mean. To a Director, `1.0` is `1`.
pub fn best_version<'a>(
    wanted: &str,
    versions: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let fits = |own: &&str| {
        version_fits(wanted, own) || own.trim_end_matches(".0") == wanted.trim_end_matches(".0")
    };
    versions
        .into_iter()
        .filter(fits)
        .max_by_key(|version| version_numbers(version))
}

pub fn release(client: &Client, name: &str, version: &str) -> Result<UploadedRelease, Error> {
    let path = format!("/releases/{}", escaped(name));
    let own: replies::ReleaseVersion =
        client.get(&format!("{path}?version={}", escaped(version)))?;
    let all: replies::AllVersions = client.get(&path)?;
    let mut release = UploadedRelease {
        name: name.to_owned(),
        version: version.to_owned(),
        job_fingerprints: own
            .jobs
            .into_iter()
            .map(|job| (job.name, job.fingerprint))
            .collect(),
        packages: HashMap::new(),
        compiled_only: HashMap::new(),
    };
    for package in own.packages {
        let listed = all
            .packages
            .iter()
            .find(|one| one.name == package.name && one.version == package.fingerprint);
        let dependencies = listed
            .map(|one| one.dependencies.clone())
            .unwrap_or_default();
        if package.blobstore_id.is_none() {
            let stemcells = package
                .compiled_packages
                .into_iter()
                .map(|one| one.stemcell);
            release
                .compiled_only
                .insert(package.name.clone(), stemcells.collect());
        }
        release
            .packages
            .insert(package.name, (package.fingerprint, dependencies));
    }
    Ok(release)
}

/// A job's spec, as JSON.
pub fn job_spec(
    client: &Client,
    release: &str,
    job: &str,
    fingerprint: &str,
) -> Result<String, Error> {
    let [release, job, fingerprint] = [release, job, fingerprint].map(escaped);
    let found: Vec<replies::Job> = client.get(&format!(
        "/jobs?release_name={release}&name={job}&fingerprint={fingerprint}"
    ))?;
    match found.first() {
        Some(job) => Ok(format!("{:#}", job.spec)),
        None => Err(Error::system("the Director does not give the job's spec")),
    }
}
