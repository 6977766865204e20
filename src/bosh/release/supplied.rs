//! The releases that the user supplied for one deployment, and the choice among them.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::{BUILT_IN, Release};

use crate::bosh::Target;
use crate::yaml::Node;

#[derive(Default, Clone)]
pub struct Releases {
    /// From `--release`, in order.
    pub named: Vec<Release>,
    /// From `--releases-dir`.
    pub(super) found: Vec<Release>,
    /// From `--fetch`, which gets only releases that are in neither of the lists above.
    pub fetched: Vec<Release>,
}

impl Releases {
    /// `--release` wins. Otherwise the wanted version wins, then a folder, then the highest
    /// version.
    pub fn get(&self, name: &str, version: Option<&str>) -> Option<&Release> {
        if let Some(named) = self.named.iter().rfind(|release| release.name == name) {
            return Some(named);
        }
        self.found
            .iter()
            .chain(&self.fetched)
            .filter(|release| release.name == name)
            .max_by_key(|release| Rank::of(release, version))
    }

    /// Reads the jobs that a manifest seems to use and compiles their schemas, so that other work
    /// can go on meanwhile.
    pub fn preload_jobs(&self, manifest: &Node) {
        let mut jobs = BTreeSet::new();
        let addons = manifest.items_of("addons");
        for owner in manifest.items_of("instance_groups").iter().chain(addons) {
            for entry in owner.items_of("jobs") {
                let release = entry.get("release").and_then(Node::as_str);
                if let Some(name) = entry.get("name").and_then(Node::as_str) {
                    jobs.insert((release.unwrap_or_default(), name));
                }
            }
        }
        jobs.par_iter().for_each(|(release, name)| {
            if let Some(Ok(job)) = self
                .get(release, None)
                .unwrap_or(&BUILT_IN)
                .job_for(Target::of(manifest), name)
                && let Some(schema) = &job.schema
            {
                _ = schema.validator();
            }
        });
    }

    /// The supplied releases, highest priority first, and then the built-in jobs.
    pub fn all(&self) -> impl Iterator<Item = &Release> {
        self.named
            .iter()
            .rev()
            .chain(&self.found)
            .chain(&self.fetched)
            .chain([&*BUILT_IN])
    }
}

/// Compares field by field, and the greatest wins.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_wanted: bool,
    is_folder: bool,
    version: Option<Vec<u64>>,
}

impl Rank {
    fn of(release: &Release, wanted: Option<&str>) -> Self {
        let version = release.version.as_deref();
        Self {
            is_wanted: version == wanted,
            is_folder: version.is_none(),
            version: version.map(version_numbers),
        }
    }
}

/// `[1, 10]`, for `1.10`.
pub fn version_numbers(version: &str) -> Vec<u64> {
    version
        .split(|c: char| !c.is_ascii_digit())
        .map(|part| part.parse().unwrap_or(0))
        .collect()
}

/// Whether a manifest's version, such as `1.latest`, may mean this one.
pub fn version_fits(wanted: &str, actual: &str) -> bool {
    match wanted.strip_suffix("latest") {
        Some(series) => actual.starts_with(series),
        None => wanted == actual || wanted == "create",
    }
}
