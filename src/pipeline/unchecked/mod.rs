//! Counts and names what `validate` could not check: variables, jobs, links and templates.

mod templates;
mod variables;

use std::collections::HashSet;

use indexmap::IndexSet;

use templates::UncheckedTemplates;
use variables::MissingVariables;

use super::Planned;
use crate::bosh::manifest::{Deployment, JobEntry};
use crate::bosh::plan::{JobDefinition, LinkResolution, Plan, PlannedJob};
use crate::diagnostic::{Diagnostic, JobId, Rule, Topic, wording};
use crate::inputs::Fetching;
use crate::output::report::{CheckedCount, Checks};
use crate::render::{Evaluated, Task};

pub struct Unchecked<'a> {
    planned: &'a Planned<'a>,
    /// The jobs whose templates ran, or would have but for `--no-templates`.
    evaluated: HashSet<JobId>,
    variables: MissingVariables<'a>,
    templates: UncheckedTemplates<'a>,
}

impl<'a> Unchecked<'a> {
    /// `skipped` are the jobs that could have run, but for `--no-templates`.
    pub fn of(planned: &'a Planned<'a>, jobs: &'a [Evaluated<'a>], skipped: Vec<Task<'a>>) -> Self {
        let tasks = jobs.iter().map(|job| &job.task).chain(&skipped);
        Self {
            planned,
            evaluated: tasks.map(|task| task.planned.identity.id).collect(),
            variables: MissingVariables::of(planned),
            templates: UncheckedTemplates::of(jobs, &skipped),
        }
    }

    /// The variables that `--var-errs` demands.
    pub fn errors(&self) -> Vec<Diagnostic> {
        self.variables.errors()
    }

    pub fn notes(&self) -> Vec<Diagnostic> {
        let plan = &self.planned.plan;
        let mut notes = self.variables.notes();
        let fetching = self.planned.loaded.member.inputs.fetching;
        notes.extend(unsupplied_jobs(plan, fetching));
        notes.extend(jobs_that_did_not_run(plan, &self.evaluated));
        notes.extend(links(plan));
        notes.extend(addon_jobs_without_a_manifest(
            &self.planned.loaded.plan_input.deployment,
        ));
        notes.extend(self.templates.notes());
        notes
    }

    /// Counts the checked jobs and templates. `shown` are the findings after the policy, which adds
    /// notes for jobs whose errors are ignored.
    pub fn checks(&self, shown: &[Diagnostic]) -> Checks {
        let mut unchecked_jobs = HashSet::new();
        let mut unchecked_templates = HashSet::new();
        for note in shown.iter().filter(|finding| finding.unchecked() > 0) {
            unchecked_jobs.extend(note.jobs());
            if let Some(Topic::Template(destination)) = note.topic() {
                unchecked_templates.extend(note.jobs().iter().map(|job| (job.id, destination)));
            }
        }

        let mut checks = Checks {
            generated: self.variables.generated(),
            ..Checks::default()
        };
        for (group, planned) in self.planned.plan.jobs() {
            if group.instances.is_empty() {
                continue;
            }
            let id = planned.identity.id;
            let all = planned.job().map_or(&[][..], |job| &job.templates);
            let mut templates = CheckedCount {
                checked: 0,
                total: all.len(),
            };
            if self.evaluated.contains(&id) {
                let checked = all.iter().filter(|one| {
                    !self.templates.has(id, one)
                        && !unchecked_templates.contains(&(id, &one.destination))
                });
                templates.checked = checked.count();
                if templates.checked == templates.total
                    && !unchecked_jobs.contains(&planned.identity)
                {
                    checks.jobs.checked += 1;
                }
            }
            checks.jobs.total += 1;
            checks.templates += templates;
        }
        checks
    }
}

fn unsupplied_jobs(plan: &Plan, fetching: Fetching) -> Option<Diagnostic> {
    let mut entries: Vec<&JobEntry> = Vec::new();
    for (_, planned) in plan.jobs() {
        if matches!(planned.definition, JobDefinition::Unsupplied) {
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
        .with_unchecked_count(jobs.len());
    let help = match fetching {
        Fetching::Off => "get releases with --fetch, or pass --release NAME=PATH or --releases-dir",
        _ => "pass releases with --release NAME=PATH or --releases-dir",
    };
    Some(note.with_help(help))
}

/// Groups without instances are left out, since they render nothing that could be checked.
fn jobs_that_did_not_run(plan: &Plan, evaluated: &HashSet<JobId>) -> Vec<Diagnostic> {
    let mut invalid = Vec::new();
    let mut unselected = Vec::new();
    let mut spec_only = Vec::new();
    for (group, planned) in plan.jobs() {
        if group.instances.is_empty() || matches!(planned.definition, JobDefinition::Unsupplied) {
            continue;
        }
        if planned.job().is_some_and(|job| job.is_spec_only) {
            spec_only.push(planned);
        } else if planned.runnable_job().is_none() {
            invalid.push(planned);
        } else if !evaluated.contains(&planned.identity.id) {
            unselected.push(planned);
        }
    }
    let mut notes = Vec::new();
    let note = jobs_note(
        &spec_only,
        "the Director gives only the spec, and no supplied release has the same job",
    );
    notes.extend(note.map(|note| {
        note.with_help(
            "properties and links were checked; for the templates, use --fetch or --release",
        )
    }));
    notes.extend(jobs_note(
        &invalid,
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
    Some(note.with_unchecked_count(names.len()))
}

fn addon_jobs_without_a_manifest(deployment: &Deployment) -> Option<Diagnostic> {
    deployment.lone_config?;
    let jobs = Vec::from_iter(deployment.addons.iter().flat_map(|addon| &addon.jobs));
    let names: IndexSet<String> = jobs.iter().map(|job| job.name.to_string()).collect();
    let count = wording::count(names.len(), "job");
    let message = format!(
        "{count} not checked, since no instance is there to run on: {}",
        wording::names(&names)
    );
    let note = jobs.first()?.name.finding(Rule::NotChecked, message);
    let note = note.with_help("pass the file with --runtime-config, beside a manifest");
    Some(note.with_unchecked_count(names.len()))
}

fn links(plan: &Plan) -> Vec<Diagnostic> {
    let mut notes = Vec::new();
    for (_, planned) in plan.jobs() {
        for link in planned.links.values() {
            if let LinkResolution::Unavailable(why) = &link.resolution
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
