//! The two deployments, their instances paired by id, and how their names may be shown.

use std::collections::HashMap;

use indexmap::IndexMap;

use crate::bosh::manifest::{Deployment, ExistingInstance, Group, Name};
use crate::bosh::plan::{Instance, PlanInput, PlannedGroup};
use crate::inputs::Selection;
use crate::pipeline::Planned;
use crate::secrets::literal::LiteralSecrets;
use crate::yaml::Node;

pub struct Sides<'a> {
    pub old: &'a Planned<'a>,
    pub new: &'a Planned<'a>,
    /// The deployment does not exist yet, and `old` is an empty manifest.
    pub is_new: bool,
    /// False with `--no-redact`.
    pub redact: bool,
    pub literal_secrets: LiteralSecrets,
    /// Each side's instances, by id.
    pub before: IndexMap<String, PlacedInstance<'a>>,
    pub after: IndexMap<String, PlacedInstance<'a>>,
    /// For each group with a variable in its name, the name as written, such as `((prefix))-web`.
    written_groups: HashMap<&'a str, String>,
}

/// An instance on one side, with its group and deployment.
#[derive(Clone, Copy)]
pub struct PlacedInstance<'a> {
    pub plan_input: &'a PlanInput,
    pub planned: &'a PlannedGroup,
    /// The index of `planned` among the groups of its side.
    pub group_position: usize,
    pub instance: &'a Instance,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct InstanceName<'a> {
    pub group: &'a str,
    pub index: usize,
}

impl<'a> Sides<'a> {
    pub fn new(old: &'a Planned<'a>, new: &'a Planned<'a>, is_new: bool, redact: bool) -> Self {
        let mut written_groups = HashMap::new();
        for planned in old.plan.groups.iter().chain(&new.plan.groups) {
            let name = planned.name();
            if redact && name.node.origin.is_some() {
                written_groups.insert(name.as_str(), name.to_string());
            }
        }
        let mut literal_secrets = LiteralSecrets::default();
        for (group, before) in old.plan.jobs() {
            // The job may have moved to another group.
            let mut same_job = Vec::from_iter(
                new.plan
                    .jobs()
                    .filter(|(_, job)| job.entry.name == before.entry.name),
            );
            same_job.sort_by_key(|(own, _)| own.name() != group.name());
            if let Some((_, after)) = same_job.first() {
                literal_secrets.add_replaced("", &before.given, &after.given);
            }
        }
        Self {
            old,
            new,
            is_new,
            redact,
            literal_secrets,
            before: by_id(old),
            after: by_id(new),
            written_groups,
        }
    }

    pub fn deployments(&self) -> [&'a Deployment; 2] {
        [self.old, self.new].map(|side| &side.loaded.plan_input.deployment)
    }

    pub fn selection(&self) -> &'a Selection {
        &self.new.loaded.member.inputs.selection
    }

    /// The instances that exist: those of `--instances`, or else those that OLD places.
    pub fn existing(&self) -> impl Iterator<Item = &'a ExistingInstance> {
        self.new.loaded.plan_input.own_instances()
    }

    /// What NEW calls an instance of OLD, which a migration may rename.
    pub fn name_in_new(&self, group: &'a PlannedGroup, instance: &Instance) -> InstanceName<'a> {
        match self.after.get(&*instance.id.key_text()) {
            Some(new) => new.name(),
            None => InstanceName {
                group: group.name().as_str(),
                index: instance.index,
            },
        }
    }

    pub fn label(&self, InstanceName { group, index }: InstanceName<'_>) -> String {
        let shown = self.written_groups.get(group).map_or(group, String::as_str);
        format!("{shown}/{index}")
    }

    pub fn shown(&self, name: &Name) -> String {
        if self.redact {
            name.to_string()
        } else {
            name.as_str().to_owned()
        }
    }

    pub fn shown_or_none(&self, name: Option<&Name>) -> String {
        name.map_or("none".to_owned(), |name| self.shown(name))
    }
}

/// `1.5 -> 1.6`, or `((version)) (changed)` if both values have the same masked text.
pub fn change_text(old: &str, new: &str) -> String {
    if old == new {
        format!("{old} (changed)")
    } else {
        format!("{old} -> {new}")
    }
}

fn by_id<'a>(side: &'a Planned<'a>) -> IndexMap<String, PlacedInstance<'a>> {
    let mut instances = IndexMap::new();
    for (group_position, planned) in side.plan.groups.iter().enumerate() {
        for instance in &planned.instances {
            let placed = PlacedInstance {
                plan_input: &side.loaded.plan_input,
                planned,
                group_position,
                instance,
            };
            instances.insert(instance.id.key_text().into_owned(), placed);
        }
    }
    instances
}

impl<'a> PlacedInstance<'a> {
    pub fn manifest(self) -> &'a Node {
        &self.plan_input.deployment.root
    }

    pub fn group(self) -> &'a Group {
        &self.planned.group
    }

    pub fn name(self) -> InstanceName<'a> {
        InstanceName {
            group: self.planned.name().as_str(),
            index: self.instance.index,
        }
    }
}
