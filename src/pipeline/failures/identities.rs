//! Instances that a template's `unique` gives the same value.

use std::collections::HashMap;

use crate::diagnostic::{Diagnostic, Rule};
use crate::render::{Evaluated, Run, Task};

/// The first instance that had an identity.
#[derive(Clone, Copy)]
struct Owner<'a> {
    task: &'a Task<'a>,
    index: usize,
}

/// At most one finding for each job.
pub fn duplicates(jobs: &[Evaluated<'_>]) -> Vec<Diagnostic> {
    let mut owners: HashMap<&(String, String), Owner<'_>> = HashMap::new();
    let mut findings = Vec::new();
    for job in jobs {
        let mut first_clash = None;
        for Run {
            instance, outcome, ..
        } in job.runs()
        {
            if outcome.unresolved.is_some() {
                continue;
            }
            let claimant = Owner {
                task: &job.task,
                index: instance.index,
            };
            for identity @ (what, _) in &outcome.identities {
                let owner = *owners.entry(identity).or_insert(claimant);
                if !owner.is_same_instance(claimant) && first_clash.is_none() {
                    first_clash = Some(clash(owner, claimant, what));
                }
            }
        }
        findings.extend(first_clash);
    }
    findings
}

impl Owner<'_> {
    fn is_same_instance(self, other: Self) -> bool {
        self.index == other.index
            && self.task.planned.identity.id.group == other.task.planned.identity.id.group
    }

    fn label(self) -> String {
        format!("{}/{}", self.task.group.name(), self.index)
    }
}

fn clash(owner: Owner<'_>, claimant: Owner<'_>, what: &str) -> Diagnostic {
    let planned = claimant.task.planned;
    let message = format!(
        "instances `{}` and `{}` would have the same {what}",
        owner.label(),
        claimant.label()
    );
    let finding = planned
        .entry
        .name
        .finding(Rule::DuplicateIdentity, message)
        .with_help("give each its own, with --instances or with -v on each VM")
        .in_job(&planned.identity);
    if owner.task.planned.identity == planned.identity {
        return finding;
    }
    finding.with_related(owner.task.planned.entry.name.span(), "the other")
}
