//! What `render` refuses to go without, though `validate` only counts it: variables, releases and links.

use super::Prepared;
use crate::bosh::interpolate::{missing_variable, missing_variables_in, references};
use crate::bosh::manifest::Name;
use crate::bosh::plan::{Definition, Instance, PlannedGroup, PlannedJob, Resolution};
use crate::diagnostic::{Diagnostic, Rule, Severity};
use crate::output;
use crate::render::{Evaluated, Run};
use crate::render::{Outcome, Task};

pub fn unmet(
    prepared: &Prepared<'_>,
    selected: &[(&PlannedGroup, &PlannedJob, Vec<&Instance>)],
    results: &[Evaluated<'_>],
) -> Vec<Diagnostic> {
    let selection = &prepared.inputs.selection;
    let mut faults = if selection.is_everything() {
        open_structure(prepared)
    } else {
        Vec::new()
    };
    for (group, planned, _) in selected {
        let unknowns = group
            .unknowns
            .iter()
            .chain([&planned.entry.name.node, &planned.properties]);
        let own = unknowns
            .flat_map(missing_variables_in)
            .chain(missing_release(planned))
            .chain(
                [&group.group.name, &planned.entry.name]
                    .into_iter()
                    .filter_map(unsafe_name),
            );
        faults.extend(own.map(|fault| fault.in_job(&planned.identity)));
    }
    for job @ Evaluated { task, .. } in results {
        let has_unknowns = !task.planned.properties.unknowns().is_empty();
        for Run { outcome, .. } in job
            .distinct_runs()
            .filter(|Run { template, .. }| selection.has_destination(&template.destination))
        {
            faults.extend(
                unmet_by_template(prepared, task, outcome, has_unknowns)
                    .into_iter()
                    .map(|fault| fault.in_job(&task.planned.identity)),
            );
        }
    }
    once_for_each_variable(faults)
}

/// The variables that may hide whole groups or jobs.
pub fn open_structure(prepared: &Prepared<'_>) -> Vec<Diagnostic> {
    let deployment = &prepared.loaded.world.deployment;
    let lists = deployment
        .root
        .get("instance_groups")
        .into_iter()
        .chain(deployment.root.items_of("instance_groups"));
    let names = deployment.groups.iter().flat_map(|group| {
        group
            .unknown_jobs()
            .chain([&group.name.node])
            .chain(group.jobs.iter().map(|job| &job.name.node))
    });
    lists
        .chain(names)
        .filter(|node| node.is_unknown())
        .flat_map(missing_variables_in)
        .collect()
}

fn missing_release(planned: &PlannedJob) -> Vec<Diagnostic> {
    let entry = &planned.entry;
    if !matches!(planned.definition, Definition::Unsupplied) || !entry.name.is_known() {
        return Vec::new();
    }
    let finding = match &entry.release {
        Some(release) if !release.is_known() => return missing_variables_in(&release.node),
        Some(release) => release.finding(
            Rule::ReleaseMissing,
            format!("release `{release}` was not supplied"),
        ),
        None => entry.name.finding(
            Rule::ReleaseMissing,
            format!("no supplied release has a job `{}`", entry.name),
        ),
    };
    vec![finding.with_help(
        "pass it with --release NAME=PATH or --releases-dir, or choose other jobs with --job",
    )]
}

fn unsafe_name(name: &Name) -> Option<Diagnostic> {
    (name.is_known() && !output::is_folder_name(name.as_str())).then(|| {
        name.finding(
            Rule::InvalidValue,
            format!("`{name}` cannot be the name of a folder"),
        )
    })
}

fn unmet_by_template(
    prepared: &Prepared<'_>,
    task: &Task<'_>,
    outcome: &Outcome,
    has_unknowns: bool,
) -> Vec<Diagnostic> {
    let job = &task.planned.entry.name;
    let Some(text) = &outcome.unresolved else {
        let lacking = outcome
            .failure
            .iter()
            .filter(|failure| failure.rule == Rule::NotChecked);
        let rule = |has_property: bool| {
            if has_property {
                Rule::PropertyMissing
            } else {
                Rule::TemplateFailed
            }
        };
        return lacking
            .map(|failure| {
                job.finding(
                    rule(failure.property.is_some()),
                    format!(
                        "cannot render `{job}`: {}",
                        crate::secrets::message::cause(task, failure)
                    ),
                )
            })
            .collect();
    };
    let link = task
        .planned
        .links
        .values()
        .find(|link| link.content.is_unknown() && link.content.key_text() == **text);
    match link.map(|link| &link.resolution) {
        Some(Resolution::Unavailable(why)) => vec![why.clone().with_severity(Severity::Error)],
        // The link's own fault is reported.
        Some(_) => Vec::new(),
        None => {
            let place = |name: &str| {
                prepared
                    .loaded
                    .documents
                    .iter()
                    .find_map(|filled| filled.missing.get(name))
                    .unwrap_or(job.span())
            };
            let missing: Vec<Diagnostic> = references(text)
                .map(|reference| {
                    missing_variable(reference.variable(), place(reference.variable()))
                })
                .collect();
            if missing.is_empty() && !has_unknowns {
                vec![job.finding(
                    Rule::VariableMissing,
                    format!("`{job}` reads a value that is unresolved"),
                )]
            } else {
                missing
            }
        }
    }
}

/// A variable or release is asked for once, at its first use, however many jobs need it.
fn once_for_each_variable(faults: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut first: indexmap::IndexMap<String, Diagnostic> = indexmap::IndexMap::new();
    for fault in faults {
        match first.get_mut(fault.message()) {
            Some(earlier) => earlier.absorb(fault),
            None => _ = first.insert(fault.message().to_owned(), fault),
        }
    }
    first.into_values().collect()
}
