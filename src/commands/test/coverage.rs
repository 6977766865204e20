//! Which templates no case has an expectation for, and which properties no case sets.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use super::case::{Case, Tested};
use crate::bosh::plan::{Plan, properties};
use crate::bosh::release::{BUILT_IN, Job, Releases};

#[derive(Default)]
pub struct Coverage {
    /// The jobs that are to be covered.
    jobs: BTreeMap<String, Arc<Job>>,
    covered: HashMap<String, Covered>,
}

#[derive(Default)]
struct Covered {
    destinations: HashSet<String>,
    properties: HashSet<String>,
}

impl Coverage {
    /// Every job of these releases is to be covered, also one that has no case yet.
    pub fn demand(&mut self, releases: &Releases) {
        for release in releases.all() {
            if std::ptr::eq(release, &*BUILT_IN) {
                continue;
            }
            for name in release.job_names() {
                if let Some(Ok(job)) = release.job(name) {
                    self.jobs.insert(job.name.clone(), Arc::clone(job));
                }
            }
        }
    }

    pub fn record(&mut self, case: &Case, plan: &Plan) {
        for (_, planned) in plan.jobs() {
            let Some(job) = planned.job() else { continue };
            let covered = self.covered.entry(job.name.clone()).or_default();
            for file in case.expected.present_files() {
                if let Some(destination) = destination_in(job, file, case) {
                    covered.destinations.insert(destination.to_owned());
                }
            }
            for name in job.properties.keys() {
                if properties::given_value(&planned.given, name).is_some() {
                    covered.properties.insert(name.clone());
                }
            }
            if matches!(case.subject, Tested::Job { .. }) {
                self.jobs.insert(job.name.clone(), Arc::clone(job));
            }
        }
    }

    /// One line for each gap, in all jobs or in `only`.
    pub fn gaps(&self, only: Option<&str>) -> Vec<String> {
        let nothing = Covered::default();
        let mut gaps = Vec::new();
        for (name, job) in &self.jobs {
            if only.is_some_and(|only| only != name) {
                continue;
            }
            let covered = self.covered.get(name).unwrap_or(&nothing);
            for template in &job.templates {
                let destination = &template.destination;
                if !template.content.trim_ascii().is_empty()
                    && !covered.destinations.contains(destination)
                {
                    gaps.push(format!("{name}: no case expects anything of {destination}"));
                }
            }
            for property in job.properties.keys() {
                if !covered.properties.contains(property) {
                    gaps.push(format!("{name}: no case sets {property}"));
                }
            }
        }
        gaps
    }
}

/// A deployment's case names a file as `GROUP/INDEX/JOB/DESTINATION`.
fn destination_in<'a>(job: &Job, file: &'a str, case: &Case) -> Option<&'a str> {
    if matches!(case.subject, Tested::Job { .. }) {
        return Some(file);
    }
    let below_instance = file.splitn(3, '/').nth(2)?;
    below_instance.strip_prefix(&job.name)?.strip_prefix('/')
}
