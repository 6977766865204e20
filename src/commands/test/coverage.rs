//! Which templates no case has an expectation for, and which properties no case sets.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::case::{Case, Subject};
use crate::bosh::plan::properties;
use crate::bosh::release::{BUILT_IN, Job, Releases};
use crate::pipeline::Prepared;

#[derive(Default)]
pub struct Coverage {
    jobs: BTreeMap<String, Arc<Job>>,
    /// Each a job with a destination.
    expected: HashSet<(String, String)>,
    /// Each a job with a property.
    set: HashSet<(String, String)>,
}

impl Coverage {
    /// Every job of these releases is to be covered, also one that has no case yet.
    pub fn demand(&mut self, releases: &Releases) {
        for release in releases
            .all()
            .filter(|release| !std::ptr::eq(*release, &*BUILT_IN))
        {
            let jobs = release
                .job_names()
                .filter_map(|name| release.job(name)?.as_ref().ok());
            self.jobs
                .extend(jobs.map(|job| (job.name.clone(), Arc::clone(job))));
        }
    }

    pub fn record(&mut self, case: &Case, prepared: &Prepared<'_>) {
        for (planned, job) in prepared
            .plan
            .jobs()
            .filter_map(|(_, planned)| Some((planned, planned.job()?)))
        {
            let destinations =
                case.expected
                    .present_files()
                    .filter_map(|file| match case.subject {
                        Subject::Job { .. } => Some(file.as_str()),
                        Subject::Deployment(_) => file
                            .splitn(3, '/')
                            .nth(2)?
                            .strip_prefix(&job.name)?
                            .strip_prefix('/'),
                    });
            self.expected
                .extend(destinations.map(|destination| (job.name.clone(), destination.to_owned())));
            let given = job
                .properties
                .keys()
                .filter(|name| properties::given_value(&planned.given, name).is_some());
            self.set
                .extend(given.map(|name| (job.name.clone(), name.clone())));
            if matches!(case.subject, Subject::Job { .. }) {
                self.jobs.insert(job.name.clone(), Arc::clone(job));
            }
        }
    }

    /// One line for each gap, in all jobs or in `only`.
    pub fn gaps(&self, only: Option<&str>) -> Vec<String> {
        let mut gaps = Vec::new();
        for (name, job) in self
            .jobs
            .iter()
            .filter(|(name, _)| only.is_none_or(|only| only == *name))
        {
            let lacks = |covered: &HashSet<(String, String)>, item: &String| {
                !covered.contains(&(name.clone(), item.clone()))
            };
            let templates = job.templates.iter().filter(|template| {
                !template.content.trim_ascii().is_empty()
                    && lacks(&self.expected, &template.destination)
            });
            gaps.extend(templates.map(|template| {
                format!(
                    "{name}: no case expects anything of {}",
                    template.destination
                )
            }));
            gaps.extend(
                job.properties
                    .keys()
                    .filter(|property| lacks(&self.set, property))
                    .map(|property| format!("{name}: no case sets {property}")),
            );
        }
        gaps
    }
}
