//! What the deploy does to each instance, and why.

mod create_env;
mod disks;
mod jobs;
mod vm;

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::files::FileComparison;
use super::sides::{InstanceName, PlacedInstance, Sides, change_text};
use super::{InstanceChange, Status};
use crate::bosh::Target;
use crate::bosh::manifest::{ExistingInstance, InstanceState, Name};
use crate::bosh::plan::{self, PlannedGroup};
use crate::diagnostic::{Diagnostic, wording};

/// What a deploy does to an instance. The more disruptive action sorts first.
#[derive(Serialize, Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Action {
    /// Deletes the instance.
    Delete,
    /// Creates the instance.
    Create,
    /// Deletes the VM, and keeps the instance and its persistent disk.
    Detach,
    /// Replaces the VM, which restarts the jobs too. A persistent disk may change as well.
    Recreate,
    /// Adds, removes or replaces a persistent disk, and restarts the jobs.
    ChangeDisk,
    /// Restarts the jobs.
    Restart,
    /// Changes something, such as tags, that needs no restart.
    Update,
}

#[derive(Serialize, Clone, Copy, PartialEq, Eq, Hash)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    Group,
    Placement,
    Stemcell,
    Vm,
    Env,
    Network,
    Disk,
    Release,
    Job,
    Files,
    DeployedState,
    Tags,
    Manifest,
}

#[derive(Serialize, Clone, PartialEq, Eq, Hash)]
pub struct Reason {
    pub cause: Cause,
    pub detail: String,
    #[serde(skip)]
    pub action: Action,
    #[serde(skip)]
    pub loses_disk: bool,
}

impl Action {
    fn because(self, cause: Cause, detail: impl Into<String>) -> Reason {
        Reason {
            cause,
            detail: detail.into(),
            action: self,
            loses_disk: false,
        }
    }
}

struct Planner<'s, 'a> {
    sides: &'s Sides<'a>,
    files: &'s FileComparison<'a>,
    /// The reasons that the instances of an old and a new group share, by the groups' positions.
    shared: HashMap<[usize; 2], Vec<Reason>>,
    changes: Vec<(InstanceName<'a>, InstanceChange)>,
}

/// The changes, sorted by group and index.
pub fn changes<'a>(sides: &Sides<'a>, files: &FileComparison<'a>) -> Vec<InstanceChange> {
    let mut planner = Planner {
        sides,
        files,
        shared: HashMap::new(),
        changes: Vec::new(),
    };
    let mut existing = HashMap::new();
    for row in sides.existing() {
        let id = row.id.key_text();
        if !sides.after.contains_key(&*id) {
            planner.delete(row);
        }
        existing.insert(id, row);
    }
    for (id, &new) in &sides.after {
        match (existing.get(id.as_str()), sides.before.get(id)) {
            _ if new.instance.is_ignored || !planner.is_selected(new) => {}
            (None, _) => planner.create(new),
            (Some(row), Some(&old)) => planner.keep(row, old, new),
            // OLD does not describe this instance, so nothing tells what it runs now.
            (Some(_), None) => planner.add(
                new,
                vec![Action::Restart.because(Cause::Group, "OLD does not have it")],
            ),
        }
    }
    planner.changes.sort_by_key(|(name, _)| *name);
    planner
        .changes
        .into_iter()
        .map(|(_, change)| change)
        .collect()
}

