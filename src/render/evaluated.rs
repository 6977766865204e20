//! A task together with what its templates gave.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Outcome, Outcomes, Task};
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
    pub outcome: &'a Arc<Outcome>,
}

impl Evaluated<'_> {
    /// Every template on every instance.
    pub fn runs(&self) -> impl Iterator<Item = Run<'_>> {
        let rows = self.task.instances.iter().zip(&self.outcomes);
        rows.flat_map(|(instance, row)| self.runs_on(instance, row))
    }

    /// Like [`runs`](Self::runs), but an outcome that instances share comes once.
    pub fn distinct_runs(&self) -> impl Iterator<Item = Run<'_>> {
        let mut seen = HashSet::new();
        self.runs()
            .filter(move |run| seen.insert(Arc::as_ptr(run.outcome)))
    }

    fn runs_on<'a>(
        &'a self,
        instance: &'a Instance,
        row: &'a [Arc<Outcome>],
    ) -> impl Iterator<Item = Run<'a>> {
        let templates = self.task.job.templates.iter();
        templates.zip(row).map(move |(template, outcome)| Run {
            instance,
            template,
            outcome,
        })
    }
}
