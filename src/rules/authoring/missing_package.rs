//! Packages that a job lists and its release lacks.

use super::SurveyedJob;
use crate::diagnostic::{Diagnostic, Rule};

pub fn check(SurveyedJob { release, job, .. }: &SurveyedJob<'_>) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for package in job.spec.items_of("packages") {
        let name = package.key_text();
        match release.has_package(&name) {
            Some(true) => {}
            Some(false) => {
                let message = format!(
                    "job `{}` needs the package `{name}`, which the release lacks",
                    job.name
                );
                findings.push(
                    package
                        .finding(Rule::ReleaseInvalid, message)
                        .with_help("add it under packages/, or take it off the list"),
                );
            }
            None => {
                return vec![Diagnostic::without_span(
                    Rule::NotChecked,
                    "the jobs' packages are not checked, since there is no folder packages/",
                )];
            }
        }
    }
    findings
}
