//! Runs jobs again with fakes for their variables, to learn what may be shown of their files.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::{Planned, Workspace};
use crate::bosh::plan::{Instance, Plan, PlannedGroup, PlannedJob, properties};
use crate::bosh::release::Job;
use crate::diagnostic::{Error, JobId};
use crate::render::{self, Failure, KEEP_ALL, Outcome, Outcomes, Task};
use crate::secrets::masking::{Redactor, StandInIndex, StandInReplacer, StandInSet};

/// A file that a deployment has rendered.
pub struct FileToMask<'a> {
    pub planned: &'a Planned<'a>,
    pub job: JobId,
    pub index: usize,
    pub destination: &'a str,
}

/// One job, on the instances that have a wanted file.
struct Shadowed<'a> {
    plan: &'a Plan,
    group: &'a PlannedGroup,
    planned: &'a PlannedJob,
    job: &'a Job,
    /// By position in the group.
    instances: IndexSet<usize>,
    wanted: Vec<Slot>,
    replacer: StandInReplacer<'a>,
    /// With fakes, then perhaps with the spec's defaults for those that were refused.
    attempts: Vec<Attempt>,
}

/// A file's place in a job's outcomes.
#[derive(Clone, Copy)]
struct Slot {
    row: usize,
    template: usize,
}

/// All that a job's templates see, with one set of fakes.
struct Stage {
    plan: Plan,
    planned: PlannedJob,
    instances: Vec<Instance>,
}

struct Attempt {
    legend: Arc<StandInIndex>,
    outcomes: [Outcomes; 2],
}

/// One for each file. Only jobs that see a variable run again.
pub fn redactors(
    workspace: &Workspace<'_>,
    files: &[FileToMask<'_>],
) -> Result<Vec<Redactor>, Error> {
    let mut jobs: IndexMap<(*const Plan, JobId), Shadowed<'_>> = IndexMap::new();
    let mut places = Vec::new();
    for file in files {
        let entry = jobs.entry((&file.planned.plan, file.job));
        let position = entry.index();
        let slot = entry.or_insert_with(|| Shadowed::new(file)).want(file);
        places.push((position, slot));
    }
    attempt(workspace, jobs.values_mut().collect())?;
    let mut refused = Vec::new();
    for job in jobs.values_mut() {
        if job.concede() {
            refused.push(job);
        }
    }
    attempt(workspace, refused)?;
    let veils = places.into_iter().map(|(job, slot)| jobs[job].veil(slot));
    Ok(veils.collect())
}

fn attempt(workspace: &Workspace<'_>, jobs: Vec<&mut Shadowed<'_>>) -> Result<(), Error> {
    let mut staged = Vec::new();
    for job in jobs {
        let stages = StandInSet::BOTH.map(|twin| job.stage(twin));
        if !job.replacer.has_replaced_nothing() {
            staged.push((job, stages));
        }
    }
    if staged.is_empty() {
        return Ok(());
    }
    let mut tasks = Vec::new();
    for (job, stages) in &staged {
        tasks.extend(stages.iter().map(|stage| vec![job.task(stage)]));
    }
    let evaluated = render::evaluate(tasks, &workspace.rubies, KEEP_ALL, workspace.progress)?;
    let results = evaluated.into_iter().flatten();
    let outcomes: Vec<Outcomes> = results.map(|job| job.outcomes).collect();
    let mut outcomes = outcomes.into_iter();
    for (job, _) in staged {
        job.attempts.push(Attempt {
            legend: Arc::new(job.replacer.index()),
            outcomes: StandInSet::BOTH.map(|_| outcomes.next().unwrap_or_default()),
        });
    }
    Ok(())
}

impl<'a> Shadowed<'a> {
    fn new(file: &FileToMask<'a>) -> Self {
        let plan = &file.planned.plan;
        let group = &plan.groups[file.job.group];
        let planned = &group.jobs[file.job.job];
        let job = planned.job().expect("a job that rendered is defined");
        Self {
            plan,
            group,
            planned,
            job,
            instances: IndexSet::new(),
            wanted: Vec::new(),
            replacer: StandInReplacer::new(job),
            attempts: Vec::new(),
        }
    }

    fn want(&mut self, file: &FileToMask<'_>) -> Slot {
        let instances = &self.group.instances;
        let position = instances.partition_point(|instance| instance.index < file.index);
        // Of two templates with one destination, the later one counts.
        let mut templates = self.job.templates.iter();
        let template = templates.rposition(|template| template.destination == file.destination);
        let slot = Slot {
            row: self.instances.insert_full(position).0,
            template: template.expect("a rendered file has a template"),
        };
        self.wanted.push(slot);
        slot
    }

    fn stage(&mut self, twin: StandInSet) -> Stage {
        let replacer = &mut self.replacer;
        let properties = replacer.replace(&self.planned.properties, twin);
        let mut planned = self.planned.with_properties(properties);
        planned.release = replacer.replace(&planned.release, twin);
        planned.own_spec_members = replacer.replace(&planned.own_spec_members, twin);
        for link in planned.links.values_mut() {
            link.content = replacer.replace(&link.content, twin);
        }
        let mut instances = Vec::new();
        for &position in &self.instances {
            let instance = &self.group.instances[position];
            let spec = replacer.replace(&instance.spec, twin);
            instances.push(instance.with_spec_and_vm(spec, replacer.replace(&instance.vm, twin)));
        }
        let plan = Plan {
            az_numbers: replacer.replace(&self.plan.az_numbers, twin),
            ..Plan::default()
        };
        Stage {
            plan,
            planned,
            instances,
        }
    }

    fn task<'s>(&'s self, stage: &'s Stage) -> Task<'s> {
        Task::new(
            &stage.plan,
            self.group,
            &stage.planned,
            self.job,
            stage.instances.iter().collect(),
        )
    }

    /// Whether a wanted template has failed, and a value from the spec may help.
    fn concede(&mut self) -> bool {
        let mut failures = Vec::new();
        for attempt in &self.attempts {
            for &slot in &self.wanted {
                let mut outcomes = attempt.at(slot).into_iter();
                failures.extend(outcomes.find_map(|outcome| outcome.failure.clone()));
            }
        }
        let mut has_conceded = false;
        for failure in &failures {
            has_conceded |= self.concede_to(failure);
        }
        has_conceded
    }

    /// The property that the template names, or else the last that it read of those that can yield.
    fn concede_to(&mut self, failure: &Failure) -> bool {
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

    fn veil(&self, slot: Slot) -> Redactor {
        let Some(first) = self.attempts.first() else {
            return Redactor::Unmasked;
        };
        let mut attempts = self.attempts.iter();
        let best = attempts.find(|attempt| attempt.shadows(slot).is_some());
        let best = best.unwrap_or(first);
        Redactor::Masked {
            index: Arc::clone(&best.legend),
            stand_in_renders: best.shadows(slot),
            source: Arc::clone(&self.job.templates[slot.template].content),
        }
    }
}

impl Attempt {
    fn at(&self, slot: Slot) -> [&Outcome; 2] {
        let outcomes = self.outcomes.each_ref();
        outcomes.map(|rows| &*rows[slot.row][slot.template])
    }

    fn shadows(&self, slot: Slot) -> Option<[Arc<[u8]>; 2]> {
        let [a, b] = self.at(slot);
        Some([a.content.clone()?, b.content.clone()?])
    }
}
