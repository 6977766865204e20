//! A task together with what its templates gave.

use std::sync::Arc;

use super::{JobStandIns, Outcome, Outcomes, Task};
use crate::bosh::plan::Instance;
use crate::bosh::release::Template;

pub struct Evaluated<'a> {
    pub task: Task<'a>,
    pub outcomes: Outcomes,
}

/// One template on one instance.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub instance: &'a Instance,
    pub template: &'a Template,
    pub outcome: &'a Outcome,
    /// The instance before has the same outcome.
    pub is_repeat: bool,
}

impl Evaluated<'_> {
    /// Whether a template failed, and an unknown value may be the cause.
    pub fn is_undecided(&self) -> bool {
        let mut outcomes = self.distinct_runs().map(|run| run.outcome);
        outcomes.any(|outcome| outcome.failure.is_some() && outcome.unresolved.is_some())
    }

    /// The stand-ins with which a file of the instance with this index was made.
    pub fn stand_ins_of(&self, index: usize, destination: &str) -> Option<JobStandIns> {
        let mut stand_ins = self.task.stand_ins.clone()?;
        let row = self
            .task
            .instances
            .iter()
            .position(|one| one.index == index)?;
        let run = self
            .runs_on(row)
            .filter(|run| run.template.destination == destination)
            .last()?;
        stand_ins.choose(self.task.planned, &run.outcome.choices);
        Some(stand_ins)
    }

    /// Every template on every instance.
    pub fn runs(&self) -> impl Iterator<Item = Run<'_>> {
        (0..self.outcomes.len()).flat_map(|row| self.runs_on(row))
    }

    /// Like [`runs`](Self::runs), without the repeats.
    pub fn distinct_runs(&self) -> impl Iterator<Item = Run<'_>> {
        self.runs().filter(|run| !run.is_repeat)
    }

    /// Every template on the instance at this position of the task.
    pub fn runs_on(&self, row: usize) -> impl Iterator<Item = Run<'_>> {
        let outcomes = self.task.job.templates.iter().zip(&self.outcomes[row]);
        outcomes
            .enumerate()
            .map(move |(column, (template, outcome))| Run {
                instance: self.task.instances[row],
                template,
                outcome,
                is_repeat: row > 0 && Arc::ptr_eq(outcome, &self.outcomes[row - 1][column]),
            })
    }
}
