//! Properties that a provided link lists and the spec does not declare. The Director refuses each
//! manifest that does not set one.

use super::SurveyedJob;
use crate::diagnostic::{Diagnostic, Rule, Severity};

pub fn check(SurveyedJob { job, .. }: &SurveyedJob<'_>) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for link in &job.provides {
        for listed in &link.properties {
            let name = listed.key_text();
            if job.declares(&name) {
                continue;
            }
            let message = format!(
                "link `{}` carries `{name}`, which job `{}` does not declare",
                link.name, job.name
            );
            let finding = listed
                .finding(Rule::LinkInvalid, message)
                .with_severity(Severity::Warning)
                .with_help("declare it under `properties`, or take it off the list");
            findings.push(finding.suggesting(&name, job.properties.keys().map(String::as_str)));
        }
    }
    findings
}
