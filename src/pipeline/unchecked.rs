//! Counts and names what `validate` could not check: variables, jobs, links and templates.

use std::collections::{BTreeMap, HashSet};

use indexmap::{IndexMap, IndexSet};

use super::Planned;
use super::evaluation::Evaluation;
use crate::base::source::Span;
use crate::bosh::interpolate;
use crate::bosh::manifest::JobEntry;
use crate::bosh::plan::{Definition, Plan, PlannedJob, Resolution};
use crate::bosh::release::Template;
use crate::diagnostic::{Diagnostic, JobId, Rule, wording};
use crate::render::{self, Run, Task};
use crate::secrets::message;

const LINK_OR_VARIABLE: &str = "a variable or link that is unknown here led to a failure";

pub fn notes(evaluation: &Evaluation<'_>) -> Vec<Diagnostic> {
    let plan = &evaluation.planned.plan;
    let mut notes = Vec::new();
    notes.extend(variables(evaluation.planned));
    notes.extend(unsupplied_jobs(plan));
    notes.extend(jobs_that_did_not_run(evaluation));
    notes.extend(links(plan));
    notes.extend(templates(evaluation));
    notes
}

/// Under `--var-errs`, a variable that no document declares is an error.
pub fn demanded_variables(planned: &Planned<'_>) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for (name, span) in missing_variables(planned) {
        if is_demanded(planned, name) {
            errors.push(interpolate::missing_variable(name, span));
        }
    }
    errors
}

fn missing_variables<'a>(planned: &'a Planned<'_>) -> BTreeMap<&'a String, &'a Span> {
    let last_first = planned.loaded.documents.iter().rev();
    last_first.flat_map(|filled| &filled.missing).collect()
}

fn is_demanded(planned: &Planned<'_>, name: &str) -> bool {
    let mut declarations = planned
        .loaded
        .documents
        .iter()
        .flat_map(|filled| &filled.declarations);
    planned.loaded.member.inputs.var_errs && !declarations.any(|declared| declared.name == name)
}

fn variables(planned: &Planned<'_>) -> Option<Diagnostic> {
    let mut open = missing_variables(planned);
    open.retain(|name, _| !is_demanded(planned, name));
    let (_, first) = open.first_key_value()?;
    let count = wording::count(open.len(), "variable");
    let message = format!("{count} without a value: {}", wording::names(open.keys()));
    Some(Diagnostic::new(Rule::NotChecked, first, message).counting(open.len()))
}

fn unsupplied_jobs(plan: &Plan) -> Option<Diagnostic> {
    let mut entries: Vec<&JobEntry> = Vec::new();
    for (_, planned) in plan.jobs() {
        if matches!(planned.definition, Definition::Unsupplied) {
            entries.push(&planned.entry);
        }
    }
    let first = entries.first()?;
    let mut jobs = IndexSet::new();
    let mut releases = IndexSet::new();
    for entry in &entries {
        jobs.insert(entry.name.as_str());
        releases.insert(entry.release.as_ref().unwrap_or(&entry.name).to_string());
    }
    let count = wording::count(jobs.len(), "job");
    let message = format!(
        "{count} not checked, for lack of {}",
        wording::names(releases)
    );
    let note = first
        .name
        .finding(Rule::NotChecked, message)
        .counting(jobs.len());
    Some(note.with_help("pass releases with --release NAME=PATH or --releases-dir"))
}

/// A group without instances renders nothing, so nothing of it is left to check.
fn jobs_that_did_not_run(evaluation: &Evaluation<'_>) -> Vec<Diagnostic> {
    let tasks = evaluation
        .jobs
        .iter()
        .map(|job| &job.task)
        .chain(&evaluation.skipped);
    let selected: HashSet<JobId> = tasks.map(|task| task.planned.identity.id).collect();
    let mut faulty = Vec::new();
    let mut unselected = Vec::new();
    for (group, planned) in evaluation.planned.plan.jobs() {
        if group.instances.is_empty() || matches!(planned.definition, Definition::Unsupplied) {
            continue;
        }
        if planned.runnable_job().is_none() {
            faulty.push(planned);
        } else if !selected.contains(&planned.identity.id) {
            unselected.push(planned);
        }
    }
    let mut notes = Vec::new();
    notes.extend(jobs_note(
        &faulty,
        "an error keeps the templates from running",
    ));
    notes.extend(jobs_note(
        &unselected,
        "the selection leaves the templates out",
    ));
    notes
}

fn jobs_note(jobs: &[&PlannedJob], why: &str) -> Option<Diagnostic> {
    let names: IndexSet<String> = jobs.iter().map(|job| job.entry.name.to_string()).collect();
    let count = wording::count(names.len(), "job");
    let message = format!(
        "{count} not checked, since {why}: {}",
        wording::names(&names)
    );
    let mut note = Diagnostic::new(Rule::NotChecked, jobs.first()?.entry.name.span(), message);
    for job in jobs {
        note = note.in_job(&job.identity);
    }
    Some(note.counting(names.len()))
}

fn links(plan: &Plan) -> Vec<Diagnostic> {
    let mut notes = Vec::new();
    for (_, planned) in plan.jobs() {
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
    notes
}

/// The templates that were not checked for one reason.
struct Templates<'a> {
    first: &'a PlannedJob,
    /// Each a job's name with a destination.
    files: IndexSet<(&'a str, &'a str)>,
}

#[derive(Default)]
struct ByReason<'a>(IndexMap<String, Templates<'a>>);

impl<'a> ByReason<'a> {
    fn add(&mut self, why: &str, task: &Task<'a>, template: &'a Template) {
        let templates = self.0.entry(why.to_owned()).or_insert(Templates {
            first: task.planned,
            files: IndexSet::new(),
        });
        templates
            .files
            .insert((&task.job.name, &template.destination));
    }
}

/// One note for each reason.
fn templates(evaluation: &Evaluation<'_>) -> Vec<Diagnostic> {
    let mut by_reason = ByReason::default();
    for task in &evaluation.skipped {
        for template in &task.job.templates {
            if render::needs_ruby(task.job, template) {
                by_reason.add("--no-templates runs no Ruby", task, template);
            }
        }
    }
    for job in &evaluation.jobs {
        for Run {
            template, outcome, ..
        } in job.distinct_runs()
        {
            let Some(failure) = &outcome.failure else {
                continue;
            };
            if outcome.unresolved.is_some() {
                by_reason.add(LINK_OR_VARIABLE, &job.task, template);
            } else if failure.rule == Rule::NotChecked {
                by_reason.add(&message::cause(&job.task, failure), &job.task, template);
            }
        }
    }
    let mut notes = Vec::new();
    for (why, Templates { first, files }) in by_reason.0 {
        let jobs: IndexSet<&str> = files.iter().map(|(job, _)| *job).collect();
        let count = wording::count(files.len(), "template");
        let message = format!("{count} of {} not checked: {why}", wording::names(jobs));
        notes.push(
            first
                .entry
                .name
                .finding(Rule::NotChecked, message)
                .counting(files.len()),
        );
    }
    notes
}
