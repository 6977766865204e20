//! The Ruby processes of one run: at most one for each core and target, started when first needed.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;

use super::batch::Batch;
use super::needs_ruby;
use super::sandbox::Sandbox;
use super::survey::{self, Survey};
use super::worker::{Launcher, Worker, cannot_run};
use crate::base::memo::Memo;
use crate::bosh::Target;
use crate::bosh::release::{Job, Template};
use crate::diagnostic::{Diagnostic, Error, Rule};
use crate::inputs::Sandboxing;

/// One for each side of a diff.
const STARTED_AHEAD: usize = 2;

pub type JobSurvey<'a> = Vec<(&'a Template, Arc<Survey>)>;

/// Dropping it ends the processes.
pub struct Rubies {
    /// By the template's source, so each is parsed once.
    surveys: Memo<Arc<[u8]>, Result<Arc<Survey>, Error>>,
    program: PathBuf,
    sandboxing: Sandboxing,
    launcher: OnceLock<Result<Arc<Launcher>, Error>>,
    version: OnceLock<String>,
    idle: Mutex<Vec<Worker>>,
}

impl Rubies {
    /// Starts nothing yet.
    pub fn new(program: &Path, sandboxing: Sandboxing) -> Self {
        Self {
            surveys: Memo::default(),
            program: program.to_owned(),
            sandboxing,
            launcher: OnceLock::new(),
            version: OnceLock::new(),
            idle: Mutex::default(),
        }
    }

    /// Lets Ruby start while the caller does other work. A failure shows when Ruby is needed.
    pub fn start_ahead(&self) {
        let Ok(launcher) = self.launcher() else {
            return;
        };
        for _ in 0..cores().min(STARTED_AHEAD) {
            self.idle()
                .extend(Worker::start(&launcher, Target::Director));
        }
    }

    fn launcher(&self) -> Result<Arc<Launcher>, Error> {
        self.launcher
            .get_or_init(|| self.new_launcher().map(Arc::new))
            .clone()
    }

    fn new_launcher(&self) -> Result<Launcher, Error> {
        let program = self.program.clone();
        if matches!(self.sandboxing, Sandboxing::NotAsked | Sandboxing::Refused) {
            return Ok(Launcher {
                program,
                sandbox: None,
            });
        }
        let sandbox = Sandbox::for_ruby(&program).map_err(|cause| cannot_run(&program, cause))?;
        if let Some(why) = sandbox
            .shortfall()
            .filter(|_| self.sandboxing == Sandboxing::Required)
        {
            return Err(Error::system(format!(
                "--sandbox cannot confine templates: {why}"
            )));
        }
        Ok(Launcher {
            program,
            sandbox: Some(sandbox),
        })
    }

    /// A note if Ruby has run, and this system could not give it the sandbox.
    pub fn note_on_sandbox(&self) -> Option<Diagnostic> {
        self.version.get()?;
        let why = self
            .launcher
            .get()?
            .as_ref()
            .ok()?
            .sandbox
            .as_ref()?
            .shortfall()?;
        let message =
            format!("templates ran with your access to files and the network, since {why}");
        let note = Diagnostic::without_span(Rule::NoSandbox, message);
        Some(
            note.with_help("for releases that you do not trust, use --no-templates or a container"),
        )
    }

    /// Set once Ruby has run.
    pub fn version(&self) -> Option<&str> {
        self.version.get().map(String::as_str)
    }

    /// Parsing takes about as long as rendering, so ask only where the answer may matter.
    pub fn survey(&self, template: &Template) -> Result<Arc<Survey>, Error> {
        self.surveys.get(Arc::clone(&template.content), || {
            let mut worker = self.worker_for(Target::Director)?;
            let survey = survey::run(&mut worker, template)?;
            self.idle().push(worker);
            Ok(Arc::new(survey))
        })
    }

    /// The survey of each template that has Ruby in it.
    pub fn survey_job<'a>(&self, job: &'a Job) -> Result<JobSurvey<'a>, Error> {
        let mut surveys = Vec::new();
        for template in job.templates.iter().filter(|one| needs_ruby(job, one)) {
            surveys.push((template, self.survey(template)?));
        }
        Ok(surveys)
    }

    pub(super) fn run(&self, mut batches: Vec<Batch<'_>>) -> Result<(), Error> {
        // The longest are popped first, so that the cores finish together.
        batches.sort_by_cached_key(Batch::cost);
        let count = cores().min(batches.len());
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
        let mut worker = match waiting {
            Some(worker) => worker,
            None => Worker::start(&self.launcher()?, target)?,
        };
        worker.wait_until_ready()?;
        self.version.get_or_init(|| worker.version.clone());
        Ok(worker)
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Worker>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Rubies {
    /// Each worker waits for its Ruby to end. All are stopped first, so that they end together.
    fn drop(&mut self) {
        for worker in self.idle().iter_mut() {
            worker.stop();
        }
    }
}

fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

fn pop<T>(stack: &Mutex<Vec<T>>) -> Option<T> {
    stack.lock().unwrap_or_else(PoisonError::into_inner).pop()
}
