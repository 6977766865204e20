//! Runs the rules on rendered files, with only a part of a large deployment's files in memory.
//!
//! The first run of the templates keeps what fits. Instances of which it dropped a file are
//! rendered again a few at a time, with all their jobs, since some rules compare the files of a VM.

use std::collections::HashSet;
use std::ptr;

use indexmap::IndexMap;

use crate::bosh::plan::Instance;
use crate::diagnostic::{self, Diagnostic, Error};
use crate::render::{self, Evaluated, Options, Rubies, Task};
use crate::rules::{self, Subject};

/// The bytes of the first run, and those of each later one.
pub const ROOM: usize = 32 << 20;

type Instances = HashSet<*const Instance>;

pub fn check(
    subject: &Subject<'_>,
    jobs: &[Evaluated<'_>],
    rubies: &Rubies,
) -> Result<Vec<Diagnostic>, Error> {
    let slices = slices(jobs);
    if slices.is_empty() {
        return Ok(rules::outputs(subject, jobs));
    }
    let dropped: Instances = slices.iter().flatten().copied().collect();
    let kept: Vec<Evaluated<'_>> = jobs
        .iter()
        .filter_map(|job| without(job, &dropped))
        .collect();
    let mut findings = rules::outputs(subject, &kept);
    let options = Options::for_rules();
    for slice in &slices {
        let tasks = jobs.iter().filter_map(|job| within(&job.task, slice));
        let again = render::evaluate(tasks.collect(), rubies, &options)?;
        findings.extend(rules::outputs(subject, &again));
    }
    Ok(diagnostic::tidy(findings))
}

/// The instances that lack a file, in sets whose lacking files fit in the room.
fn slices(jobs: &[Evaluated<'_>]) -> Vec<Instances> {
    let mut lacking: IndexMap<*const Instance, usize> = IndexMap::new();
    for run in jobs.iter().flat_map(Evaluated::runs) {
        if run.outcome.dropped_bytes > 0 {
            *lacking.entry(run.instance).or_default() += run.outcome.dropped_bytes;
        }
    }
    let mut slices: Vec<Instances> = Vec::new();
    let mut left = 0;
    for (instance, bytes) in lacking {
        match slices.last_mut() {
            Some(slice) if bytes <= left => _ = slice.insert(instance),
            _ => {
                slices.push(Instances::from([instance]));
                left = ROOM;
            }
        }
        left = left.saturating_sub(bytes);
    }
    slices
}

fn without<'a>(job: &Evaluated<'a>, dropped: &Instances) -> Option<Evaluated<'a>> {
    let mut rest = Evaluated {
        task: job.task.clone(),
        outcomes: Vec::new(),
    };
    rest.task.instances.clear();
    for (&instance, row) in job.task.instances.iter().zip(&job.outcomes) {
        if !dropped.contains(&ptr::from_ref(instance)) {
            rest.task.instances.push(instance);
            rest.outcomes.push(row.clone());
        }
    }
    (!rest.outcomes.is_empty()).then_some(rest)
}

fn within<'a>(task: &Task<'a>, slice: &Instances) -> Option<Task<'a>> {
    let mut part = task.clone();
    part.instances
        .retain(|&instance| slice.contains(&ptr::from_ref(instance)));
    (!part.instances.is_empty()).then_some(part)
}
