//! How long work tells its caller that it advances. Only `cli` draws anything.

use std::sync::atomic::{AtomicUsize, Ordering};

/// Receives what is being done, how much of it is done, and how much there is.
pub type Progress<'a> = &'a (dyn Fn(&'static str, usize, usize) + Sync);

pub const SILENT: Progress<'static> = &|_, _, _| {};

/// Counts the steps of one stage, from any thread.
pub struct Meter<'a> {
    progress: Progress<'a>,
    stage: &'static str,
    done: AtomicUsize,
    total: usize,
}

impl<'a> Meter<'a> {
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
