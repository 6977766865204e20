//! Runs the templates of several deployments at once, so that what they have in common runs once.

use rayon::prelude::*;

use super::stand_ins::Understudy;
use super::unchecked::Unchecked;
use super::{Findings, Planned, Policy, Workspace, assumptions, failures, needs, outputs};
use crate::bosh::credentials::StandIns;
use crate::bosh::release::Engine;
use crate::diagnostic::{Diagnostic, Error};
use crate::inputs::Selection;
use crate::output::report::Checks;
use crate::render::{self, Evaluated, Options, Room, Task};
use crate::rules::{self, Depth};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Validate,
    Render,
    /// As to render, with each deployment kept apart from the others.
    TestWhole,
    /// The same, but only the selected templates run, and a job's case has no secrets.
    Test {
        follow_branches: bool,
    },
}

/// A deployment whose templates have run.
pub struct Evaluation<'a> {
    pub planned: &'a Planned<'a>,
    pub jobs: Vec<Evaluated<'a>>,
    /// The jobs that could have run, but for `--no-templates`.
    pub skipped: Vec<Task<'a>>,
}

pub fn evaluate<'a>(
    workspace: &Workspace<'_>,
    deployments: &[&'a Planned<'a>],
    purpose: Purpose,
) -> Result<Vec<Evaluation<'a>>, Error> {
    let mut evaluations = Vec::new();
    let mut tasks = Vec::new();
    let mut owners = Vec::new();
    let fakes = StandIns::default();
    for (position, &planned) in deployments.iter().enumerate() {
        let skips_ruby = purpose == Purpose::Validate && planned.loaded.member.inputs.no_templates;
        let mut skipped = Vec::new();
        let first = tasks.len();
        for mut task in runnable_tasks(planned) {
            if skips_ruby && task.job.engine == Engine::Erb {
                skipped.push(task);
                continue;
            }
            if matches!(purpose, Purpose::Test { .. }) {
                let inputs = &planned.loaded.member.inputs;
                task.destinations = inputs.selection.destinations.as_deref();
                task.is_public = inputs.is_literal;
            }
            tasks.push(task);
            owners.push(position);
        }
        if purpose == Purpose::Validate {
            add_stand_ins(&mut tasks[first..], &Understudy::new(planned, &fakes));
        }
        evaluations.push(Evaluation {
            planned,
            jobs: Vec::new(),
            skipped,
        });
    }
    let options = Options {
        doubt_absent_links: purpose == Purpose::Validate,
        isolate_tasks: matches!(purpose, Purpose::TestWhole | Purpose::Test { .. }),
        follow_branches: purpose
            == Purpose::Test {
                follow_branches: true,
            },
        room: match purpose {
            Purpose::Validate => Room::of(outputs::ROOM),
            _ => Room::unlimited(),
        },
        progress: workspace.progress,
    };
    let evaluated = render::evaluate(tasks, &workspace.rubies, &options)?;
    for (job, owner) in evaluated.into_iter().zip(owners) {
        evaluations[owner].jobs.push(job);
    }
    Ok(evaluations)
}

/// In parallel, since each fake certificate has to be signed.
fn add_stand_ins(tasks: &mut [Task<'_>], understudy: &Understudy<'_>) {
    tasks.par_iter_mut().for_each(|task| {
        if task.job.engine == Engine::Erb {
            task.stand_ins = Some(understudy.for_job(task.planned, task.job));
        }
    });
}

fn runnable_tasks<'a>(planned: &'a Planned<'_>) -> Vec<Task<'a>> {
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
    tasks
}

/// What `validate` has to say of a deployment, before any baseline.
pub struct Lint {
    pub findings: Vec<Diagnostic>,
    pub checks: Checks,
}

impl Evaluation<'_> {
    pub fn lint(&self, workspace: &Workspace<'_>) -> Result<Lint, Error> {
        let subject = self.planned.subject();
        let unchecked = Unchecked::of(self);
        let mut failures = failures::of_templates(&self.jobs, &Selection::default());
        failures.extend(unchecked.errors());
        let mut notes = assumptions::of_validate(subject.world);
        notes.extend(unchecked.notes());
        let mut of_inputs = rules::inputs(&subject, Depth::Lint);
        of_inputs.extend(needs::unsafe_names(self.planned));
        let findings = Findings {
            planning: self.planned.findings(),
            of_inputs,
            failures,
            of_outputs: outputs::check(&subject, &self.jobs, &workspace.rubies)?,
            notes,
        };
        let mut findings = Policy::of(self.planned.loaded.member)?.apply(findings, Depth::Lint);
        super::paths::assign(Some(subject.world), &mut findings);
        Ok(Lint {
            checks: unchecked.checks(&findings),
            findings,
        })
    }
}
