//! Drops what only follows from a missing or invalid property. A schema says more about such a
//! property than the template that failed on it, or the file that it broke.

use std::collections::HashMap;

use crate::bosh::release::overlap;
use crate::diagnostic::{Diagnostic, JobId, Rule, Topic};

/// The refused properties of each job, with the position of each refusal.
type Refusals = HashMap<JobId, Vec<(usize, String)>>;

/// Gives a `not-checked` note for each dropped finding that may also have another cause.
pub fn fold(of_rules: &mut Vec<Diagnostic>, failures: &mut Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut refusals = Refusals::new();
    for (position, finding) in of_rules.iter().enumerate() {
        if is_refusal(finding) {
            for job in finding.jobs() {
                let property = finding.property().unwrap_or_default().to_owned();
                let of_job = refusals.entry(job.id).or_default();
                of_job.push((position, property));
            }
        }
    }
    let mut notes = Vec::new();
    failures.retain(|failure| {
        let cause = cause_of(failure, &refusals, &mut notes);
        if let Some(position) = cause {
            // The refusal now stands for the failure, and that stops `render`.
            of_rules[position].set_lint(false);
        }
        cause.is_none()
    });
    of_rules.retain(|finding| {
        finding.kind() != Rule::OutputInvalid || cause_of(finding, &refusals, &mut notes).is_none()
    });
    notes
}

fn is_refusal(finding: &Diagnostic) -> bool {
    finding.is_error()
        && matches!(
            finding.kind(),
            Rule::PropertyMissing | Rule::PropertyInvalid
        )
}

/// The position of the refusal that explains the finding.
fn cause_of(
    finding: &Diagnostic,
    refusals: &Refusals,
    notes: &mut Vec<Diagnostic>,
) -> Option<usize> {
    let job = finding.jobs().first()?;
    let refused = refusals.get(&job.id)?;
    let refusal_of = |name: &str| refused.iter().find(|(_, own)| is_related(own, name));
    if let Some((position, _)) = finding.property().and_then(refusal_of) {
        return Some(*position);
    }
    let (position, _) = finding
        .suspects()
        .iter()
        .find_map(|name| refusal_of(name))?;
    if let Some(topic @ Topic::Template(destination)) = finding.topic() {
        let message =
            format!("{destination} of `{job}` is not checked, since it uses a refused property");
        let note = Diagnostic::new(Rule::NotChecked, finding.span(), message);
        notes.push(note.about(topic.clone()).in_job(job));
    }
    Some(*position)
}

/// An empty name stands for all properties.
fn is_related(a: &str, b: &str) -> bool {
    a.is_empty() || b.is_empty() || overlap(a, b)
}
