//! Renders jobs twice more, with stand-ins for their variables, to learn what may be shown of their
//! files. [`crate::secrets::masking`] compares the results.

mod inputs;

use std::ptr;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::{Planned, Workspace};
use crate::bosh::plan::{Instance, Plan, PlannedGroup, PlannedJob, properties};
use crate::bosh::release::Job;
use crate::bosh::stand_ins::StandInSet;
use crate::diagnostic::{Error, JobId};
use crate::render::{
    self, Choices, Failure, JobStandIns, KEEP_ALL, Outcome, Outcomes, Rubies, Task,
};
use crate::secrets::literal::LiteralSecrets;
use crate::secrets::masking::{Redactor, StandInIndex, StandInReplacer};

/// A file that a deployment has rendered.
pub struct FileToMask<'a> {
    pub planned: &'a Planned<'a>,
    pub job: JobId,
    pub index: usize,
    pub destination: &'a str,
    /// What the template got for the variables that have no value.
    pub stand_ins: Option<JobStandIns>,
    pub literal_secrets: Option<&'a LiteralSecrets>,
    /// Only the stand-ins are hidden.
    pub shows_given_values: bool,
}

impl<'a> FileToMask<'a> {
    /// For a file of which every variable has a value.
    pub fn new(planned: &'a Planned<'a>, job: JobId, index: usize, destination: &'a str) -> Self {
        Self {
            planned,
            job,
            index,
            destination,
            stand_ins: None,
            literal_secrets: None,
            shows_given_values: false,
        }
    }
}

/// A job, with the instances that have a file to mask.
struct JobToMask<'a> {
    plan: &'a Plan,
    group: &'a PlannedGroup,
    planned: PlannedJob,
    job: &'a Job,
    /// Their positions in the group.
    instances: IndexSet<usize>,
    files: Vec<OutcomeIndex>,
    replacer: StandInReplacer<'a>,
    /// The first has only stand-ins. If a template refuses one, a second has the spec's default.
    renders: Vec<DoubleRender>,
}

/// Where a file is in a job's [`Outcomes`].
#[derive(Clone, Copy)]
struct OutcomeIndex {
    row: usize,
    template: usize,
}

/// Everything that a job's templates see, with one set of stand-ins in place of its variables.
struct StandInInputs {
    plan: Plan,
    planned: PlannedJob,
    instances: Vec<Instance>,
}

/// The outcomes of a job with each of the two sets of stand-ins.
struct DoubleRender {
    index: Arc<StandInIndex>,
    outcomes: [Outcomes; 2],
}

