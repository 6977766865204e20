//! Properties that no template reads and no link carries.

use super::SurveyedJob;
use crate::bosh::release::Engine;
use crate::diagnostic::{Diagnostic, Rule};

pub fn check(SurveyedJob { job, templates, .. }: &SurveyedJob<'_>) -> Vec<Diagnostic> {
    if job.engine == Engine::Jinja {
        let message = format!(
            "what the Jinja templates of job `{}` read is not checked",
            job.name
        );
        return vec![
            job.spec
                .finding(Rule::NotChecked, message)
                .with_help("`jobsmith test --coverage` runs them"),
        ];
    }
    let mut findings = Vec::new();
    for (name, property) in &job.properties {
        if !job.provides_property(name)
            && !templates.iter().any(|(_, survey)| survey.may_read(name))
        {
            let message = format!(
                "no template of job `{}` reads `{name}`, and no link carries it",
                job.name
            );
            findings.push(
                Diagnostic::new(Rule::UnreadProperty, &property.span, message)
                    .with_help("remove it, or use it")
                    .with_property(name),
            );
        }
    }
    findings
}