impl<'a> Planner<'_, 'a> {
    fn is_selected(&self, placed: PlacedInstance<'_>) -> bool {
        let selection = self.sides.selection();
        let InstanceName { group, index } = placed.name();
        let mut jobs = placed.planned.jobs.iter();
        let has_job = selection.job.is_none()
            || jobs.any(|job| selection.has_job(job.entry.name.as_str()))
            || self.files.touched.contains_key(&placed.name());
        selection.has_instance(group, index) && has_job
    }

    fn add(&mut self, placed: PlacedInstance<'a>, reasons: Vec<Reason>) {
        self.record(placed.name(), reasons, placed.group().is_errand());
    }

    fn record(&mut self, name: InstanceName<'a>, reasons: Vec<Reason>, errand: bool) {
        let Some(action) = reasons.iter().map(|reason| reason.action).min() else {
            return;
        };
        let change = InstanceChange {
            instance: self.sides.label(name),
            status: match action {
                Action::Delete => Status::Removed,
                Action::Create => Status::Added,
                _ => Status::Updated,
            },
            action,
            loses_disk: reasons.iter().any(|reason| reason.loses_disk),
            reasons,
            errand,
        };
        self.changes.push((name, change));
    }

    fn delete(&mut self, row: &'a ExistingInstance) {
        let old = self.sides.before.get(&*row.id.key_text()).copied();
        let name = old.map_or(
            InstanceName {
                group: &row.group,
                index: row.index,
            },
            PlacedInstance::name,
        );
        let selection = self.sides.selection();
        let is_selected = match old {
            Some(old) => self.is_selected(old),
            None => selection.job.is_none() && selection.has_instance(name.group, name.index),
        };
        if !is_selected || row.is_ignored {
            return;
        }
        let mut reason = self.why_deleted(row, old);
        reason.loses_disk = row.has_disk;
        self.record(
            name,
            vec![reason],
            old.is_some_and(|old| old.group().is_errand()),
        );
    }

    fn why_deleted(&self, row: &ExistingInstance, old: Option<PlacedInstance<'_>>) -> Reason {
        let Some(successor) = successor_of(&self.sides.new.plan.groups, &row.group) else {
            return Action::Delete.because(Cause::Group, "the group is removed");
        };
        let count = old.map_or(0, |old| old.planned.instances.len());
        let az = old.and_then(|old| old.instance.az.as_ref());
        let has_az = successor
            .group
            .azs
            .iter()
            .any(|kept| Some(kept.as_str()) == row.az.as_deref());
        let detail = match az {
            Some(az) if !has_az => format!("the group leaves AZ {}", self.sides.shown(az)),
            _ if old.is_none() => "neither side has a place for it".to_owned(),
            _ if successor.instances.len() < count => {
                format!("instances {count} -> {}", successor.instances.len())
            }
            _ => "another AZ takes its place".to_owned(),
        };
        Action::Delete.because(Cause::Placement, detail)
    }

    fn create(&mut self, new: PlacedInstance<'a>) {
        let mut groups = self.sides.old.plan.groups.iter();
        let old = groups.find(|old| old.name() == new.planned.name());
        let is_migrated = new.group().node.get("migrated_from").is_some();
        let reason = match (old, &new.instance.az) {
            (None, _) if !is_migrated => Action::Create.because(Cause::Group, "the group is new"),
            (Some(old), _) if old.instances.len() < new.planned.instances.len() => {
                let detail = format!(
                    "instances {} -> {}",
                    old.instances.len(),
                    new.planned.instances.len()
                );
                Action::Create.because(Cause::Placement, detail)
            }
            (_, Some(az)) => Action::Create.because(
                Cause::Placement,
                format!("a place in AZ {} is free", self.sides.shown(az)),
            ),
            (_, None) => Action::Create.because(Cause::Placement, "a place is free"),
        };
        self.add(new, vec![reason]);
    }

    fn keep(&mut self, row: &ExistingInstance, old: PlacedInstance<'a>, new: PlacedInstance<'a>) {
        let sides = self.sides;
        let key = [old.group_position, new.group_position];
        let shared = self
            .shared
            .entry(key)
            .or_insert_with(|| shared_reasons(sides, old, new));
        let mut reasons = shared.clone();
        if new.plan_input.deployment.target == Target::Director {
            reasons.extend(vm::of_instance(sides, old, new));
        }
        if old.name() != new.name() {
            reasons.push(
                Action::Restart
                    .because(Cause::Group, format!("it was {}", sides.label(old.name()))),
            );
        }
        if new.instance.bootstrap && !old.instance.bootstrap {
            reasons.push(
                Action::Update.because(Cause::Placement, "it becomes the bootstrap instance"),
            );
        }
        if let Some(jobs) = self.files.touched.get(&new.name()) {
            reasons.push(
                Action::Restart.because(Cause::Files, format!("files of {}", wording::list(jobs))),
            );
        }
        reasons.extend(jobs::of_unrendered(sides, self.files, old, new));
        if new.group().is_cloud_provider {
            for reason in &mut reasons {
                reason.action = Action::Update;
            }
        }
        if new
            .group()
            .state()
            .is_none_or(|state| InstanceState::named(state) == row.state && state != "recreate")
        {
            keep_state(row.state, &mut reasons);
        }
        // A deploy updates an errand's VM that exists.
        let has_vm = row.cid.is_some() || !old.group().is_errand();
        self.record(new.name(), reasons, new.group().is_errand() && !has_vm);
    }
}

