//! Which templates no case has an expectation for, and which properties no case sets.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::case::{Case, CaseSubject};
use crate::bosh::plan::{Plan, properties};
use crate::bosh::release::{Job, Releases};
use crate::output::Rendered;
use crate::render::Branch;

#[derive(Default)]
pub struct Coverage {
    /// The jobs that are to be covered.
    jobs: BTreeMap<String, Arc<Job>>,
    /// The jobs that cannot be read, each with its first fault.
    broken: BTreeMap<String, String>,
    covered: HashMap<String, Covered>,
}

#[derive(Default)]
struct Covered {
    destinations: HashSet<String>,
    properties: HashSet<String>,
}

impl Coverage {
    /// Every job of the supplied releases is to be covered, even a job that has no case yet.
    /// The built-in jobs are not.
    pub fn require(&mut self, releases: &Releases) {
        let mut supplied: Vec<_> = releases.all().collect();
        // The built-in jobs always come last.
        supplied.pop();
        for release in supplied {
            for name in release.job_names() {
                match release.job(name) {
                    Some(Ok(job)) => _ = self.jobs.insert(job.name.clone(), Arc::clone(job)),
                    Some(Err(faults)) => {
                        _ = self
                            .broken
                            .insert(name.to_owned(), faults[0].message().to_owned())
                    }
                    None => {}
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
            if matches!(case.subject, CaseSubject::Job { .. }) {
                self.jobs.insert(job.name.clone(), Arc::clone(job));
            }
        }
    }

    /// One line for each gap, in all jobs or in `only`.
    pub fn gaps(&self, only: Option<&str>) -> Vec<String> {
        let nothing = Covered::default();
        let mut gaps = Vec::new();
        for (name, fault) in &self.broken {
            if only.is_none_or(|only| only == name) {
                gaps.push(format!("{name}: {fault}"));
            }
        }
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
    if matches!(case.subject, CaseSubject::Job { .. }) {
        return Some(file);
    }
    let below_instance = file.splitn(3, '/').nth(2)?;
    below_instance.strip_prefix(&job.name)?.strip_prefix('/')
}

/// For each template that has run, the branches that every run of it missed.
#[derive(Default)]
pub struct MissedBranches(BTreeMap<String, Vec<Branch>>);

impl MissedBranches {
    pub fn record(&mut self, rendered: &Rendered) {
        for (path, missed) in &rendered.missed_branches {
            let so_far = self.0.entry(path.clone()).or_insert_with(|| missed.clone());
            so_far.retain(|branch| missed.contains(branch));
        }
    }

    /// `FILE:LINE`, in order.
    pub fn lines(&self) -> Vec<String> {
        let mut places = Vec::new();
        for (path, missed) in &self.0 {
            let lines: BTreeSet<usize> = missed.iter().map(|branch| branch.line).collect();
            places.extend(lines.iter().map(|line| format!("{path}:{line}")));
        }
        places
    }
}
