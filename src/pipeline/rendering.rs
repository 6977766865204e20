//! Turns planned deployments into files, for `render`, `diff` and `test`.

use std::collections::HashSet;

use rayon::prelude::*;

use super::evaluation::{Evaluation, Purpose, evaluate};
use super::{Findings, Planned, Policy, Workspace, assumptions, failures, needs};
use crate::diagnostic::{self, Diagnostic, Error, JobId};
use crate::output::Rendered;
use crate::render::Evaluated;
use crate::rules::{self, Depth};

/// The files of each deployment, or why it has none.
pub fn render<'a>(
    workspace: &Workspace<'_>,
    deployments: &[&'a Planned<'a>],
    purpose: Purpose,
) -> Result<Vec<Result<Rendered, Error>>, Error> {
    let all = render_in_part(workspace, deployments, purpose)?;
    Ok(all.into_iter().map(Rendered::unless_faulty).collect())
}

/// The files of each job that gave all of its own. The findings, errors too, say why others did
/// not.
pub fn render_in_part<'a>(
    workspace: &Workspace<'_>,
    deployments: &[&'a Planned<'a>],
    purpose: Purpose,
) -> Result<Vec<Rendered>, Error> {
    let evaluations = evaluate(workspace, deployments, purpose)?;
    let ruby_version = workspace.rubies.version();
    evaluations
        .par_iter()
        .map(|evaluation| files(evaluation, ruby_version))
        .collect()
}

/// A name that cannot be found may only be hidden by a fault, which is then the thing to report.
pub fn verify_selection(planned: &Planned<'_>) -> Result<(), Error> {
    let Err(error) = planned.check_selection() else {
        return Ok(());
    };
    let mut findings = before_templates(planned);
    findings.planning.extend(needs::open_structure(planned));
    let mut faults = Policy::of(planned.loaded.member)?.apply(findings, Depth::Render);
    faults.retain(|finding| finding.is_error() && finding.jobs().is_empty());
    if faults.is_empty() {
        Err(error)
    } else {
        Err(Error::invalid(faults))
    }
}

fn files(evaluation: &Evaluation<'_>, ruby_version: Option<&str>) -> Result<Rendered, Error> {
    let planned = evaluation.planned;
    let selection = &planned.loaded.member.inputs.selection;
    let mut findings = before_templates(planned);
    findings.planning.extend(needs::of_jobs(planned));
    findings.failures = needs::of_templates(evaluation);
    findings
        .failures
        .extend(failures::of_templates(&evaluation.jobs, selection));
    findings.notes = assumptions::of_render(&planned.loaded.world, &evaluation.jobs, ruby_version);

    let mut findings = Policy::of(planned.loaded.member)?.apply(findings, Depth::Render);
    super::paths::assign(Some(&planned.loaded.world), &mut findings);
    let mut broken = HashSet::new();
    if findings.iter().any(Diagnostic::is_error) {
        let jobs = evaluation.jobs.iter().filter(|job| !is_whole(job));
        broken.extend(jobs.map(|job| job.task.planned.identity.id));
    }
    let mut rendered = Rendered::new(&evaluation.jobs, selection, diagnostic::tidy(findings));
    rendered.jobs.retain(|job| !broken.contains(&job.id));
    Ok(rendered)
}

fn is_whole(job: &Evaluated<'_>) -> bool {
    let mut runs = job.distinct_runs();
    job.task.group.unknowns.is_empty()
        && runs.all(|run| run.outcome.failure.is_none() && run.outcome.unresolved.is_none())
}

/// What the plan and the rules say of the selected jobs, and of the deployment as a whole.
fn before_templates(planned: &Planned<'_>) -> Findings {
    let mut findings = Findings {
        planning: planned.findings(),
        of_inputs: rules::inputs(&planned.subject(), Depth::Render),
        ..Findings::default()
    };
    if !planned.loaded.member.inputs.selection.is_everything() {
        let jobs = planned.selected_jobs();
        let selected: HashSet<JobId> = jobs.iter().map(|job| job.planned.identity.id).collect();
        findings
            .planning
            .retain(|finding| concerns(finding, &selected));
        findings
            .of_inputs
            .retain(|finding| concerns(finding, &selected));
    }
    findings
}

fn concerns(finding: &Diagnostic, selected: &HashSet<JobId>) -> bool {
    let jobs = finding.jobs();
    jobs.is_empty() || jobs.iter().any(|job| selected.contains(&job.id))
}
