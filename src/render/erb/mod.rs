//! Runs ERB jobs on one Ruby per core. Equal work is done once.

mod batch;
mod catalog;
mod marshal;
pub mod reply;
mod rubies;
mod sandbox;
mod survey;
mod worker;

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::{Collector, Outcome, Task};
use crate::bosh::release::{Engine, Job, Template};
use crate::diagnostic::Error;
use batch::{Batch, Fork, OutcomeRow};
use catalog::{BindingId, Catalog, CodeId, SpecId};
pub use rubies::{JobSurvey, Rubies};
pub use survey::Need;

pub fn needs_ruby(job: &Job, template: &Template) -> bool {
    job.engine == Engine::Erb && template.mentions("<%")
}

/// A job with its properties and links. Tasks with an equal setup and instance share a result.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Setup {
    job: CodeId,
    binding: BindingId,
    /// The task's number, if it shares nothing with other tasks.
    isolated: Option<usize>,
}

/// Plans are kept apart, so that neither state nor a crash in one shows in another.
#[derive(PartialEq, Eq, Hash)]
struct BatchKey {
    plan: usize,
    job: CodeId,
    isolated: Option<usize>,
}

/// An instance of a task, which waits for its row of outcomes.
struct Recipient<'a> {
    collector: &'a Collector<'a, 'a>,
    position: usize,
    /// For each of the job's templates, its outcome if Ruby has no part in that.
    without_ruby: Arc<[Option<Arc<Outcome>>]>,
}

pub fn evaluate(collectors: &[&Collector<'_, '_>], rubies: &Rubies) -> Result<(), Error> {
    let mut catalog = Catalog::default();
    let mut wanted: IndexMap<BatchKey, IndexMap<Setup, IndexSet<SpecId>>> = IndexMap::new();
    let mut recipients: HashMap<(Setup, SpecId), Vec<Recipient<'_>>> = HashMap::new();
    for (number, &collector) in collectors.iter().enumerate() {
        let task = &collector.task;
        let setup = Setup {
            job: catalog.add_job(task),
            binding: catalog.add_binding(task),
            isolated: task.is_isolated.then_some(number),
        };
        let templates = task.job.templates.iter();
        let without_ruby: Arc<[_]> = templates.map(|one| verbatim(task, one)).collect();
        let specs = catalog.add_specs(collector.plan, task);
        for (position, &spec) in specs.iter().enumerate() {
            recipients
                .entry((setup, spec))
                .or_default()
                .push(Recipient {
                    collector,
                    position,
                    without_ruby: Arc::clone(&without_ruby),
                });
        }
        let key = BatchKey {
            plan: collector.plan,
            job: setup.job,
            isolated: setup.isolated,
        };
        let setups = wanted.entry(key).or_default();
        setups.entry(setup).or_default().extend(specs);
    }

    let mut batches = Vec::new();
    for (key, setups) in wanted {
        let mut batch = Batch {
            target: catalog.target(key.job),
            sources: catalog.sources(key.job),
            forks: Vec::new(),
        };
        for (setup, specs) in setups {
            // The first plan that has an instance serves all, so that a random key is no
            // difference between two plans.
            let mut instances = Vec::new();
            for spec in specs {
                let waiting = recipients.remove(&(setup, spec)).unwrap_or_default();
                instances.push((catalog.spec(spec), waiting));
            }
            // With one new instance all run, since a template may carry state to that one.
            if instances.iter().any(|(_, waiting)| !waiting.is_empty()) {
                let binding = catalog.binding(setup.binding);
                batch.forks.push(Fork { binding, instances });
            }
        }
        if batch.sources.is_empty() {
            batch.finish_without_ruby();
        } else if !batch.forks.is_empty() {
            batches.push(batch);
        }
    }
    rubies.run(batches)
}

impl Recipient<'_> {
    /// Puts what Ruby gave among the outcomes of the job's other templates.
    fn deliver(&self, from_ruby: &OutcomeRow) {
        let mut from_ruby = from_ruby.iter();
        let mut row = Vec::with_capacity(self.without_ruby.len());
        for outcome in self.without_ruby.iter() {
            row.extend(outcome.as_ref().or_else(|| from_ruby.next()).cloned());
        }
        self.collector.add(self.position, row);
    }
}

/// The outcome of a template that does not run, or has no tag and is copied as it is.
fn verbatim(task: &Task<'_>, template: &Template) -> Option<Arc<Outcome>> {
    if !task.runs(template) {
        return Some(Arc::default());
    }
    if needs_ruby(task.job, template) {
        return None;
    }
    Some(Arc::new(Outcome {
        content: Some(Arc::clone(&template.content)),
        ..Outcome::default()
    }))
}