/// Returns a redactor for each file. A job that gets no variable is not rendered again.
pub fn redactors(
    workspace: &Workspace<'_>,
    files: &[FileToMask<'_>],
) -> Result<Vec<Redactor>, Error> {
    // Both sides of a `diff` use the same job ids, so the key also has an index into `plans`.
    let mut plans: Vec<&Plan> = Vec::new();
    let mut jobs: IndexMap<(usize, JobId, Choices), JobToMask<'_>> = IndexMap::new();
    let mut positions = Vec::new();
    for file in files {
        let plan = &file.planned.plan;
        let known = plans.iter().position(|known| ptr::eq(*known, plan));
        let plan_index = known.unwrap_or(plans.len());
        if known.is_none() {
            plans.push(plan);
        }
        let choices = file.stand_ins.as_ref().map(|own| own.choices.clone());
        let entry = jobs.entry((plan_index, file.job, choices.unwrap_or_default()));
        let position = entry.index();
        let outcome = entry
            .or_insert_with(|| JobToMask::new(file, &workspace.rubies))
            .add_file(file);
        positions.push((position, outcome));
    }
    render_twice(workspace, jobs.values_mut().collect())?;
    let mut refused = Vec::new();
    for job in jobs.values_mut() {
        if job.fall_back_to_defaults() {
            refused.push(job);
        }
    }
    render_twice(workspace, refused)?;
    let redactors = positions
        .into_iter()
        .map(|(job, file)| jobs[job].redactor(file));
    Ok(redactors.collect())
}

fn render_twice(workspace: &Workspace<'_>, jobs: Vec<&mut JobToMask<'_>>) -> Result<(), Error> {
    let mut prepared = Vec::new();
    for job in jobs {
        let inputs = StandInSet::BOTH.map(|set| job.inputs_with(set));
        if !job.replacer.has_replaced_nothing() {
            prepared.push((job, inputs));
        }
    }
    if prepared.is_empty() {
        return Ok(());
    }
    let mut tasks = Vec::new();
    for (job, inputs) in &prepared {
        tasks.extend(inputs.iter().map(|one| vec![job.task(one)]));
    }
    let evaluated = render::evaluate(tasks, &workspace.rubies, KEEP_ALL, workspace.progress)?;
    let results = evaluated.into_iter().flatten();
    let outcomes: Vec<Outcomes> = results.map(|job| job.outcomes).collect();
    let mut outcomes = outcomes.into_iter();
    for (job, _) in prepared {
        job.renders.push(DoubleRender {
            index: Arc::new(job.replacer.index()),
            outcomes: StandInSet::BOTH.map(|_| outcomes.next().unwrap_or_default()),
        });
    }
    Ok(())
}

impl<'a> JobToMask<'a> {
    fn new(file: &FileToMask<'a>, rubies: &Rubies) -> Self {
        let plan = &file.planned.plan;
        let group = &plan.groups[file.job.group];
        let planned = &group.jobs[file.job.job];
        let job = planned.job().expect("a job that rendered is defined");
        let marked = inputs::marked(file, planned, job);
        let exceptions = inputs::exceptions(file, [planned, &marked], job, rubies);
        Self {
            plan,
            group,
            planned: marked,
            job,
            instances: IndexSet::new(),
            files: Vec::new(),
            replacer: StandInReplacer::new(job, exceptions),
            renders: Vec::new(),
        }
    }

    fn add_file(&mut self, file: &FileToMask<'_>) -> OutcomeIndex {
        let instances = &self.group.instances;
        let position = instances.partition_point(|instance| instance.index < file.index);
        // Of two templates with one destination, the later one counts.
        let mut templates = self.job.templates.iter();
        let template = templates.rposition(|template| template.destination == file.destination);
        let outcome = OutcomeIndex {
            row: self.instances.insert_full(position).0,
            template: template.expect("a rendered file has a template"),
        };
        self.files.push(outcome);
        outcome
    }

    fn inputs_with(&mut self, set: StandInSet) -> StandInInputs {
        let replacer = &mut self.replacer;
        let properties = replacer.replace(&self.planned.properties, set);
        let mut planned = self.planned.with_properties(properties);
        planned.release = replacer.replace(&planned.release, set);
        planned.own_spec_members = replacer.replace(&planned.own_spec_members, set);
        for link in planned.links.values_mut() {
            link.content = replacer.replace(&link.content, set);
        }
        let mut instances = Vec::new();
        for &position in &self.instances {
            let instance = &self.group.instances[position];
            let spec = replacer.replace(&instance.spec, set);
            instances.push(instance.with_spec_and_vm(spec, replacer.replace(&instance.vm, set)));
        }
        let plan = Plan {
            az_numbers: replacer.replace(&self.plan.az_numbers, set),
            ..Plan::default()
        };
        StandInInputs {
            plan,
            planned,
            instances,
        }
    }

    fn task<'s>(&'s self, inputs: &'s StandInInputs) -> Task<'s> {
        Task::new(
            &inputs.plan,
            self.group,
            &inputs.planned,
            self.job,
            inputs.instances.iter().collect(),
        )
    }

    /// Replaces the stand-ins that the templates refused by the spec's defaults. Returns whether
    /// any was replaced, so that another render may succeed.
    fn fall_back_to_defaults(&mut self) -> bool {
        let mut failures = Vec::new();
        for render in &self.renders {
            for &file in &self.files {
                let mut outcomes = render.at(file).into_iter();
                failures.extend(outcomes.find_map(|outcome| outcome.failure.clone()));
            }
        }
        let mut has_changed = false;
        for failure in &failures {
            has_changed |= self.fall_back_for(failure);
        }
        has_changed
    }

    /// Uses the default of the property that the failure names, or else of the last property that
    /// the template read and that has a default.
    fn fall_back_for(&mut self, failure: &Failure) -> bool {
        for name in failure.property.iter().chain(&failure.reads) {
            if let Some(property) = self.job.properties.get(name)
                && let Some(value) = properties::given_value(&self.planned.properties, name)
                && self
                    .replacer
                    .fall_back_to_default(&value, &property.default)
            {
                return true;
            }
        }
        false
    }

    fn redactor(&self, file: OutcomeIndex) -> Redactor {
        let Some(first) = self.renders.first() else {
            return Redactor::Unmasked;
        };
        let mut renders = self.renders.iter();
        let best = renders.find(|render| render.stand_in_renders(file).is_some());
        let best = best.unwrap_or(first);
        Redactor::Masked {
            index: Arc::clone(&best.index),
            stand_in_renders: best.stand_in_renders(file),
            source: Arc::clone(&self.job.templates[file.template].content),
        }
    }
}

impl DoubleRender {
    fn at(&self, file: OutcomeIndex) -> [&Outcome; 2] {
        let outcomes = self.outcomes.each_ref();
        outcomes.map(|rows| &*rows[file.row][file.template])
    }

    fn stand_in_renders(&self, file: OutcomeIndex) -> Option<[Arc<[u8]>; 2]> {
        let [a, b] = self.at(file);
        Some([a.content.clone()?, b.content.clone()?])
    }
}
