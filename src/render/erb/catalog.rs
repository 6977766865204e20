//! The distinct jobs, bindings and instances among some tasks. Equal ones get one id.

use std::collections::HashMap;

use indexmap::IndexSet;

use super::{marshal, needs_ruby};
use crate::bosh::Target;
use crate::render::{JobStandIns, StandInFidelity, Task};
use crate::yaml::{Map, Node, Value};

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
    /// By plan, group and index. The jobs of a group share each instance, which is read once.
    spec_ids: HashMap<(usize, usize, usize), SpecId>,
}

#[derive(PartialEq, Eq, Hash)]
struct JobCode<'a> {
    name: &'a str,
    target: Target,
    /// The templates that need Ruby.
    sources: Vec<&'a [u8]>,
}

/// What a job's templates see besides their instance, each part in Marshal form.
#[derive(PartialEq, Eq, Hash)]
pub struct Binding<'a> {
    pub properties: Vec<u8>,
    pub links: Vec<(&'a str, Vec<u8>)>,
    /// The release, the job's own members of `spec`, the AZ numbers, and what is unknown, as
    /// `Inputs` in job.rb reads them.
    pub facts: Vec<u8>,
}

impl<'a> Catalog<'a> {
    pub fn add_job(&mut self, task: &Task<'a>) -> CodeId {
        CodeId(self.jobs.insert_full(JobCode::of(task)).0)
    }

    pub fn add_binding(&mut self, task: &'a Task<'_>) -> BindingId {
        BindingId(self.bindings.insert_full(Binding::of(task)).0)
    }

    pub fn add_specs(&mut self, plan: usize, task: &Task<'_>) -> Vec<SpecId> {
        let mut ids = Vec::new();
        for instance in &task.instances {
            let id = self
                .spec_ids
                .entry((plan, task.planned.identity.id.group, instance.index))
                .or_insert_with(|| SpecId(self.specs.insert_full(marshal::dump(&instance.spec)).0));
            ids.push(*id);
        }
        ids
    }

    pub fn sources(&self, id: CodeId) -> &[&'a [u8]] {
        &self.jobs[id.0].sources
    }

    pub fn target(&self, id: CodeId) -> Target {
        self.jobs[id.0].target
    }

    pub fn binding(&self, id: BindingId) -> &Binding<'a> {
        &self.bindings[id.0]
    }

    pub fn spec(&self, id: SpecId) -> &[u8] {
        &self.specs[id.0]
    }
}

impl<'a> JobCode<'a> {
    fn of(task: &Task<'a>) -> Self {
        let job = task.job;
        let mut sources = Vec::new();
        for template in &job.templates {
            if task.runs(template) && needs_ruby(job, template) {
                sources.push(&*template.content);
            }
        }
        Self {
            name: &job.name,
            target: job.target,
            sources,
        }
    }
}

impl<'a> Binding<'a> {
    fn of(task: &'a Task<'_>) -> Self {
        let planned = task.planned;
        let stand_ins = task.stand_ins.as_ref();
        let mut links = Vec::new();
        for (name, link) in task.links_with_stand_ins() {
            links.push((name, marshal::dump(&link)));
        }
        let unknowns = unknown_branches(&Node::map([
            ("properties", planned.properties.clone()),
            ("links", Node::map(task.links())),
        ]));
        let mut facts = [&planned.release, &planned.own_spec_members]
            .into_iter()
            .chain(task.instances.first().map(|instance| &instance.spec));
        let has_unknown_facts = facts.any(|node| !node.unknowns().is_empty());

        let facts = Node::list([
            planned.release.clone(),
            planned.own_spec_members.clone(),
            task.plan.az_numbers.clone(),
            has_unknown_facts.into(),
            unknowns.unwrap_or_else(|| Map::new().into()),
            stand_ins.map(fidelity).unwrap_or_default(),
            stand_ins.map(hints).unwrap_or_default(),
            Node::list(stand_ins.map(|own| own.shapes.clone()).unwrap_or_default()),
            task.follows_branches.into(),
        ]);
        Self {
            properties: marshal::dump(task.properties()),
            links,
            facts: marshal::dump(&facts),
        }
    }
}

/// For each unknown value whose stand-in has the right class, whether it has the right form too.
fn fidelity(stand_ins: &JobStandIns) -> Node {
    let each = stand_ins.fidelity.iter();
    Node::map(each.map(|(text, fidelity)| {
        (
            text.as_str(),
            (*fidelity == StandInFidelity::SameForm).into(),
        )
    }))
}

fn hints(stand_ins: &JobStandIns) -> Node {
    let each = stand_ins.hints.iter();
    Node::map(each.map(|(text, values)| (text.as_str(), Node::list(values.clone()))))
}

/// Only the branches of the tree that lead to an unknown value, with null for a list's other items.
/// None if there is no such value.
fn unknown_branches(node: &Node) -> Option<Node> {
    match &node.value {
        Value::Unknown(_) => Some(node.clone()),
        Value::List(items) => {
            let kept: Vec<Option<Node>> = items.iter().map(unknown_branches).collect();
            let has_any = kept.iter().any(Option::is_some);
            has_any.then(|| Node::list(kept.into_iter().map(Option::unwrap_or_default)))
        }
        Value::Map(map) => {
            let mut kept = Map::new();
            for (key, value) in map.iter() {
                let branch = unknown_branches(value);
                if branch.is_some() || key.is_unknown() {
                    kept.insert(key.clone(), branch.unwrap_or_default());
                }
            }
            (!kept.is_empty()).then(|| kept.into())
        }
        _ => None,
    }
}
