//! ERB jobs: batches the work by job, and shares it among one Ruby per core.

mod marshal;
pub mod reply;
mod rubies;
mod worker;

use std::collections::HashMap;
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use indexmap::{IndexMap, IndexSet};

use super::{Failure, Options, Outcome, Outcomes, Task};
use crate::base::limits;
use crate::base::progress::Meter;
use crate::bosh::plan::Instance;
use crate::bosh::release::{Engine, Job, Template};
use crate::diagnostic::{Error, Rule};
use crate::yaml::Node;
use marshal::Dump;
pub use rubies::Rubies;
use worker::Worker;

pub fn needs_ruby(job: &Job, template: &Template) -> bool {
    job.engine == Engine::Erb && template.mentions("<%")
}

/// What a job's templates see besides their instance, each part in Marshal form.
#[derive(PartialEq, Eq, Hash)]
struct Binding<'a> {
    properties: Vec<u8>,
    links: Vec<(&'a str, Vec<u8>)>,
    /// The release, the AZ numbers, and whether anything is unknown.
    facts: Vec<u8>,
}

/// The work of one forked Ruby: a job's templates, and each distinct binding with its distinct instances.
#[derive(Default)]
struct Batch<'a> {
    sources: Vec<&'a [u8]>,
    bindings: IndexMap<Binding<'a>, IndexSet<Arc<[u8]>>>,
    /// How many instances of tasks it stands for.
    steps: usize,
    /// For each binding, the outcomes of `sources`.
    results: OnceLock<Vec<Outcomes>>,
}

/// Where a task's outcomes are found among the batches' results.
struct Place {
    /// For each template, whether Ruby evaluates it.
    tagged: Vec<bool>,
    batch: usize,
    binding: usize,
    /// For each instance.
    rows: Vec<usize>,
}

