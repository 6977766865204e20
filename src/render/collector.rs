//! Gathers a task's outcomes as an engine delivers them, and drops the files that are not wanted.

use std::sync::{Arc, Mutex, PoisonError};

use super::{Evaluated, Inspector, Outcome, Outcomes, Run, Task};
use crate::base::progress::ProgressCounter;

pub struct Collector<'a, 'c> {
    /// The number of the task's plan.
    pub plan: usize,
    pub task: Task<'a>,
    inspector: Inspector<'c>,
    meter: &'c ProgressCounter<'c>,
    rows: Mutex<Rows>,
}

#[derive(Default)]
struct Rows {
    kept: Outcomes,
    /// The row that arrived last, with all its files, and its position.
    latest: Vec<Arc<Outcome>>,
    latest_position: usize,
}

impl<'a, 'c> Collector<'a, 'c> {
    pub fn new(
        plan: usize,
        task: Task<'a>,
        inspector: Inspector<'c>,
        meter: &'c ProgressCounter<'c>,
    ) -> Self {
        let rows = Rows {
            kept: vec![Vec::new(); task.instances.len()],
            ..Rows::default()
        };
        Self {
            plan,
            task,
            inspector,
            meter,
            rows: Mutex::new(rows),
        }
    }

    /// `row` has the outcome of each template on the instance at `position`. After Ruby has
    /// crashed, a row may come a second time.
    pub fn add(&self, position: usize, row: Vec<Arc<Outcome>>) {
        let mut rows = self.rows.lock().unwrap_or_else(PoisonError::into_inner);
        let follows_latest = !rows.latest.is_empty() && position == rows.latest_position + 1;
        let mut kept = Vec::with_capacity(row.len());
        for (column, outcome) in row.iter().enumerate() {
            if follows_latest && Arc::ptr_eq(outcome, &rows.latest[column]) {
                kept.push(Arc::clone(&rows.kept[position - 1][column]));
            } else {
                kept.push(self.inspect(position, column, outcome));
            }
        }
        if rows.kept[position].is_empty() {
            self.meter.advance(1);
        }
        rows.kept[position] = kept;
        rows.latest = row;
        rows.latest_position = position;
    }

    fn inspect(&self, position: usize, column: usize, outcome: &Arc<Outcome>) -> Arc<Outcome> {
        let run = Run {
            instance: self.task.instances[position],
            template: &self.task.job.templates[column],
            outcome,
            is_repeat: false,
        };
        if outcome.content.is_none() || (self.inspector)(self.plan, &self.task, run) {
            return Arc::clone(outcome);
        }
        Arc::new(Outcome {
            content: None,
            ..Outcome::clone(outcome)
        })
    }

    pub fn finish(self) -> Evaluated<'a> {
        let rows = self.rows.into_inner();
        Evaluated {
            task: self.task,
            outcomes: rows.unwrap_or_else(PoisonError::into_inner).kept,
        }
    }
}
