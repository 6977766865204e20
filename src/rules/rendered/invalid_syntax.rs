//! Rendered JSON and YAML must parse.

use rayon::prelude::*;
use serde::de::IgnoredAny;

use crate::diagnostic::{Diagnostic, Rule, Severity};
use crate::render::formats::escape::Syntax;
use crate::render::{Evaluated, Run};

use crate::yaml;

pub fn check(results: &[Evaluated<'_>]) -> Vec<Diagnostic> {
    results.par_iter().flat_map_iter(of_job).collect()
}

fn of_job(job: &Evaluated<'_>) -> Vec<Diagnostic> {
    let task = &job.task;
    let mut findings = Vec::new();

    for Run {
        template, outcome, ..
    } in job
        .distinct_runs()
        .filter(|Run { outcome, .. }| outcome.unresolved.is_none())
    {
        // No manifest can mend a file that is copied as it is.
        let content = outcome
            .content
            .as_deref()
            .filter(|content| **content != *template.content && !content.trim_ascii().is_empty());
        if let Some(fault) =
            content.and_then(|content| syntax_fault(Syntax::of(&template.destination), content))
        {
            let finding = task.planned.entry.name.finding(
                Rule::OutputInvalid,
                format!(
                    "{} of job `{}` is not valid {fault}",
                    template.destination, task.job.name
                ),
            );
            let help = format!(
                "a value probably needs escaping; see the file with `render --job {} --show {}`",
                task.job.name, template.destination
            );
            // A template that is one block of code may be there only to raise, and its file read by nothing.
            let finding = if is_only_code(&template.content) {
                finding.with_severity(Severity::Warning)
            } else {
                finding
            };
            findings.push(
                finding
                    .with_related(&template.line_span(1), "rendered from this template")
                    .with_help(help)
                    .in_job(&task.planned.identity),
            );
        }
    }
    findings
}

/// Both parsers' syntax errors are fixed sentences, which quote nothing.
fn syntax_fault(syntax: Syntax, content: &[u8]) -> Option<String> {
    match syntax {
        Syntax::Json => serde_json::from_slice::<IgnoredAny>(content)
            .err()
            .map(|error| format!("JSON: {error}")),
        Syntax::Yaml => yaml::check_syntax(&String::from_utf8_lossy(content))
            .err()
            .map(|error| {
                let line = content
                    .iter()
                    .take(error.offset)
                    .filter(|byte| **byte == b'\n')
                    .count()
                    + 1;
                format!("YAML: {} at line {line}", error.problem)
            }),
        _ => None,
    }
}

fn is_only_code(source: &[u8]) -> bool {
    let source = String::from_utf8_lossy(source);
    let inside = source
        .trim()
        .strip_prefix("<%")
        .and_then(|rest| rest.strip_suffix("%>"));
    inside.is_some_and(|code| !code.contains("%>") && code.contains("raise"))
}
