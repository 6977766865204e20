//! The rules of `release lint`, which compare a job's spec with its templates and its release.

mod missing_package;
pub mod packages;
mod spec_keys;
mod undeclared_in_link;
mod undeclared_read;
mod unread_property;

use crate::bosh::release::{Job, Release};
use crate::diagnostic::{Diagnostic, Rule};
use crate::render::JobSurvey;

pub struct SurveyedJob<'a> {
    pub release: &'a Release,
    pub job: &'a Job,
    /// The templates that contain Ruby, each with its survey.
    pub templates: JobSurvey<'a>,
}

const RULES: [fn(&SurveyedJob<'_>) -> Vec<Diagnostic>; 6] = [
    syntax_errors,
    missing_package::check,
    spec_keys::check,
    undeclared_in_link::check,
    undeclared_read::check,
    unread_property::check,
];

pub fn check(surveyed: &SurveyedJob<'_>) -> Vec<Diagnostic> {
    RULES.iter().flat_map(|rule| rule(surveyed)).collect()
}

fn syntax_errors(surveyed: &SurveyedJob<'_>) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for (template, survey) in &surveyed.templates {
        if let Some(line) = survey.syntax_error {
            let message = format!(
                "the template for {} is not valid Ruby",
                template.destination
            );
            let finding = Diagnostic::new(Rule::TemplateSyntax, &template.line_span(line), message);
            findings.push(finding.with_help(
                "look for an `end`, a bracket or a quote that is lacking or spare, here or above",
            ));
        }
    }
    findings
}
