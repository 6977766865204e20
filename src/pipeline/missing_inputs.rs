//! Errors for missing variables, releases and links. `render`, `diff` and `test` need these inputs,
//! whereas `validate` only counts them as not checked.

use super::Planned;
use crate::base::source::Span;
use crate::bosh::interpolate::{missing_variable, missing_variables_in, references};
use crate::bosh::manifest::Name;
use crate::bosh::plan::{JobDefinition, LinkResolution, PlannedJob};
use crate::diagnostic::{Diagnostic, Rule, Topic};
use crate::output;
use crate::render::{Evaluated, Failure, Task};
use crate::secrets::message;

/// The inputs that the selected jobs need, whatever their templates read.
pub fn of_jobs(deployment: &Planned<'_>) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    if deployment.loaded.member.inputs.selection.is_everything() {
        errors = structural_variables(deployment);
    }
    for selected in deployment.selected_jobs() {
        let planned = selected.planned;
        let mut own = Vec::new();
        let unknowns = selected.group.unknowns.iter();
        for node in unknowns.chain([&planned.entry.name.node, &planned.properties]) {
            own.extend(missing_variables_in(node));
        }
        own.extend(missing_release(planned));
        errors.extend(own.into_iter().map(|error| error.in_job(&planned.identity)));
    }
    errors.extend(unsafe_names(deployment));
    errors
}

/// Errors for groups and jobs whose names cannot be folder names. `validate` reports these too.
pub fn unsafe_names(deployment: &Planned<'_>) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for selected in deployment.selected_jobs() {
        let planned = selected.planned;
        for name in [selected.group.name(), &planned.entry.name] {
            errors.extend(unsafe_name(name).map(|error| error.in_job(&planned.identity)));
        }
    }
    errors
}

/// Errors for the missing variables that stand for a whole group or job, or for its name.
pub fn structural_variables(planned: &Planned<'_>) -> Vec<Diagnostic> {
    let deployment = &planned.loaded.plan_input.deployment;
    let mut nodes = Vec::new();
    nodes.extend(deployment.root.get("instance_groups"));
    nodes.extend(deployment.root.items_of("instance_groups"));
    for group in &deployment.groups {
        nodes.extend(group.unknown_jobs());
        nodes.push(&group.name.node);
        nodes.extend(group.jobs.iter().map(|job| &job.name.node));
    }
    nodes.retain(|node| node.is_unknown());
    nodes.into_iter().flat_map(missing_variables_in).collect()
}

/// The missing inputs that the selected templates tried to read.
pub fn of_templates(planned: &Planned<'_>, jobs: &[Evaluated<'_>]) -> Vec<Diagnostic> {
    let selection = &planned.loaded.member.inputs.selection;
    let mut errors = Vec::new();
    for job in jobs {
        let task = &job.task;
        for run in job.distinct_runs() {
            if !selection.has_destination(&run.template.destination) {
                continue;
            }
            let own = match (&run.outcome.unknown_read, &run.outcome.failure) {
                (Some(unknown), _) => unresolved(planned, task, unknown),
                (None, Some(failure)) if failure.rule == Rule::NotChecked => {
                    vec![unavailable(task, failure)]
                }
                _ => continue,
            };
            errors.extend(
                own.into_iter()
                    .map(|error| error.in_job(&task.planned.identity)),
            );
        }
    }
    errors
}

fn missing_release(planned: &PlannedJob) -> Vec<Diagnostic> {
    let entry = &planned.entry;
    if !matches!(planned.definition, JobDefinition::Unsupplied) || !entry.name.is_known() {
        return Vec::new();
    }
    let (name, message) = match &entry.release {
        Some(release) if !release.is_known() => return missing_variables_in(&release.node),
        Some(release) => (release, format!("release `{release}` was not supplied")),
        None => (
            &entry.name,
            format!("no supplied release has a job `{}`", entry.name),
        ),
    };
    let help =
        "get it with --fetch, --release NAME=PATH or --releases-dir, or choose jobs with --job";
    let finding = name.finding(Rule::ReleaseMissing, message).with_help(help);
    vec![finding.about(Topic::Release(name.to_string()))]
}

fn unsafe_name(name: &Name) -> Option<Diagnostic> {
    if !name.is_known() || output::is_folder_name(name.as_str()) {
        return None;
    }
    let message = format!("`{name}` cannot be the name of a folder");
    Some(name.finding(Rule::InvalidValue, message))
}

/// A template needs something that this machine lacks.
fn unavailable(task: &Task<'_>, failure: &Failure) -> Diagnostic {
    let job = &task.planned.entry.name;
    let rule = match failure.property {
        Some(_) => Rule::PropertyMissing,
        None => Rule::TemplateFailed,
    };
    let cause = message::cause(task, failure);
    job.finding(rule, format!("cannot render `{job}`: {cause}"))
}

/// `unknown` is the text of the unknown value that a template read.
fn unresolved(planned: &Planned<'_>, task: &Task<'_>, unknown: &str) -> Vec<Diagnostic> {
    for link in task.planned.links.values() {
        if link.content.is_unknown() && link.content.key_text() == unknown {
            return match &link.resolution {
                LinkResolution::Unavailable(why) => vec![why.clone()],
                // Planning has already reported why the link failed.
                _ => Vec::new(),
            };
        }
    }
    let mut missing = Vec::new();
    for reference in references(unknown) {
        let name = reference.variable();
        missing.push(missing_variable(
            name,
            first_use(name, unknown, planned, task),
        ));
    }
    if missing.is_empty() && task.planned.properties.unknowns().is_empty() {
        let job = &task.planned.entry.name;
        let message = format!("`{job}` reads a value that is unresolved");
        missing.push(job.finding(Rule::VariableMissing, message));
    }
    missing
}

/// The variable's first use in this deployment, or else its use in a link from another deployment.
fn first_use<'a>(
    variable: &str,
    unknown: &str,
    planned: &'a Planned<'_>,
    task: &Task<'a>,
) -> &'a Span {
    for filled in &planned.loaded.documents {
        if let Some(span) = filled.missing.get(variable) {
            return span;
        }
    }
    for link in task.planned.links.values() {
        for node in link.content.unknowns() {
            if node.key_text() == unknown {
                return &node.span;
            }
        }
    }
    task.planned.entry.name.span()
}
