//! Which findings of the two sides are worth showing.

use std::collections::HashSet;

use crate::diagnostic::{Diagnostic, Key};
use crate::output::Rendered;

pub struct Side<'a> {
    findings: &'a [Diagnostic],
    /// The keys of the errors, and of the rest. One rule may give either.
    errors: HashSet<Key>,
    others: HashSet<Key>,
}

impl<'a> Side<'a> {
    pub fn of(rendered: &'a Rendered) -> Self {
        let findings = rendered.diagnostics();
        let mut errors = HashSet::new();
        let mut others = HashSet::new();
        for finding in findings {
            let set = if finding.is_error() {
                &mut errors
            } else {
                &mut others
            };
            set.extend(finding.keys());
        }
        Self {
            findings,
            errors,
            others,
        }
    }
}

/// Errors, marked with their side unless both have them, and the rest if only NEW has them.
pub fn worth_showing(old: &Side<'_>, new: &Side<'_>) -> Vec<Diagnostic> {
    let mut shown = Vec::new();
    for error in old.findings.iter().filter(|finding| finding.is_error()) {
        if let Some(own) = error.unless_known(|key| new.errors.contains(key)) {
            shown.push(own.with_prefix("in OLD, "));
        }
    }
    for finding in new.findings {
        if !finding.is_error() {
            shown.extend(finding.unless_known(|key| old.others.contains(key)));
        } else if finding.keys().iter().any(|key| old.errors.contains(key)) {
            shown.push(finding.clone());
        } else {
            shown.push(finding.clone().with_prefix("in NEW, "));
        }
    }
    shown
}