/// A deploy does not start a stopped instance, and makes no VM for a detached one.
fn keep_state(state: InstanceState, reasons: &mut Vec<Reason>) {
    let (spared, detail): (&[Action], &str) = match state {
        InstanceState::Started => return,
        InstanceState::Stopped => (&[Action::Restart], "it stays stopped"),
        InstanceState::Detached => (
            &[Action::Restart, Action::Recreate, Action::ChangeDisk],
            "it is detached, and gets no VM until `bosh start`",
        ),
    };
    for reason in reasons
        .iter_mut()
        .filter(|reason| spared.contains(&reason.action))
    {
        reason.action = Action::Update;
    }
    if let Some(action) = reasons.iter().map(|reason| reason.action).min() {
        reasons.push(action.because(Cause::DeployedState, detail));
    }
}

/// The errors that only the plan of the second deploy shows.
pub fn refusals(sides: &Sides<'_>, changes: &[InstanceChange]) -> Vec<Diagnostic> {
    let recreated = changes
        .iter()
        .filter(|change| change.action == Action::Recreate && !change.errand);
    let recreated: HashSet<&str> = recreated.map(InstanceChange::instance).collect();
    let input = &sides.new.loaded.plan_input;
    let mut swapped = Vec::new();
    for (id, new) in &sides.after {
        let [before, after] = [sides.before.get(id).unwrap_or(new), new]
            .map(|side| side.instance.attachments.iter().map(|one| one.address));
        // One that changes its addresses has both already.
        if input.deployment.swaps_vms(new.group())
            && recreated.contains(&*sides.label(new.name()))
            && before.eq(after)
        {
            swapped.push((new.group(), new.instance));
        }
    }
    plan::lack_of_spare_addresses(input, &sides.new.plan, &swapped)
}

/// The group of this name, or the group that takes over its instances with `migrated_from`.
fn successor_of<'a>(groups: &'a [PlannedGroup], name: &str) -> Option<&'a PlannedGroup> {
    groups.iter().find(|planned| {
        let former = Name::of_entries(&planned.group.node, "migrated_from", "name");
        former
            .iter()
            .chain([planned.name()])
            .any(|own| own.as_str() == name)
    })
}

fn shared_reasons(
    sides: &Sides<'_>,
    old: PlacedInstance<'_>,
    new: PlacedInstance<'_>,
) -> Vec<Reason> {
    let mut reasons = match new.plan_input.deployment.target {
        Target::Director => vm::of_group(sides, old, new),
        Target::CreateEnv => create_env::reasons(old, new),
    };
    reasons.extend(disks::reasons(sides, old, new));
    reasons.extend(jobs::reasons(sides, old, new));
    reasons
}

/// `what 1 -> 2`, if the two differ.
fn change_of(sides: &Sides<'_>, what: &str, [old, new]: [Option<Name>; 2]) -> Option<String> {
    if old == new {
        return None;
    }
    let texts = [old, new].map(|name| sides.shown_or_none(name.as_ref()));
    Some(format!("{what} {}", change_text(&texts[0], &texts[1])))
}
