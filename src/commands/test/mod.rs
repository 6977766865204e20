//! `jobsmith test`: finds the cases, renders them all together, and checks each.

mod case;
mod checker;
mod coverage;
mod discovery;
mod expected_finding;
#[cfg(feature = "cli")]
pub mod init;
mod inputs;
pub mod junit;
mod matcher;
mod mismatch;
pub mod present;
mod result;
mod setup;

use std::collections::BTreeSet;
use std::path::PathBuf;

use rayon::prelude::*;

use case::{Case, CaseSubject};
use checker::{CaseChecker, CaseOutcome};
use coverage::{Coverage, MissedBranches};
pub use inputs::{Goldens, TestInputs};
pub use result::{CaseResult, TestRun};

use crate::base::progress::Progress;
use crate::bosh::release::Engine;
use crate::diagnostic::Error;
use crate::inputs::Inputs;
use crate::inputs::project::Project;
use crate::pipeline::{self, Files, Neighbours, Planned, PlannedProject, Work, Workspace};

pub fn run(request: &TestInputs, progress: Progress<'_>) -> Result<TestRun, Error> {
    let files = discovery::case_files(&request.paths)?;
    let mut cases = Vec::new();
    for file in &files {
        cases.extend(case::load(file)?);
    }
    let mut stale = Vec::new();
    if request.goldens == Goldens::Rewrite {
        stale = discovery::stale_goldens(&files, &cases);
    }
    cases.retain(|case| is_wanted(case, request));
    if cases.is_empty() {
        return Err(Error::usage(format!(
            "there is no case to run; cases are in files named *{}",
            case::SUFFIX
        )));
    }

    let mut projects = Vec::new();
    for case in &cases {
        projects.push(Project::of(setup::inputs(case, &request.shared)?));
    }
    let shared = Project::of(request.shared.clone());
    let workspace = Workspace::for_all(
        &Vec::from_iter([&shared].into_iter().chain(&projects)),
        progress,
    );
    for member in projects.iter().flat_map(Project::chosen) {
        // A release that cannot be opened is no fault of one case.
        workspace.releases(&member.inputs)?;
    }
    let plans: Vec<PlannedProject<'_>> = cases
        .par_iter()
        .zip(&projects)
        .map(|(case, project)| plan(&workspace, case, project))
        .collect();
    let mut missed = MissedBranches::default();
    let all: Vec<PlannedCase<'_>> = cases.iter().zip(&plans).collect();
    let mut work = work_of(&all);
    for one in &mut work {
        limit_to_named_files(one, request.coverage);
    }
    let mut outcomes = run_cases(&workspace, &all, work, request.goldens, &mut missed)?;
    retry_with_all_templates(&workspace, &all, &mut outcomes, request.goldens)?;
    let mut gaps = Vec::new();
    if request.coverage {
        gaps = coverage(&workspace, &files, &cases, &plans)?.gaps(request.job.as_deref());
    }
    let mut results = Vec::new();
    for (case, outcome) in cases.into_iter().zip(outcomes) {
        results.push(CaseResult { case, outcome });
    }
    Ok(TestRun {
        results,
        stale,
        gaps,
        unreached: missed.lines(),
    })
}

fn is_wanted(case: &Case, request: &TestInputs) -> bool {
    let is_of_job = request.job.is_none() || request.job.as_deref() == case.job().as_deref();
    is_of_job
        && request
            .filter
            .as_ref()
            .is_none_or(|part| case.title().contains(part))
}

fn plan<'p>(workspace: &Workspace<'_>, case: &Case, project: &'p Project) -> PlannedProject<'p> {
    let mut planned_project = pipeline::plan(workspace, project, Neighbours::All);
    for planned in &mut planned_project.planned {
        setup::adjust(case, &mut planned.plan);
    }
    planned_project
}

type PlannedCase<'a> = (&'a Case, &'a PlannedProject<'a>);

