//! The one check behind `validate`, `diff` and `test`: every template, and every rule.

use std::collections::HashSet;

use rayon::prelude::*;

use super::stand_ins::StandInBuilder;
use super::unchecked::Unchecked;
use super::{Findings, Planned, Policy, Workspace, assumptions, failures, missing_inputs};
use super::{paths, rendering, second_try};
use crate::bosh::interpolate::rotation::Rotation;
use crate::bosh::release::Engine;
use crate::diagnostic::{Diagnostic, Error, JobId, Rule, Severity};
use crate::output::Rendered;
use crate::output::report::Checks;
use crate::render::{self, Evaluated, Run, Task};
use crate::rules::{self, OutputCheck, Subject};

/// Whether the caller needs the rendered files, or only the findings.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Files {
    /// Each file is dropped once the rules have seen it. A missing variable, release or link is
    /// counted as not checked.
    Dropped,
    /// Whatever keeps a selected file from being made is an error, which cannot be ignored.
    Kept,
    /// Like `Kept`, but a variable needs no value: the files are made with its stand-in.
    Compared,
}

/// A deployment, with the jobs to run.
pub struct Work<'a> {
    pub planned: &'a Planned<'a>,
    pub tasks: Vec<Task<'a>>,
}

pub struct Checked<'a> {
    pub planned: &'a Planned<'a>,
    pub jobs: Vec<Evaluated<'a>>,
    /// What the policy left. No baseline has been applied, and repeats are not folded.
    pub findings: Vec<Diagnostic>,
    pub checks: Checks,
}

/// Takes several deployments at once, so that what they have in common runs once.
pub fn check<'a>(
    workspace: &Workspace<'_>,
    deployments: Vec<Work<'a>>,
    files: Files,
) -> Result<Vec<Checked<'a>>, Error> {
    let mut all_planned = Vec::new();
    let mut all_tasks = Vec::new();
    let rotations = Vec::from_iter(
        deployments
            .iter()
            .map(|work| &work.planned.loaded.variables.rotation),
    );
    for mut work in deployments {
        work.prepare(files, &rotations);
        all_planned.push(work.planned);
        all_tasks.push(work.tasks);
    }
    let subjects: Vec<Subject<'_>> = all_planned
        .iter()
        .map(|one| one.subject(workspace))
        .collect();
    let outputs: Vec<OutputCheck<'_>> = subjects.iter().map(OutputCheck::new).collect();
    let inspector = |number: usize, task: &Task<'_>, run: Run<'_>| {
        outputs[number].add_file(task, run) || files != Files::Dropped
    };
    let mut results =
        render::evaluate(all_tasks, &workspace.rubies, &inspector, workspace.progress)?;
    second_try::run(workspace, &mut results, &inspector, files)?;
    let deployments = results.into_par_iter().enumerate();
    deployments
        .map(|(number, jobs)| {
            let planned = all_planned[number];
            let ((of_rules, mut lints), of_outputs) = rayon::join(
                || rules::inputs(&subjects[number]),
                || outputs[number].finish(&jobs),
            );
            lints.extend(of_outputs);
            let findings = Findings {
                planning: planned.findings(),
                of_rules,
                ..Findings::default()
            };
            conclude(workspace, planned, jobs, findings, lints, files)
        })
        .collect()
}

