//! The distinct jobs, bindings and instances among some tasks. Equal ones get one id.

use std::collections::HashMap;

use indexmap::IndexSet;

use super::{marshal, needs_ruby};
use crate::bosh::plan::Instance;
use crate::bosh::release::Job;
use crate::render::{Options, Task};
use crate::yaml::Node;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CodeId(usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct BindingId(usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SpecId(usize);

#[derive(Default)]
pub struct Catalog<'a> {
    jobs: IndexSet<JobCode<'a>>,
    bindings: IndexSet<Binding<'a>>,
    /// In Marshal form.
    specs: IndexSet<Vec<u8>>,
    // Many tasks point to one job or instance, which is read only the first time.
    job_ids: HashMap<*const Job, CodeId>,
    spec_ids: HashMap<*const Instance, SpecId>,
}

#[derive(PartialEq, Eq, Hash)]
struct JobCode<'a> {
    name: &'a str,
    /// The templates that need Ruby.
    sources: Vec<&'a [u8]>,
}

/// What a job's templates see besides their instance, each part in Marshal form.
#[derive(PartialEq, Eq, Hash)]
pub struct Binding<'a> {
    pub properties: Vec<u8>,
    pub links: Vec<(&'a str, Vec<u8>)>,
    /// The release, the AZ numbers, and whether anything is unknown.
    pub facts: Vec<u8>,
}

impl<'a> Catalog<'a> {
    pub fn add_job(&mut self, job: &'a Job) -> CodeId {
        *self
            .job_ids
            .entry(job)
            .or_insert_with(|| CodeId(self.jobs.insert_full(JobCode::of(job)).0))
    }

    pub fn add_binding(&mut self, task: &'a Task<'_>, options: &Options<'_>) -> BindingId {
        BindingId(self.bindings.insert_full(Binding::of(task, options)).0)
    }

    pub fn add_specs(&mut self, instances: &[&'a Instance]) -> Vec<SpecId> {
        let mut ids = Vec::new();
        for &instance in instances {
            let id = self
                .spec_ids
                .entry(instance)
                .or_insert_with(|| SpecId(self.specs.insert_full(marshal::dump(&instance.spec)).0));
            ids.push(*id);
        }
        ids
    }

    pub fn sources(&self, id: CodeId) -> &[&'a [u8]] {
        &self.jobs[id.0].sources
    }

    pub fn binding(&self, id: BindingId) -> &Binding<'a> {
        &self.bindings[id.0]
    }

    pub fn spec(&self, id: SpecId) -> &[u8] {
        &self.specs[id.0]
    }
}

impl<'a> JobCode<'a> {
    fn of(job: &'a Job) -> Self {
        let mut sources = Vec::new();
        for template in &job.templates {
            if needs_ruby(job, template) {
                sources.push(&*template.content);
            }
        }
        Self {
            name: &job.name,
            sources,
        }
    }
}

impl<'a> Binding<'a> {
    fn of(task: &'a Task<'_>, options: &Options<'_>) -> Self {
        let planned = task.planned;
        let mut has_unknowns = has_unknown(&planned.properties) || has_unknown(&planned.release);
        if let Some(instance) = task.instances.first() {
            has_unknowns |= has_unknown(&instance.spec);
        }
        let mut links = Vec::new();
        for (name, link) in task.links(options) {
            has_unknowns = has_unknowns || has_unknown(&link);
            links.push((name, marshal::dump(&link)));
        }
        let facts = Node::list([
            planned.release.clone(),
            task.plan.az_numbers.clone(),
            has_unknowns.into(),
        ]);
        Self {
            properties: marshal::dump(&planned.properties),
            links,
            facts: marshal::dump(&facts),
        }
    }
}

fn has_unknown(node: &Node) -> bool {
    !node.unknowns().is_empty()
}
