//! The files that meet on one VM.

use std::collections::{HashMap, HashSet};
use std::ptr;
use std::sync::Arc;

use super::FileVisit;
use crate::bosh::plan::PlannedGroup;
use crate::bosh::release::Template;
use crate::render::{Evaluated, Outcome};

pub const BPM_CONFIG: &str = "config/bpm.yml";
pub const DNS_ALIASES: &str = "dns/aliases.json";

/// An instance. It stands for all of its group whose monit, bpm and alias files are the same.
pub struct VmVisit<'a> {
    pub group: &'a PlannedGroup,
    /// Those whose templates read no unknown value.
    pub files: Vec<&'a FileVisit<'a>>,
    /// The monit files of all its jobs are among them.
    pub has_all_services: bool,
}

impl<'a> VmVisit<'a> {
    pub fn files_at(&self, destination: &str) -> impl Iterator<Item = &'a FileVisit<'a>> {
        self.files
            .iter()
            .copied()
            .filter(move |file| file.template.destination == destination)
    }
}

/// Whether the file bears on those of other jobs.
pub fn is_shared(template: &Template) -> bool {
    template.is_for_monit() || [BPM_CONFIG, DNS_ALIASES].contains(&template.destination.as_str())
}

pub fn all<'a>(results: &'a [Evaluated<'a>], files: &'a [FileVisit<'a>]) -> Vec<VmVisit<'a>> {
    let mut finished = HashMap::new();
    for file in files.iter().filter(|file| file.is_finished()) {
        finished.insert(
            (file.planned.identity.id, ptr::from_ref(file.outcome)),
            file,
        );
    }
    let mut vms = Vec::new();
    for jobs in results.chunk_by(|a, b| ptr::eq(a.task.group, b.task.group)) {
        let group = jobs[0].task.group;
        let mut seen = HashSet::new();
        for row in 0..jobs[0].outcomes.len() {
            if !seen.insert(shared_outcomes(jobs, row)) {
                continue;
            }
            let mut vm = VmVisit {
                group,
                files: Vec::new(),
                has_all_services: jobs.len() == group.jobs.len() && group.unknowns.is_empty(),
            };
            for job in jobs {
                for (template, outcome) in job.task.job.templates.iter().zip(&job.outcomes[row]) {
                    match finished.get(&(job.task.planned.identity.id, Arc::as_ptr(outcome))) {
                        Some(file) => vm.files.push(file),
                        None => vm.has_all_services &= !template.is_for_monit(),
                    }
                }
            }
            vms.push(vm);
        }
    }
    vms
}

fn shared_outcomes(jobs: &[Evaluated<'_>], row: usize) -> Vec<*const Outcome> {
    let mut outcomes = Vec::new();
    for job in jobs {
        for (template, outcome) in job.task.job.templates.iter().zip(&job.outcomes[row]) {
            if is_shared(template) {
                outcomes.push(Arc::as_ptr(outcome));
            }
        }
    }
    outcomes
}
