//! Drops findings that only follow from a missing or invalid property. The schema's error says more
//! than the failure of a template that reads the property, or the file that it breaks.

use std::collections::HashMap;

use crate::bosh::release::overlap;
use crate::diagnostic::{Diagnostic, JobId, Rule, Topic};

/// For each job, the position of each property error among the findings, and the property's name.
type PropertyErrors = HashMap<JobId, Vec<(usize, String)>>;

/// Drops the consequences. Returns a `not-checked` note for each that may also have another cause.
pub fn fold(of_rules: &mut Vec<Diagnostic>, failures: &mut Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut errors = PropertyErrors::new();
    for (position, finding) in of_rules.iter().enumerate() {
        if is_property_error(finding) {
            for job in finding.jobs() {
                let property = finding.property().unwrap_or_default().to_owned();
                let of_job = errors.entry(job.id).or_default();
                of_job.push((position, property));
            }
        }
    }
    let mut notes = Vec::new();
    failures.retain(|failure| {
        let cause = cause_of(failure, &errors, &mut notes);
        if let Some(position) = cause {
            // The property error replaces a failure that stopped `render`, so it must stop it too.
            of_rules[position].set_lint(false);
        }
        cause.is_none()
    });
    of_rules.retain(|finding| {
        finding.kind() != Rule::OutputInvalid || cause_of(finding, &errors, &mut notes).is_none()
    });
    notes
}

fn is_property_error(finding: &Diagnostic) -> bool {
    finding.is_error()
        && matches!(
            finding.kind(),
            Rule::PropertyMissing | Rule::PropertyInvalid
        )
}

/// The position of the property error that explains the finding.
fn cause_of(
    finding: &Diagnostic,
    errors: &PropertyErrors,
    notes: &mut Vec<Diagnostic>,
) -> Option<usize> {
    let job = finding.jobs().first()?;
    let of_job = errors.get(&job.id)?;
    let error_of = |name: &str| of_job.iter().find(|(_, own)| is_related(own, name));
    if let Some((position, _)) = finding.property().and_then(error_of) {
        return Some(*position);
    }
    let (position, _) = finding.suspects().iter().find_map(|name| error_of(name))?;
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
