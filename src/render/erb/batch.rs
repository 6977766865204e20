//! One request to a worker: a job's templates, and the bindings and instances to run them on.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use super::catalog::Binding;
use super::marshal::Dump;
use super::reply;
use super::worker::Worker;
use crate::base::limits;
use crate::bosh::Target;
use crate::diagnostic::{Error, Rule};
use crate::render::{Failure, Outcome, Room};

/// The outcome of each of a batch's sources on one instance.
pub type OutcomeRow = Vec<Arc<Outcome>>;

pub struct Batch<'a> {
    pub target: Target,
    pub sources: &'a [&'a [u8]],
    pub forks: Vec<Fork<'a>>,
    pub room: &'a Room,
    /// How many instances of tasks it stands for.
    pub steps: usize,
}

/// The work of one forked Ruby.
pub struct Fork<'a> {
    pub binding: &'a Binding<'a>,
    /// One for each instance, in Marshal form.
    pub specs: Vec<&'a [u8]>,
}

/// Where Ruby stopped answering.
struct Breakdown {
    fork: usize,
    source: usize,
    outcome: Arc<Outcome>,
    /// The outcome in the other forks.
    skipped: Arc<Outcome>,
}

/// By the number of the source.
type Breakdowns = HashMap<usize, Breakdown>;

impl Batch<'_> {
    /// A guess at how long it takes, in no unit.
    pub fn cost(&self) -> usize {
        let bytes: usize = self.sources.iter().map(|source| source.len()).sum();
        let instances: usize = self.forks.iter().map(|fork| fork.specs.len()).sum();
        bytes * instances
    }

    /// Gives a row for each instance of each fork.
    ///
    /// A template that takes Ruby down fails alone: the batch is run again without it.
    pub fn run(&self, worker: &mut Worker) -> Result<Vec<OutcomeRow>, Error> {
        let mut broken = Breakdowns::new();
        loop {
            match self.attempt(worker, &broken) {
                Ok(rows) => return Ok(rows),
                Err(breakdown) => {
                    broken.insert(breakdown.source, breakdown);
                    worker.restart()?;
                }
            }
        }
    }

    fn attempt(
        &self,
        worker: &mut Worker,
        broken: &Breakdowns,
    ) -> Result<Vec<OutcomeRow>, Breakdown> {
        let wanted: Vec<usize> = (0..self.sources.len())
            .filter(|source| !broken.contains_key(source))
            .collect();
        if let Some(&first) = wanted.first() {
            worker
                .send(&self.request(&wanted))
                .map_err(|cause| Breakdown::new(0, first, &cause))?;
        }

        let mut rows: Vec<OutcomeRow> = Vec::new();
        for (number, fork) in self.forks.iter().enumerate() {
            for _ in &fork.specs {
                let row = self.receive_row(worker, number, rows.last(), broken)?;
                rows.push(row);
            }
        }
        Ok(rows)
    }

    fn receive_row(
        &self,
        worker: &mut Worker,
        fork: usize,
        previous: Option<&OutcomeRow>,
        broken: &Breakdowns,
    ) -> Result<OutcomeRow, Breakdown> {
        let mut row = OutcomeRow::new();
        for source in 0..self.sources.len() {
            let outcome = match broken.get(&source) {
                Some(breakdown) => breakdown.outcome_in(fork),
                None => receive(worker, self.room, previous.map(|row| &row[source]))
                    .map_err(|cause| Breakdown::new(fork, source, &cause))?,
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
        for Fork { binding, specs } in &self.forks {
            dump.array(4).binary(&binding.properties);
            dump.hash(binding.links.len());
            for (name, link) in &binding.links {
                dump.text(name.as_bytes()).binary(link);
            }
            dump.binary(&binding.facts).array(specs.len());
            for spec in specs {
                dump.binary(spec);
            }
        }
        dump.0
    }
}

fn receive(
    worker: &mut Worker,
    room: &Room,
    previous: Option<&Arc<Outcome>>,
) -> io::Result<Arc<Outcome>> {
    match reply::read_frame(&mut worker.replies)? {
        Some(outcome) => Ok(Arc::new(room.admit(outcome))),
        None => previous.cloned().ok_or(io::ErrorKind::InvalidData.into()),
    }
}

impl Breakdown {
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
