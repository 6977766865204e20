//! The instances that a deploy starts from, and what the Director refuses to do to them.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::Seat;
use crate::bosh::manifest::{CloudConfig, NetworkKind};
use crate::bosh::manifest::{Group, Name, Pinned};
use crate::bosh::plan::World;
use crate::diagnostic::{Diagnostic, Rule, Topic};

/// An instance that a group may keep.
pub struct Existing<'w> {
    pub row: &'w Pinned,
    /// As `migrated_from` may have given it one.
    pub az: Option<String>,
}

/// The deployment's instances that no group has claimed yet, by group.
pub struct Unclaimed<'w> {
    world: &'w World,
    rows: IndexMap<&'w str, Vec<&'w Pinned>>,
}

impl<'w> Unclaimed<'w> {
    pub fn of(world: &'w World, findings: &mut Vec<Diagnostic>) -> Self {
        let mut rows: IndexMap<&str, Vec<&Pinned>> = IndexMap::new();
        for row in world.own_instances() {
            rows.entry(&row.group).or_default().push(row);
        }
        if rows.is_empty() && !world.pinned.is_empty() {
            let name = &world.deployment.name;
            let message = format!("the instances file has no instance of deployment `{name}`");
            let help = "make it with `bosh -d NAME instances --details --json`";
            findings.push(name.finding(Rule::FileInvalid, message).with_help(help));
        }
        Self { world, rows }
    }

    /// The group's own and those that it migrates from, by index.
    pub fn claim(&mut self, group: &Group, findings: &mut Vec<Diagnostic>) -> Vec<Existing<'w>> {
        let mut existing = Vec::new();
        for row in self.take(&group.name) {
            existing.push(Existing {
                row,
                az: row.az.clone(),
            });
        }
        for entry in group.node.items_of("migrated_from") {
            let Some(former) = Name::at(entry, "name") else {
                continue;
            };
            let stated = Name::at(entry, "az");
            let rows = self.take(&former);
            findings.extend(
                rows.iter()
                    .find_map(|row| misfit(group, &former, stated.as_ref(), row)),
            );
            for row in rows {
                let az = row
                    .az
                    .clone()
                    .or(stated.as_ref().map(|az| az.as_str().to_owned()));
                existing.push(Existing { row, az });
            }
        }
        existing.sort_by_key(|one| one.row.index);
        if self.leaves_azs_open(group) {
            for one in &mut existing {
                if !group
                    .azs
                    .iter()
                    .any(|az| Some(az.as_str()) == one.az.as_deref())
                {
                    let open = group.azs.iter().find(|az| !az.is_known());
                    one.az = open.map(|az| az.as_str().to_owned());
                }
            }
        }
        existing
    }

    fn take(&mut self, group: &Name) -> Vec<&'w Pinned> {
        self.rows.swap_remove(group.as_str()).unwrap_or_default()
    }

    /// Then no instance is deleted for its AZ.
    fn leaves_azs_open(&self, group: &Group) -> bool {
        match group.node.get("azs") {
            Some(azs) => !azs.unknowns().is_empty(),
            None => self.world.deployment.is_sketch,
        }
    }

    /// Once every group has claimed its own, the rest would be deleted.
    pub fn refusals(&self) -> Vec<Diagnostic> {
        let deployment = &self.world.deployment;
        if deployment.groups.iter().any(|group| !group.name.is_known()) {
            return Vec::new();
        }
        let rows = self.rows.values().flatten().filter(|row| row.is_ignored);
        rows.map(|row| refused_for(row, &deployment.name, "delete"))
            .collect()
    }
}

fn misfit(group: &Group, former: &Name, stated: Option<&Name>, row: &Pinned) -> Option<Diagnostic> {
    let finding = match (stated, &row.az) {
        (None, None) if !group.azs.is_empty() => {
            let message = format!(
                "the instances of `{former}` have no AZ, and `{}` needs one",
                group.name
            );
            former
                .finding(Rule::MissingKey, message)
                .with_help("add `az` to this entry")
        }
        (Some(az), Some(actual)) if az.is_known() && az.as_str() != actual => {
            let message = format!("an instance of `{former}` is in another AZ than `{az}`");
            az.finding(Rule::InvalidValue, message)
                .with_help("remove `az`: it is only for instances that have none")
        }
        _ => return None,
    };
    Some(finding.about(Topic::Path(format!(
        "{}/migrated_from/name={former}",
        group.ops_path
    ))))
}

pub(super) fn ignored_but_changed(
    group: &Group,
    cloud: Option<&CloudConfig>,
    existing: &[Existing<'_>],
    seats: &[Seat<'_>],
) -> Vec<Diagnostic> {
    let mut kept = HashSet::new();
    let mut findings = Vec::new();
    for seat in seats {
        let Some(row) = seat.row.filter(|row| row.is_ignored) else {
            continue;
        };
        kept.insert(std::ptr::from_ref(row));
        if !seat
            .statics
            .iter()
            .flatten()
            .all(|address| row.ips.contains(address))
        {
            findings.push(refused_for(row, &group.name, "change an address of"));
        } else if cloud.is_some_and(|cloud| is_on_other_networks(row, group, cloud)) {
            findings.push(refused_for(row, &group.name, "change the networks of"));
        }
    }
    for Existing { row, .. } in existing {
        if row.is_ignored && !kept.contains(&std::ptr::from_ref(*row)) {
            findings.push(refused_for(row, &group.name, "delete"));
        }
    }
    findings
}

/// Only the ranges of manual networks tell which network an address is on.
fn is_on_other_networks(row: &Pinned, group: &Group, cloud: &CloudConfig) -> bool {
    let mut has_one_without = false;
    for entry in &group.networks {
        match cloud.network(&entry.name) {
            Some(network)
                if network.kind == NetworkKind::Manual && network.unknowns().is_empty() =>
            {
                has_one_without |= row
                    .ips
                    .iter()
                    .all(|address| network.subnet_of(*address).is_none());
            }
            _ => return false,
        }
    }
    !row.ips.is_empty() && (has_one_without || row.ips.len() > group.networks.len())
}

/// Only an instances file has ignored rows. Their group's name may be a variable's value.
fn refused_for(row: &Pinned, place: &Name, verb: &str) -> Diagnostic {
    let id = row.id.key_text();
    let message =
        format!("this would {verb} the ignored instance {id}, which the Director refuses");
    place
        .finding(Rule::ConflictingKeys, message)
        .with_help("run `bosh unignore` on it first")
}
