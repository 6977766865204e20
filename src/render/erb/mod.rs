//! ERB jobs: does equal work once, and shares the rest among one Ruby per core.

mod batch;
mod catalog;
mod marshal;
pub mod reply;
mod rubies;
mod survey;
mod worker;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::{Options, Outcome, Outcomes, Room, Task};
use crate::base::progress::Meter;
use crate::bosh::plan::Plan;
use crate::bosh::release::{Engine, Job, Template};
use crate::diagnostic::Error;
use batch::{Batch, Fork, OutcomeRow};
use catalog::{BindingId, Catalog, CodeId, SpecId};
pub use rubies::Rubies;
pub use survey::Survey;

pub fn needs_ruby(job: &Job, template: &Template) -> bool {
    job.engine == Engine::Erb && template.mentions("<%")
}

/// A job and all that it sees besides its instance. On equal instances it has one result.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Setup {
    job: CodeId,
    binding: BindingId,
    /// The task's number, if it shares nothing with other tasks.
    isolated: Option<usize>,
}

/// A task, reduced to what decides its outcomes.
struct Order {
    plan: *const Plan,
    setup: Setup,
    specs: Vec<SpecId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct RowKey {
    setup: Setup,
    spec: SpecId,
}

/// Plans are kept apart, so that neither state nor a crash in one shows in another.
#[derive(PartialEq, Eq, Hash)]
struct BatchKey {
    plan: *const Plan,
    job: CodeId,
    isolated: Option<usize>,
}

/// What one plan asks of one job.
#[derive(Default)]
struct Demand {
    instances: IndexMap<Setup, IndexSet<SpecId>>,
    /// How many instances of tasks it stands for.
    steps: usize,
}

pub fn evaluate(
    tasks: &[&Task<'_>],
    rubies: &Rubies,
    options: &Options<'_>,
    meter: &Meter<'_>,
) -> Result<Vec<Outcomes>, Error> {
    let mut catalog = Catalog::default();
    let mut orders = Vec::new();
    for (number, task) in tasks.iter().enumerate() {
        orders.push(Order {
            plan: task.plan,
            setup: Setup {
                job: catalog.add_job(task),
                binding: catalog.add_binding(task, options),
                isolated: options.isolate_tasks.then_some(number),
            },
            specs: catalog.add_specs(&task.instances),
        });
    }

    let mut demands = demands(&orders);
    drop_repeats(&mut demands);
    let rows = fulfil(&demands, &catalog, rubies, &options.room, meter)?;
    let outcomes = tasks
        .iter()
        .zip(&orders)
        .map(|(task, order)| outcomes(task, order, &rows));
    Ok(outcomes.collect())
}

fn demands(orders: &[Order]) -> IndexMap<BatchKey, Demand> {
    let mut demands: IndexMap<BatchKey, Demand> = IndexMap::new();
    for order in orders {
        let key = BatchKey {
            plan: order.plan,
            job: order.setup.job,
            isolated: order.setup.isolated,
        };
        let demand = demands.entry(key).or_default();
        demand.steps += order.specs.len();
        let specs = demand.instances.entry(order.setup).or_default();
        specs.extend(&order.specs);
    }
    demands
}

/// Drops each setup whose instances an earlier plan has too. With one new instance it stays whole,
/// since a template may carry state from the others to that one.
fn drop_repeats(demands: &mut IndexMap<BatchKey, Demand>) {
    let mut seen = HashSet::new();
    for demand in demands.values_mut() {
        demand.instances.retain(|&setup, specs| {
            let before = seen.len();
            seen.extend(specs.iter().map(|&spec| RowKey { setup, spec }));
            seen.len() > before
        });
    }
}

fn fulfil(
    demands: &IndexMap<BatchKey, Demand>,
    catalog: &Catalog<'_>,
    rubies: &Rubies,
    room: &Room,
    meter: &Meter<'_>,
) -> Result<HashMap<RowKey, OutcomeRow>, Error> {
    let mut batches = Vec::new();
    let mut keys = Vec::new();
    for (key, demand) in demands {
        let sources = catalog.sources(key.job);
        if sources.is_empty() || demand.instances.is_empty() {
            meter.advance(demand.steps);
            continue;
        }
        let mut forks = Vec::new();
        for (&setup, specs) in &demand.instances {
            keys.extend(specs.iter().map(|&spec| RowKey { setup, spec }));
            forks.push(Fork {
                binding: catalog.binding(setup.binding),
                specs: specs.iter().map(|&spec| catalog.spec(spec)).collect(),
            });
        }
        batches.push(Batch {
            target: catalog.target(key.job),
            sources,
            forks,
            steps: demand.steps,
            room,
        });
    }

    // The first result stands, so that a random key is no difference between two plans.
    let mut rows = HashMap::new();
    for (key, row) in keys.into_iter().zip(rubies.run(&batches, meter)?) {
        rows.entry(key).or_insert(row);
    }
    Ok(rows)
}

/// Puts what Ruby gave among the job's templates that have no tag.
fn outcomes(task: &Task<'_>, order: &Order, rows: &HashMap<RowKey, OutcomeRow>) -> Outcomes {
    let plain: Vec<Option<Arc<Outcome>>> = task
        .job
        .templates
        .iter()
        .map(|template| verbatim(task, template))
        .collect();
    let mut outcomes = Vec::new();
    for &spec in &order.specs {
        let key = RowKey {
            setup: order.setup,
            spec,
        };
        let mut evaluated = rows.get(&key).into_iter().flatten();
        let mut row = Vec::new();
        for outcome in &plain {
            row.extend(outcome.as_ref().or_else(|| evaluated.next()).cloned());
        }
        outcomes.push(row);
    }
    outcomes
}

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
