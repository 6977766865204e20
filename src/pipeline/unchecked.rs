//! Counts what `validate` could not check: variables, jobs, links and templates.

use std::collections::{BTreeMap, HashSet};

use indexmap::{IndexMap, IndexSet};

use super::Prepared;
use crate::base::source::Span;
use crate::bosh::interpolate;
use crate::bosh::plan::{Definition, Resolution};
use crate::diagnostic::{Diagnostic, Rule, wording};
use crate::render::{self, Task};
use crate::render::{Evaluated, Run};
use crate::secrets::message;

const LINK_OR_VARIABLE: &str = "a variable or link that is unknown here led to a failure";

pub fn summarise(
    prepared: &Prepared<'_>,
    results: &[Evaluated<'_>],
    skipped: &[Task<'_>],
) -> Vec<Diagnostic> {
    let mut notes = variables(prepared);
    notes.extend(jobs(prepared));
    for (_, planned) in prepared.plan.jobs() {
        for link in planned.links.values() {
            if let Resolution::Unavailable(why) = &link.resolution
                && why.kind() == Rule::LinkMissing
            {
                notes.push(
                    why.clone()
                        .with_rule(Rule::NotChecked)
                        .in_job(&planned.identity),
                );
            }
        }
    }

    notes.extend(templates(results, skipped));
    notes
}

/// One note for each reason.
fn templates(results: &[Evaluated<'_>], skipped: &[Task<'_>]) -> Vec<Diagnostic> {
    let mut by_reason: IndexMap<String, Vec<(&Task<'_>, &str)>> = IndexMap::new();
    for task in skipped {
        for template in task
            .job
            .templates
            .iter()
            .filter(|template| render::needs_ruby(task.job, template))
        {
            by_reason
                .entry("--no-templates runs no Ruby".to_owned())
                .or_default()
                .push((task, &template.destination));
        }
    }
    for job @ Evaluated { task, .. } in results {
        for Run {
            template, outcome, ..
        } in job.distinct_runs()
        {
            let why = match &outcome.failure {
                Some(_) if outcome.unresolved.is_some() => LINK_OR_VARIABLE.to_owned(),
                Some(failure) if failure.rule == Rule::NotChecked => message::cause(task, failure),
                _ => continue,
            };
            by_reason
                .entry(why)
                .or_default()
                .push((task, &template.destination));
        }
    }
    let note = |(why, uses): (String, Vec<(&Task<'_>, &str)>)| {
        let files: IndexSet<(&str, &str)> = uses
            .iter()
            .map(|(task, destination)| (task.job.name.as_str(), *destination))
            .collect();
        let jobs: IndexSet<&str> = files.iter().map(|(job, _)| *job).collect();
        let message = format!(
            "{} of {} not checked: {why}",
            wording::count(files.len(), "template"),
            wording::names(jobs)
        );
        uses[0]
            .0
            .planned
            .entry
            .name
            .finding(Rule::NotChecked, message)
            .counting(files.len())
    };
    by_reason.into_iter().map(note).collect()
}

/// Under `--var-errs`, a variable that no document declares is an error.
fn variables(prepared: &Prepared<'_>) -> Vec<Diagnostic> {
    let documents = &prepared.loaded.documents;
    let declared: HashSet<&String> = documents
        .iter()
        .flat_map(|filled| &filled.declarations)
        .map(|declaration| &declaration.name)
        .collect();
    let missing: BTreeMap<&String, &Span> = documents
        .iter()
        .rev()
        .flat_map(|filled| &filled.missing)
        .collect();
    let (demanded, open): (Vec<_>, Vec<_>) = missing
        .into_iter()
        .partition(|(name, _)| prepared.inputs.var_errs && !declared.contains(name));
    let mut findings: Vec<Diagnostic> = demanded
        .into_iter()
        .map(|(name, span)| interpolate::missing_variable(name, span))
        .collect();
    if let Some((_, first)) = open.first() {
        let message = format!(
            "{} without a value: {}",
            wording::count(open.len(), "variable"),
            wording::names(open.iter().map(|(name, _)| name))
        );
        findings.push(Diagnostic::new(Rule::NotChecked, first, message).counting(open.len()));
    }
    findings
}

fn jobs(prepared: &Prepared<'_>) -> Option<Diagnostic> {
    let unsupplied: Vec<_> = prepared
        .plan
        .jobs()
        .filter(|(_, planned)| matches!(planned.definition, Definition::Unsupplied))
        .map(|(_, planned)| &planned.entry)
        .collect();
    let jobs: IndexSet<&str> = unsupplied.iter().map(|entry| entry.name.as_str()).collect();
    let releases: IndexSet<String> = unsupplied
        .iter()
        .map(|entry| entry.release.as_ref().unwrap_or(&entry.name).to_string())
        .collect();
    let message = format!(
        "{} not checked, for lack of {}",
        wording::count(jobs.len(), "job"),
        wording::names(releases)
    );
    Some(
        unsupplied
            .first()?
            .name
            .finding(Rule::NotChecked, message)
            .counting(jobs.len())
            .with_help("pass releases with --release NAME=PATH or --releases-dir"),
    )
}
