//! Finds instances that pass the same value to the Jinja function `unique`.

use std::collections::HashMap;

use crate::diagnostic::{Diagnostic, Rule};
use crate::render::{Evaluated, Task};

#[derive(Clone, Copy)]
struct JobInstance<'a> {
    task: &'a Task<'a>,
    index: usize,
}

/// Returns at most one finding for each job.
pub fn duplicates(jobs: &[Evaluated<'_>]) -> Vec<Diagnostic> {
    let mut first_with: HashMap<&(String, String), JobInstance<'_>> = HashMap::new();
    let mut findings = Vec::new();
    for job in jobs {
        let mut duplicate = None;
        for run in job.runs() {
            if run.outcome.unresolved.is_some() {
                continue;
            }
            let current = JobInstance {
                task: &job.task,
                index: run.instance.index,
            };
            for identity @ (what, _) in &run.outcome.identities {
                let first = *first_with.entry(identity).or_insert(current);
                if !first.is_same_instance(current) && duplicate.is_none() {
                    duplicate = Some(finding_for(first, current, what));
                }
            }
        }
        findings.extend(duplicate);
    }
    findings
}

impl JobInstance<'_> {
    fn is_same_instance(self, other: Self) -> bool {
        self.index == other.index
            && self.task.planned.identity.id.group == other.task.planned.identity.id.group
    }

    fn label(self) -> String {
        format!("{}/{}", self.task.group.name(), self.index)
    }
}

fn finding_for(first: JobInstance<'_>, current: JobInstance<'_>, what: &str) -> Diagnostic {
    let planned = current.task.planned;
    let message = format!(
        "instances `{}` and `{}` would have the same {what}",
        first.label(),
        current.label()
    );
    let finding = planned
        .entry
        .name
        .finding(Rule::DuplicateIdentity, message)
        .with_help("give each its own, with --instances or with -v on each VM")
        .in_job(&planned.identity);
    if first.task.planned.identity == planned.identity {
        return finding;
    }
    finding.with_related(first.task.planned.entry.name.span(), "the other")
}
