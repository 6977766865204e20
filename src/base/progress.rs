//! Progress reports from long-running work to its caller. Only `cli` draws them.

use std::sync::atomic::{AtomicUsize, Ordering};

/// Receives the name of the stage, the steps done, and the total of steps.
pub type Progress<'a> = &'a (dyn Fn(&'static str, usize, usize) + Sync);

pub const SILENT: Progress<'static> = &|_, _, _| {};

/// Counts the steps of one stage, from any thread.
pub struct ProgressCounter<'a> {
    progress: Progress<'a>,
    stage: &'static str,
    done: AtomicUsize,
    total: usize,
}

impl<'a> ProgressCounter<'a> {
    pub fn new(progress: Progress<'a>, stage: &'static str, total: usize) -> Self {
        Self {
            progress,
            stage,
            done: AtomicUsize::new(0),
            total,
        }
    }

    pub fn advance(&self, steps: usize) {
        let done = self.done.fetch_add(steps, Ordering::Relaxed) + steps;
        (self.progress)(self.stage, done, self.total);
    }
}