pub fn evaluate(
    tasks: &[&Task<'_>],
    rubies: &Rubies,
    options: &Options<'_>,
    meter: &Meter<'_>,
) -> Result<Vec<Outcomes>, Error> {
    let mut batches: IndexMap<(&str, Vec<&[u8]>, usize), Batch<'_>> = IndexMap::new();
    let mut specs: HashMap<*const Instance, Arc<[u8]>> = HashMap::new();
    let mut places = Vec::new();
    for (number, task) in tasks.iter().enumerate() {
        let tagged: Vec<bool> = task
            .job
            .templates
            .iter()
            .map(|template| needs_ruby(task.job, template))
            .collect();
        let sources: Vec<&[u8]> = task
            .job
            .templates
            .iter()
            .zip(&tagged)
            .filter(|(_, tagged)| **tagged)
            .map(|(template, _)| &*template.content)
            .collect();
        let entry = batches.entry((
            &task.job.name,
            sources.clone(),
            if options.isolate_tasks { number } else { 0 },
        ));
        let batch_index = entry.index();
        let batch = entry.or_insert_with(|| Batch {
            sources,
            ..Batch::default()
        });
        batch.steps += task.instances.len();
        let binding = batch.bindings.entry(Binding::of(task, options));
        let binding_index = binding.index();
        let distinct = binding.or_default();
        let spec_of = |&instance: &&Instance| {
            Arc::clone(
                specs
                    .entry(instance)
                    .or_insert_with(|| marshal::dump(&instance.spec).into()),
            )
        };
        let rows: Vec<usize> = task
            .instances
            .iter()
            .map(spec_of)
            .map(|spec| distinct.insert_full(spec).0)
            .collect();
        places.push(Place {
            tagged,
            batch: batch_index,
            binding: binding_index,
            rows,
        });
    }

    if let Some(version) = run_all(batches.values().collect(), rubies, meter)? {
        rubies.version.get_or_init(|| version);
    }
    let outcomes_of = |(
        task,
        Place {
            tagged,
            batch,
            binding,
            rows,
        },
    ): (&&Task<'_>, Place)| {
        let verbatim = |template: &Template| {
            Arc::new(Outcome {
                content: Some(Arc::clone(&template.content)),
                ..Outcome::default()
            })
        };
        let verbatim: Vec<Arc<Outcome>> = task.job.templates.iter().map(verbatim).collect();
        let row_of = |row: usize| {
            let mut evaluated = batches[batch]
                .results
                .get()
                .into_iter()
                .flat_map(|results| &results[binding][row]);
            verbatim
                .iter()
                .zip(&tagged)
                .filter_map(|(plain, &tagged)| {
                    if tagged {
                        evaluated.next()
                    } else {
                        Some(plain)
                    }
                })
                .cloned()
                .collect()
        };
        rows.into_iter().map(row_of).collect()
    };
    Ok(tasks.iter().zip(places).map(outcomes_of).collect())
}

impl<'a> Binding<'a> {
    fn of(task: &'a Task<'_>, options: &Options<'_>) -> Self {
        let links: Vec<(&str, Node)> = task.links(options).collect();
        let mut visible = links
            .iter()
            .map(|(_, link)| link)
            .chain([&task.planned.properties, &task.planned.release])
            .chain(task.instances.first().map(|instance| &instance.spec));
        let has_unknowns = visible.any(|node| !node.unknowns().is_empty());
        Self {
            properties: marshal::dump(&task.planned.properties),
            facts: marshal::dump(&Node::list([
                task.planned.release.clone(),
                task.plan.az_numbers.clone(),
                has_unknowns.into(),
            ])),
            links: links
                .iter()
                .map(|(name, link)| (*name, marshal::dump(link)))
                .collect(),
        }
    }
}

/// Returns Ruby's version, if any batch needed Ruby.
fn run_all(
    batches: Vec<&Batch<'_>>,
    rubies: &Rubies,
    meter: &Meter<'_>,
) -> Result<Option<String>, Error> {
    let (idle, mut queue): (Vec<_>, Vec<_>) = batches
        .into_iter()
        .partition(|batch| batch.sources.is_empty() || batch.steps == 0);
    meter.advance(idle.iter().map(|batch| batch.steps).sum());
    // The longest go first, so that the cores finish together.
    queue.sort_by_cached_key(|batch| {
        std::cmp::Reverse(
            batch
                .sources
                .iter()
                .map(|source| source.len())
                .sum::<usize>()
                * batch.steps,
        )
    });
    let next = AtomicUsize::new(0);
    let work = || {
        let mut worker = Worker::start(&rubies.program)?;
        while let Some(batch) = queue.get(next.fetch_add(1, Ordering::Relaxed)) {
            let results = batch.run(&mut worker, rubies)?;
            batch.results.get_or_init(|| results);
            meter.advance(batch.steps);
        }
        Ok(std::mem::take(&mut worker.version))
    };
    let count = std::thread::available_parallelism()
        .map_or(1, usize::from)
        .min(queue.len());
    std::thread::scope(|scope| {
        let threads: Vec<_> = (0..count).map(|_| scope.spawn(work)).collect();
        threads.into_iter().try_fold(None, |_, thread| {
            thread
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                .map(Some)
        })
    })
}

/// Where Ruby stopped answering.
struct Breakdown {
    binding: usize,
    source: usize,
    failure: Box<Failure>,
}

impl Batch<'_> {
    /// A template that takes Ruby down fails alone: the batch is run again without it.
    fn run(&self, worker: &mut Worker, rubies: &Rubies) -> Result<Vec<Outcomes>, Error> {
        let mut broken: HashMap<usize, (usize, Arc<Outcome>)> = HashMap::new();
        loop {
            match self.attempt(worker, &broken) {
                Ok(results) => return Ok(results),
                Err(Breakdown {
                    binding,
                    source,
                    failure,
                }) => {
                    broken.insert(
                        source,
                        (
                            binding,
                            Arc::new(Outcome {
                                failure: Some(*failure),
                                ..Outcome::default()
                            }),
                        ),
                    );
                    *worker = Worker::start(&rubies.program)?;
                }
            }
        }
    }

    fn attempt(
        &self,
        worker: &mut Worker,
        broken: &HashMap<usize, (usize, Arc<Outcome>)>,
    ) -> Result<Vec<Outcomes>, Breakdown> {
        let sent = worker
            .send(&self.request(|source| !broken.contains_key(&source)))
            .map_err(|cause| cause.kind());
        let skipped = Failure::new(
            Rule::NotChecked,
            "it was skipped, having stopped Ruby on another instance",
        );
        let skipped = Arc::new(Outcome {
            failure: Some(skipped),
            ..Outcome::default()
        });
        let mut latest: Vec<Option<Arc<Outcome>>> = vec![None; self.sources.len()];
        let mut receive = |binding: usize, source: usize| {
            if let Some((culprit, outcome)) = broken.get(&source) {
                return Ok(Arc::clone(if *culprit == binding {
                    outcome
                } else {
                    &skipped
                }));
            }
            let frame = sent
                .map_err(io::Error::from)
                .and_then(|()| reply::read_frame(&mut worker.replies));
            let outcome = frame.and_then(|frame| {
                frame
                    .map(Arc::new)
                    .or(latest[source].take())
                    .ok_or(io::ErrorKind::InvalidData.into())
            });
            let outcome = outcome.map_err(|cause| Breakdown {
                binding,
                source,
                failure: breakdown(&cause).into(),
            })?;
            Ok(Arc::clone(latest[source].insert(outcome)))
        };
        let rows = |(binding, instances): (usize, &IndexSet<Arc<[u8]>>)| {
            instances
                .iter()
                .map(|_| {
                    (0..self.sources.len())
                        .map(|source| receive(binding, source))
                        .collect()
                })
                .collect()
        };
        self.bindings.values().enumerate().map(rows).collect()
    }

    /// `[sources, [[properties, {name => link}, facts, [spec]]]]`, where all but the sources are dumps themselves.
    fn request(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<u8> {
        let sources: Vec<&[u8]> = self
            .sources
            .iter()
            .enumerate()
            .filter(|(index, _)| is_wanted(*index))
            .map(|(_, source)| *source)
            .collect();
        let mut dump = Dump::new();
        sources
            .iter()
            .fold(dump.array(2).array(sources.len()), |dump, source| {
                dump.text(source)
            });
        dump.array(self.bindings.len());
        for (binding, specs) in &self.bindings {
            dump.array(4)
                .binary(&binding.properties)
                .hash(binding.links.len());
            binding.links.iter().fold(&mut dump, |dump, (name, link)| {
                dump.text(name.as_bytes()).binary(link)
            });
            specs.iter().fold(
                dump.binary(&binding.facts).array(specs.len()),
                |dump, spec| dump.binary(spec),
            );
        }
        dump.0
    }
}

fn breakdown(cause: &io::Error) -> Failure {
    match cause.kind() {
        io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut => Failure::new(
            Rule::LimitExceeded,
            format!(
                "it ran past the limit of {} seconds",
                limits::TEMPLATE_TIME.as_secs()
            ),
        ),
        io::ErrorKind::FileTooLarge => Failure::too_large(),
        _ => Failure::new(
            Rule::TemplateFailed,
            "Ruby exited or crashed while evaluating it",
        ),
    }
}
