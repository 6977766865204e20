//! Properties and links that a template asks for, and can never get.

use super::Surveyed;
use crate::diagnostic::{Diagnostic, Rule, wording};

pub fn check(Surveyed { job, templates, .. }: &Surveyed<'_>) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for (template, survey) in templates {
        for read in survey
            .properties
            .iter()
            .filter(|read| !job.declares(&read.name))
        {
            let message = format!(
                "job `{}` reads `{}`, which its spec does not declare",
                job.name, read.name
            );
            findings.push(
                Diagnostic::new(
                    Rule::UndeclaredRead,
                    &template.line_span(read.line),
                    message,
                )
                .with_help("a template sees only declared properties: add it to the spec")
                .suggesting(
                    &read.name,
                    wording::sole_near_miss(&read.name, job.properties.keys().map(String::as_str)),
                )
                .with_property(&read.name),
            );
        }
        let consumed: Vec<&str> = job.consumes.iter().map(|link| link.name.as_str()).collect();
        for read in survey
            .links
            .iter()
            .filter(|read| !consumed.contains(&read.name.as_str()))
        {
            let message = format!(
                "job `{}` reads the link `{}`, which its spec does not consume",
                job.name, read.name
            );
            findings.push(
                Diagnostic::new(
                    Rule::UndeclaredRead,
                    &template.line_span(read.line),
                    message,
                )
                .with_help("add it under `consumes`")
                .suggesting(&read.name, consumed.iter().copied()),
            );
        }
    }
    findings
}
