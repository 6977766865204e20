//! One request to a worker: a job's templates, and the bindings and instances to run them on.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use super::catalog::Binding;
use super::marshal::Dump;
use super::worker::Worker;
use super::{Recipient, reply};
use crate::base::limits;
use crate::bosh::Target;
use crate::diagnostic::{Error, Rule};
use crate::render::{Failure, Outcome};

/// The outcome of each of a batch's sources on one instance.
pub type OutcomeRow = Vec<Arc<Outcome>>;

pub struct Batch<'a> {
    pub target: Target,
    pub sources: &'a [&'a [u8]],
    pub forks: Vec<Fork<'a>>,
}

/// The work of one forked Ruby.
pub struct Fork<'a> {
    pub binding: &'a Binding<'a>,
    /// Each instance's `spec` in Marshal form, with the tasks that wait for its outcomes.
    pub(super) instances: Vec<(&'a [u8], Vec<Recipient<'a>>)>,
}

/// The template at which Ruby exited, or ran past a limit.
struct Crash {
    fork: usize,
    source: usize,
    outcome: Arc<Outcome>,
    /// The outcome in the other forks.
    skipped: Arc<Outcome>,
}

/// By the number of the source.
type Crashes = HashMap<usize, Crash>;

impl Batch<'_> {
    /// A guess at how long the batch takes, only for ordering batches.
    pub fn cost(&self) -> usize {
        let bytes: usize = self.sources.iter().map(|source| source.len()).sum();
        let instances: usize = self.forks.iter().map(|fork| fork.instances.len()).sum();
        bytes * instances
    }

    /// For a job that has no template with a tag.
    pub fn finish_without_ruby(&self) {
        let instances = self.forks.iter().flat_map(|fork| &fork.instances);
        for recipient in instances.flat_map(|(_, recipients)| recipients) {
            recipient.deliver(&OutcomeRow::new());
        }
    }

    /// A template that crashes Ruby fails alone: the batch is run again without it.
    pub fn run(&self, worker: &mut Worker) -> Result<(), Error> {
        let mut crashes = Crashes::new();
        loop {
            match self.attempt(worker, &crashes) {
                Ok(()) => return Ok(()),
                Err(crash) => {
                    crashes.insert(crash.source, crash);
                    worker.restart()?;
                }
            }
        }
    }

    fn attempt(&self, worker: &mut Worker, crashes: &Crashes) -> Result<(), Crash> {
        let wanted: Vec<usize> = (0..self.sources.len())
            .filter(|source| !crashes.contains_key(source))
            .collect();
        if let Some(&first) = wanted.first() {
            worker
                .send(&self.request(&wanted))
                .map_err(|cause| Crash::new(0, first, &cause))?;
        }

        let mut row = OutcomeRow::new();
        for (number, fork) in self.forks.iter().enumerate() {
            for (_, recipients) in &fork.instances {
                row = self.receive_row(worker, number, &row, crashes)?;
                for recipient in recipients {
                    recipient.deliver(&row);
                }
            }
        }
        Ok(())
    }

    fn receive_row(
        &self,
        worker: &mut Worker,
        fork: usize,
        previous: &OutcomeRow,
        crashes: &Crashes,
    ) -> Result<OutcomeRow, Crash> {
        let mut row = OutcomeRow::new();
        for source in 0..self.sources.len() {
            let outcome = match crashes.get(&source) {
                Some(crash) => crash.outcome_in(fork),
                None => receive(worker, previous.get(source))
                    .map_err(|cause| Crash::new(fork, source, &cause))?,
            };
            row.push(outcome);
        }
        Ok(row)
    }

    /// `[sources, [[properties, {name => link}, facts, [spec]]]]`, where all but the sources are
    /// dumps themselves.
    fn request(&self, wanted: &[usize]) -> Vec<u8> {
        let mut dump = Dump::new();
        dump.array(2).array(wanted.len());
        for &source in wanted {
            dump.text(self.sources[source]);
        }
        dump.array(self.forks.len());
        for Fork { binding, instances } in &self.forks {
            dump.array(4).binary(&binding.properties);
            dump.hash(binding.links.len());
            for (name, link) in &binding.links {
                dump.text(name.as_bytes()).binary(link);
            }
            dump.binary(&binding.facts).array(instances.len());
            for (spec, _) in instances {
                dump.binary(spec);
            }
        }
        dump.0
    }
}

fn receive(worker: &mut Worker, previous: Option<&Arc<Outcome>>) -> io::Result<Arc<Outcome>> {
    match reply::read_frame(&mut worker.replies)? {
        Some(outcome) => Ok(Arc::new(outcome)),
        None => previous.cloned().ok_or(io::ErrorKind::InvalidData.into()),
    }
}

impl Crash {
    fn new(fork: usize, source: usize, cause: &io::Error) -> Self {
        let failure = match cause.kind() {
            io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut => {
                let seconds = limits::TEMPLATE_TIME.as_secs();
                let message = format!("it ran past the limit of {seconds} seconds");
                Failure::new(Rule::LimitExceeded, message)
            }
            io::ErrorKind::FileTooLarge => Failure::too_large(),
            _ => Failure::new(
                Rule::TemplateFailed,
                "Ruby exited or crashed while evaluating it",
            ),
        };
        Self {
            fork,
            source,
            outcome: failed(failure),
            skipped: failed(Failure::new(
                Rule::NotChecked,
                "it was skipped, having stopped Ruby on another instance",
            )),
        }
    }

    fn outcome_in(&self, fork: usize) -> Arc<Outcome> {
        if fork == self.fork {
            Arc::clone(&self.outcome)
        } else {
            Arc::clone(&self.skipped)
        }
    }
}

fn failed(failure: Failure) -> Arc<Outcome> {
    Arc::new(Outcome {
        failure: Some(failure),
        ..Outcome::default()
    })
}
