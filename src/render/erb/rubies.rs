//! The Ruby processes of one run: at most one for each core and target, started when first needed.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;

use indexmap::IndexSet;

use super::batch::Batch;
use super::needs_ruby;
use super::survey::Surveys;
use super::worker::Worker;
use crate::bosh::Target;
use crate::bosh::release::Job;
use crate::diagnostic::Error;

/// Dropping it ends the processes.
pub struct Rubies {
    pub surveys: Surveys,
    program: PathBuf,
    version: OnceLock<String>,
    idle: Mutex<Vec<Worker>>,
}

impl Rubies {
    /// Starts nothing yet.
    pub fn new(program: &Path) -> Self {
        Self {
            surveys: Surveys::default(),
            program: program.to_owned(),
            version: OnceLock::new(),
            idle: Mutex::default(),
        }
    }

    /// Set once Ruby has run.
    pub fn version(&self) -> Option<&str> {
        self.version.get().map(String::as_str)
    }

    /// Adds to `surveys` what it lacks of these jobs.
    pub fn survey<'a>(&self, jobs: impl IntoIterator<Item = &'a Job>) -> Result<(), Error> {
        let mut sources = IndexSet::new();
        for job in jobs {
            let templates = job.templates.iter().filter(|one| needs_ruby(job, one));
            sources.extend(templates.map(|template| &*template.content));
        }
        let lacking = self.surveys.lacking(&Vec::from_iter(sources));
        if lacking.is_empty() {
            return Ok(());
        }
        let mut worker = self.worker_for(Target::Director)?;
        self.surveys.complete(&mut worker, &lacking)?;
        self.idle().push(worker);
        Ok(())
    }

    pub(super) fn run(&self, mut batches: Vec<Batch<'_>>) -> Result<(), Error> {
        // The longest are popped first, so that the cores finish together.
        batches.sort_by_cached_key(Batch::cost);
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let count = cores.min(batches.len());
        let pending = Mutex::new(batches);
        thread::scope(|scope| {
            let mut threads = Vec::new();
            for _ in 0..count {
                threads.push(scope.spawn(|| self.work(&pending)));
            }
            for thread in threads {
                thread
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            }
            Ok(())
        })
    }

    fn work(&self, pending: &Mutex<Vec<Batch<'_>>>) -> Result<(), Error> {
        while let Some(batch) = pop(pending) {
            let mut worker = self.worker_for(batch.target)?;
            if batch.is_surveyed {
                // By the same worker, which then need not translate the ERB again.
                self.surveys.complete(&mut worker, batch.sources)?;
            }
            batch.run(&mut worker)?;
            self.idle().push(worker);
        }
        Ok(())
    }

    fn worker_for(&self, target: Target) -> Result<Worker, Error> {
        let waiting = self
            .idle()
            .extract_if(.., |worker| worker.target == target)
            .next();
        let worker = match waiting {
            Some(worker) => worker,
            None => Worker::start(&self.program, target)?,
        };
        self.version.get_or_init(|| worker.version.clone());
        Ok(worker)
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Worker>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn pop<T>(stack: &Mutex<Vec<T>>) -> Option<T> {
    stack.lock().unwrap_or_else(PoisonError::into_inner).pop()
}
