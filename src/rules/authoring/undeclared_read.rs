//! Properties and links that a template asks for, and can never get.

use super::SurveyedJob;
use crate::diagnostic::{Diagnostic, Rule, Severity, wording};
use crate::render::Need;

pub fn check(SurveyedJob { job, templates, .. }: &SurveyedJob<'_>) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for (template, survey) in templates {
        for read in &survey.properties {
            if job.declares(&read.name) {
                continue;
            }
            let message = format!(
                "job `{}` reads `{}`, which its spec does not declare",
                job.name, read.name
            );
            let declared = job.properties.keys().map(String::as_str);
            let line = template.line_span(read.line);
            let finding = Diagnostic::new(Rule::UndeclaredRead, &line, message)
                .with_severity(severity(read.need))
                .with_help("a template sees only declared properties: add it to the spec")
                .suggesting(&read.name, wording::only_typo_match(&read.name, declared));
            findings.push(finding.with_property(&read.name));
        }
        let consumed: Vec<&str> = job.consumes.iter().map(|link| link.name.as_str()).collect();
        for read in &survey.links {
            if consumed.contains(&read.name.as_str()) {
                continue;
            }
            let message = format!(
                "job `{}` reads the link `{}`, which its spec does not consume",
                job.name, read.name
            );
            let line = template.line_span(read.line);
            let finding = Diagnostic::new(Rule::UndeclaredRead, &line, message)
                .with_severity(severity(read.need))
                .with_help("add it under `consumes`");
            findings.push(finding.suggesting(&read.name, consumed.iter().copied()));
        }
    }
    findings
}

fn severity(need: Need) -> Severity {
    match need {
        Need::Always => Severity::Error,
        Need::Sometimes | Need::Never => Severity::Warning,
    }
}
