//! The steps for commands that need the rendered files, and not only the findings.

use std::collections::HashSet;

use super::{Files, Findings, Planned, Policy, Work, Workspace};
use super::{assumptions, failures, missing_inputs};
use crate::diagnostic::{self, Diagnostic, Error, JobId};
use crate::output::Rendered;
use crate::render::{self, Evaluated, KEEP_ALL};
use crate::rules;

/// Runs `render`. It is the only command that skips the lints and the rules on rendered files.
pub fn render(workspace: &Workspace<'_>, planned: &Planned<'_>) -> Result<Rendered, Error> {
    let member = planned.loaded.member;
    let tasks = vec![Work::of(planned).tasks];
    let jobs = render::evaluate(tasks, &workspace.rubies, KEEP_ALL, workspace.progress)?.remove(0);
    let mut findings = before_templates(workspace, planned);
    findings.failures = failures::of_templates(&jobs, &member.inputs.selection);
    require_files(workspace, planned, &jobs, &mut findings);
    let findings = Policy::of(member)?.apply(findings, Files::Kept);
    files(planned, &jobs, findings).into_result()
}

/// Fails if the selection names a group or job that does not exist. If an error in the manifest may
/// be why the name is missing, that error is reported instead.
pub fn verify_selection(workspace: &Workspace<'_>, planned: &Planned<'_>) -> Result<(), Error> {
    let Err(error) = planned.check_selection() else {
        return Ok(());
    };
    let mut findings = before_templates(workspace, planned);
    findings
        .planning
        .extend(missing_inputs::structural_variables(planned));
    let mut errors = Policy::of(planned.loaded.member)?.apply(findings, Files::Kept);
    errors.retain(|finding| finding.is_error() && finding.jobs().is_empty());
    if errors.is_empty() {
        Err(error)
    } else {
        Err(Error::invalid(errors))
    }
}

fn before_templates(workspace: &Workspace<'_>, planned: &Planned<'_>) -> Findings {
    Findings {
        planning: planned.findings(),
        of_rules: rules::for_render(&planned.subject(workspace)),
        ..Findings::default()
    }
}

/// Adds the missing inputs and the assumptions of the selected files, and drops the findings that
/// are only about other jobs.
pub(super) fn require_files(
    workspace: &Workspace<'_>,
    planned: &Planned<'_>,
    jobs: &[Evaluated<'_>],
    findings: &mut Findings,
) {
    if !planned.loaded.member.inputs.selection.is_everything() {
        let jobs = planned.selected_jobs();
        let selected: HashSet<JobId> = jobs.iter().map(|job| job.planned.identity.id).collect();
        for stage in [
            &mut findings.planning,
            &mut findings.of_rules,
            &mut findings.notes,
        ] {
            stage.retain(|finding| concerns(finding, &selected));
        }
    }
    findings.planning.extend(missing_inputs::of_jobs(planned));
    let missing = missing_inputs::of_templates(planned, jobs);
    findings.failures.splice(0..0, missing);
    let ruby_version = workspace.rubies.version();
    let assumed = assumptions::of_files(&planned.loaded.plan_input, jobs, ruby_version);
    findings.notes.extend(assumed);
    findings.notes.extend(workspace.rubies.note_on_sandbox());
}

fn concerns(finding: &Diagnostic, selected: &HashSet<JobId>) -> bool {
    let jobs = finding.jobs();
    jobs.is_empty() || jobs.iter().any(|job| selected.contains(&job.id))
}

/// The files of each job that rendered completely. The findings say why the other jobs did not.
pub(super) fn files(
    planned: &Planned<'_>,
    jobs: &[Evaluated<'_>],
    findings: Vec<Diagnostic>,
) -> Rendered {
    let mut incomplete = HashSet::new();
    if findings.iter().any(Diagnostic::stops_render) {
        let jobs = jobs.iter().filter(|job| !is_complete(job));
        incomplete.extend(jobs.map(|job| job.task.planned.identity.id));
    }
    let selection = &planned.loaded.member.inputs.selection;
    let mut rendered = Rendered::new(jobs, selection, diagnostic::sort_and_dedup(findings));
    rendered.jobs.retain(|job| !incomplete.contains(&job.id));
    rendered
}

fn is_complete(job: &Evaluated<'_>) -> bool {
    let mut runs = job.distinct_runs();
    job.task.group.unknowns.is_empty()
        && runs.all(|run| run.outcome.failure.is_none() && run.outcome.unknown_read.is_none())
}