fn conclude<'a>(
    workspace: &Workspace<'_>,
    planned: &'a Planned<'a>,
    jobs: Vec<Evaluated<'a>>,
    mut findings: Findings,
    mut lints: Vec<Diagnostic>,
    files: Files,
) -> Result<Checked<'a>, Error> {
    let plan_input = &planned.loaded.plan_input;
    let unchecked = Unchecked::of(planned, &jobs, skipped_tasks(planned, files));
    // jobsmith reads past these faults, but the bosh CLI stops at them.
    let refused = findings.planning.extract_if(.., |finding| {
        finding.kind() == Rule::YamlSyntax && !finding.is_error()
    });
    lints.extend(refused.map(|finding| finding.with_severity(Severity::Error)));
    lints.extend(missing_inputs::unsafe_names(planned));
    for mut lint in lints {
        lint.set_lint(true);
        findings.of_rules.push(lint);
    }
    findings.failures = failures::of_templates(&jobs, &planned.loaded.member.inputs.selection);
    findings.notes = assumptions::of_plan(plan_input);
    findings.notes.extend(assumptions::of_stand_ins(&jobs));
    findings.notes.extend(unchecked.notes());
    match files {
        Files::Dropped => {
            findings.failures.extend(unchecked.errors());
            findings.notes.extend(workspace.rubies.note_on_sandbox());
        }
        Files::Kept => rendering::require_files(workspace, planned, &jobs, &mut findings),
        Files::Compared => {
            rendering::require_files(workspace, planned, &jobs, &mut findings);
            for stage in [&mut findings.planning, &mut findings.failures] {
                stage.retain(|finding| finding.kind() != Rule::VariableMissing);
            }
        }
    }
    let mut findings = Policy::of(planned.loaded.member)?.apply(findings, files);
    paths::assign(plan_input, &mut findings);
    Ok(Checked {
        checks: unchecked.checks(&findings),
        planned,
        jobs,
        findings,
    })
}

/// The jobs that could have run, but for `--no-templates`.
fn skipped_tasks<'a>(planned: &'a Planned<'a>, files: Files) -> Vec<Task<'a>> {
    let mut tasks = Work::of(planned).tasks;
    tasks.retain(|task| is_skipped(planned, task, files));
    tasks
}

fn is_skipped(planned: &Planned<'_>, task: &Task<'_>, files: Files) -> bool {
    files == Files::Dropped
        && planned.loaded.member.inputs.no_templates
        && task.job.engine == Engine::Erb
}

impl<'a> Work<'a> {
    /// All selected jobs that can run.
    pub fn of(planned: &'a Planned<'a>) -> Self {
        let mut tasks = Vec::new();
        for selected in planned.selected_jobs() {
            if let Some(job) = selected.planned.runnable_job() {
                tasks.push(Task::new(
                    &planned.plan,
                    selected.group,
                    selected.planned,
                    job,
                    selected.instances,
                ));
            }
        }
        Self { planned, tasks }
    }

    fn prepare(&mut self, files: Files, rotations: &[&Rotation]) {
        self.tasks
            .retain(|task| !is_skipped(self.planned, task, files));
        let builder = StandInBuilder::new(self.planned);
        let no_redact = self.planned.loaded.member.inputs.no_redact;
        // In parallel, since each stand-in for a certificate has to be signed.
        self.tasks.par_iter_mut().for_each(|task| {
            task.is_public |= no_redact;
            // A file that is needed has to be made one way or the other, and a note says which.
            task.doubts_absent_links = files == Files::Dropped;
            task.stand_ins = builder.for_job(task.planned, task.job, rotations);
        });
    }
}

impl Checked<'_> {
    /// The files of each job that gave all of its own. Only for [`Files::Kept`].
    pub fn rendered(&self) -> Rendered {
        rendering::files(self.planned, &self.jobs, self.findings.clone())
    }

    /// The files of each job in which no template failed. Only for [`Files::Compared`].
    pub fn rendered_with_stand_ins(&self) -> Rendered {
        let selection = &self.planned.loaded.member.inputs.selection;
        let mut rendered = Rendered::new(&self.jobs, selection, Vec::new());
        let mut failed = HashSet::new();
        for job in &self.jobs {
            if job.distinct_runs().any(|run| run.outcome.failure.is_some()) {
                failed.insert(job.task.planned.identity.id);
            }
        }
        rendered.jobs.retain(|job| !failed.contains(&job.id));
        rendered
    }

    pub fn job(&self, id: JobId) -> Option<&Evaluated<'_>> {
        self.jobs
            .iter()
            .find(|job| job.task.planned.identity.id == id)
    }
}
