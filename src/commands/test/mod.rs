//! `jobsmith test`: finds cases, renders them all in one go, and judges each.

mod case;
mod coverage;
mod discovery;
mod expected_finding;
mod inputs;
mod judge;
pub mod junit;
mod mismatch;
pub mod present;
mod result;
mod setup;

use std::collections::BTreeSet;
use std::path::PathBuf;

use rayon::prelude::*;

use case::{Case, Tested};
use coverage::{Coverage, MissedBranches};
pub use inputs::{Goldens, TestInputs};
use judge::{Judge, Verdict};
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

    let workspace = Workspace::new(&Project::of(request.shared.clone()), progress);
    let mut projects = Vec::new();
    for case in &cases {
        let inputs = setup::inputs(case, &request.shared)?;
        // A release that cannot be opened is no fault of one case.
        workspace.releases(&inputs)?;
        projects.push(Project::of(inputs));
    }
    let stages: Vec<PlannedProject<'_>> = cases
        .par_iter()
        .zip(&projects)
        .map(|(case, project)| plan(&workspace, case, project))
        .collect();
    let mut missed = MissedBranches::default();
    let all: Vec<Trial<'_>> = cases.iter().zip(&stages).collect();
    let mut work = work_of(&all);
    for one in &mut work {
        narrow(one, request.coverage);
    }
    let mut verdicts = judge(&workspace, &all, work, request.goldens, &mut missed)?;
    retry_as_a_whole(&workspace, &all, &mut verdicts, request.goldens)?;
    let mut gaps = Vec::new();
    if request.coverage {
        gaps = coverage(&workspace, &files, &cases, &stages)?.gaps(request.job.as_deref());
    }
    let mut results = Vec::new();
    for (case, verdict) in cases.into_iter().zip(verdicts) {
        results.push(CaseResult { case, verdict });
    }
    Ok(TestRun {
        results,
        stale,
        gaps,
        unreached: missed.lines(),
    })
}

fn is_wanted(case: &Case, request: &TestInputs) -> bool {
    let is_of_job = match (&case.subject, request.job.as_deref()) {
        (_, None) => true,
        (Tested::Job { name, .. }, Some(job)) => name.key_text() == job,
        (Tested::Deployment(_), Some(_)) => false,
    };
    is_of_job
        && request
            .filter
            .as_ref()
            .is_none_or(|part| case.title().contains(part))
}

fn plan<'p>(workspace: &Workspace<'_>, case: &Case, project: &'p Project) -> PlannedProject<'p> {
    let mut stages = pipeline::plan(workspace, project, Neighbours::All);
    for planned in &mut stages.planned {
        setup::adjust(case, &mut planned.plan);
    }
    stages
}

/// A case with its plan.
type Trial<'a> = (&'a Case, &'a PlannedProject<'a>);

fn work_of<'a>(trials: &[Trial<'a>]) -> Vec<Work<'a>> {
    let mut all = Vec::new();
    for planned in trials.iter().flat_map(|(_, stages)| &stages.planned) {
        let mut work = Work::of(planned);
        for task in &mut work.tasks {
            task.is_isolated = true;
        }
        all.push(work);
    }
    all
}

/// For the first try: only the templates that the case names run, and a job's case has no secrets.
fn narrow(work: &mut Work<'_>, follows_branches: bool) {
    let inputs = &work.planned.loaded.member.inputs;
    for task in &mut work.tasks {
        task.destinations = inputs.selection.destinations.as_deref();
        task.is_public = inputs.is_literal;
        task.follows_branches = follows_branches;
    }
}

/// In a Director, a template may use what an earlier one of its job defines. So a case that fails
/// gets a second run with all of them, and with messages masked as in `validate`.
fn retry_as_a_whole(
    workspace: &Workspace<'_>,
    all: &[Trial<'_>],
    verdicts: &mut [Verdict],
    goldens: Goldens,
) -> Result<(), Error> {
    let (failed, slots): (Vec<Trial<'_>>, Vec<&mut Verdict>) = all
        .iter()
        .copied()
        .zip(verdicts)
        .filter(|(_, verdict)| !verdict.failures.is_empty())
        .unzip();
    let retried = judge(
        workspace,
        &failed,
        work_of(&failed),
        goldens,
        &mut MissedBranches::default(),
    )?;
    for (slot, mut verdict) in slots.into_iter().zip(retried) {
        slot.written.append(&mut verdict.written);
        if verdict.failures.is_empty() {
            slot.failures.clear();
        }
    }
    Ok(())
}

fn judge(
    workspace: &Workspace<'_>,
    trials: &[Trial<'_>],
    work: Vec<Work<'_>>,
    goldens: Goldens,
    missed: &mut MissedBranches,
) -> Result<Vec<Verdict>, Error> {
    let mut rendered = Vec::new();
    for checked in pipeline::check(workspace, work, Files::Kept)? {
        let files = checked.rendered();
        missed.record(&files);
        rendered.push(files.into_result());
    }
    let mut rendered = rendered.into_iter();
    let mut verdicts = Vec::new();
    for &(case, stages) in trials {
        let planned = stages.planned.first();
        let judge = Judge {
            case,
            goldens,
            workspace,
            stages,
            as_gcfg: planned.is_some_and(has_a_jinja_job),
        };
        let result = match stages.only() {
            Ok(_) => rendered.next().expect("each planned case has a result"),
            Err(error) => Err(error),
        };
        verdicts.push(judge.verdict(&result)?);
    }
    Ok(verdicts)
}

fn has_a_jinja_job(planned: &Planned<'_>) -> bool {
    let mut jobs = planned.plan.jobs().filter_map(|(_, planned)| planned.job());
    jobs.any(|job| job.engine == Engine::Jinja)
}

fn coverage(
    workspace: &Workspace<'_>,
    files: &[PathBuf],
    cases: &[Case],
    stages: &[PlannedProject<'_>],
) -> Result<Coverage, Error> {
    let mut coverage = Coverage::default();
    for (case, stages) in cases.iter().zip(stages) {
        for planned in &stages.planned {
            coverage.record(case, &planned.plan);
            if matches!(case.subject, Tested::Job { .. }) {
                coverage.demand(&planned.loaded.plan_input.releases);
            }
        }
    }
    let folders = files.iter().filter_map(|file| file.parent());
    let own_releases: BTreeSet<PathBuf> = folders.filter_map(setup::own_release).collect();
    for path in own_releases {
        let releases = workspace.releases(&Inputs::new("").release(None, path))?;
        coverage.demand(&releases);
    }
    Ok(coverage)
}