fn work_of<'a>(cases: &[PlannedCase<'a>]) -> Vec<Work<'a>> {
    let mut all = Vec::new();
    for planned in cases
        .iter()
        .flat_map(|(_, planned_project)| &planned_project.planned)
    {
        let mut work = Work::of(planned);
        for task in &mut work.tasks {
            task.is_isolated = true;
        }
        all.push(work);
    }
    all
}

/// For the first try, only the templates that the case names run. A job's case has no secrets, so
/// its messages are not masked.
fn limit_to_named_files(work: &mut Work<'_>, follows_branches: bool) {
    let inputs = &work.planned.loaded.member.inputs;
    for task in &mut work.tasks {
        task.destinations = inputs.selection.destinations.as_deref();
        task.is_public = inputs.is_job_case;
        task.follows_branches = follows_branches;
    }
}

/// In a Director, a template may use what an earlier template of its job defines. So a case that
/// fails runs again with all templates, and with messages masked as in `validate`.
fn retry_with_all_templates(
    workspace: &Workspace<'_>,
    all: &[PlannedCase<'_>],
    outcomes: &mut [CaseOutcome],
    goldens: Goldens,
) -> Result<(), Error> {
    let (failed, first_outcomes): (Vec<PlannedCase<'_>>, Vec<&mut CaseOutcome>) = all
        .iter()
        .copied()
        .zip(outcomes)
        .filter(|(_, outcome)| !outcome.failures.is_empty())
        .unzip();
    let retried = run_cases(
        workspace,
        &failed,
        work_of(&failed),
        goldens,
        &mut MissedBranches::default(),
    )?;
    for (first_outcome, mut outcome) in first_outcomes.into_iter().zip(retried) {
        first_outcome.written.append(&mut outcome.written);
        if outcome.failures.is_empty() {
            first_outcome.failures.clear();
        }
    }
    Ok(())
}

fn run_cases(
    workspace: &Workspace<'_>,
    cases: &[PlannedCase<'_>],
    work: Vec<Work<'_>>,
    goldens: Goldens,
    missed: &mut MissedBranches,
) -> Result<Vec<CaseOutcome>, Error> {
    let mut rendered = Vec::new();
    for checked in pipeline::check(workspace, work, Files::Kept)? {
        let files = checked.rendered();
        missed.record(&files);
        rendered.push(files.into_result());
    }
    let mut rendered = rendered.into_iter();
    let mut outcomes = Vec::new();
    for &(case, planned_project) in cases {
        let planned = planned_project.planned.first();
        let checker = CaseChecker {
            case,
            goldens,
            workspace,
            planned_project,
            as_gcfg: planned.is_some_and(has_a_jinja_job),
        };
        let result = match planned_project.only() {
            Ok(_) => rendered.next().expect("each planned case has a result"),
            Err(error) => Err(error),
        };
        outcomes.push(checker.outcome(&result)?);
    }
    Ok(outcomes)
}

fn has_a_jinja_job(planned: &Planned<'_>) -> bool {
    let mut jobs = planned.plan.jobs().filter_map(|(_, planned)| planned.job());
    jobs.any(|job| job.engine == Engine::Jinja)
}

fn coverage(
    workspace: &Workspace<'_>,
    files: &[PathBuf],
    cases: &[Case],
    plans: &[PlannedProject<'_>],
) -> Result<Coverage, Error> {
    let mut coverage = Coverage::default();
    for (case, planned_project) in cases.iter().zip(plans) {
        for planned in &planned_project.planned {
            coverage.record(case, &planned.plan);
            if matches!(case.subject, CaseSubject::Job { .. }) {
                coverage.require(&planned.loaded.plan_input.releases);
            }
        }
    }
    let folders = files.iter().filter_map(|file| file.parent());
    let own_releases: BTreeSet<PathBuf> = folders.filter_map(setup::own_release).collect();
    for path in own_releases {
        let releases = workspace.releases(&Inputs::new("").release(None, path))?;
        coverage.require(&releases);
    }
    Ok(coverage)
}
