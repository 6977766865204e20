//! The instances that a deploy starts from, and what the Director refuses to do to them.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::desired::{DesiredInstance, az_named};
use crate::bosh::manifest::{ExistingInstance, Group, Name, NetworkKind};
use crate::bosh::plan::PlanInput;
use crate::diagnostic::{Diagnostic, Rule, Topic};

/// An existing instance's position among those of its deployment.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RowId(usize);

/// An existing instance that a group may keep.
pub struct Candidate<'w> {
    pub id: RowId,
    pub row: &'w ExistingInstance,
    /// The row's AZ, or else the AZ that `migrated_from` gives it.
    pub az: Option<String>,
}

/// The deployment's instances that no group has claimed yet, by group.
pub struct UnclaimedInstances<'w> {
    input: &'w PlanInput,
    rows: IndexMap<&'w str, Vec<Candidate<'w>>>,
}

impl<'w> UnclaimedInstances<'w> {
    pub fn of(input: &'w PlanInput, findings: &mut Vec<Diagnostic>) -> Self {
        let mut rows: IndexMap<&str, Vec<_>> = IndexMap::new();
        for (position, row) in input.own_instances().enumerate() {
            let (id, az) = (RowId(position), row.az.clone());
            let of_group = rows.entry(&row.group).or_default();
            of_group.push(Candidate { id, row, az });
        }
        if rows.is_empty() && !input.existing_instances.is_empty() && input.on_director.is_none() {
            let name = &input.deployment.name;
            let message = format!("the instances file has no instance of deployment `{name}`");
            let help = "make it with `bosh -d NAME instances --details --json`";
            findings.push(name.finding(Rule::FileInvalid, message).with_help(help));
        }
        Self { input, rows }
    }

    /// Takes the group's own instances and those that it migrates from, sorted by index.
    pub fn claim(&mut self, group: &Group, findings: &mut Vec<Diagnostic>) -> Vec<Candidate<'w>> {
        let mut existing = self.take(&group.name);
        for entry in group.node.items_of("migrated_from") {
            let Some(former) = Name::at(entry, "name") else {
                continue;
            };
            let stated = Name::at(entry, "az");
            let migrated = self.take(&former);
            let mut rows = migrated.iter().map(|candidate| candidate.row);
            findings.extend(
                rows.find_map(|row| migration_az_error(group, &former, stated.as_ref(), row)),
            );
            for mut candidate in migrated {
                if candidate.az.is_none() {
                    candidate.az = stated.as_ref().map(|az| az.as_str().to_owned());
                }
                existing.push(candidate);
            }
        }
        existing.sort_by_key(|candidate| candidate.row.index);
        if self.has_unknown_azs(group) {
            for candidate in &mut existing {
                if az_named(group, candidate.az.as_deref()).is_none() {
                    let unknown = group.azs.iter().find(|az| !az.is_known());
                    candidate.az = unknown.map(|az| az.as_str().to_owned());
                }
            }
        }
        existing
    }

    fn take(&mut self, group: &Name) -> Vec<Candidate<'w>> {
        self.rows.swap_remove(group.as_str()).unwrap_or_default()
    }

    /// While the group's AZs are unknown, no instance is deleted for being in the wrong AZ.
    fn has_unknown_azs(&self, group: &Group) -> bool {
        match group.node.get("azs") {
            Some(azs) => !azs.unknowns().is_empty(),
            None => self.input.deployment.is_sketch,
        }
    }

    /// An error for each ignored instance that no group claimed, since the deploy would delete it.
    pub fn deletion_errors(&self) -> Vec<Diagnostic> {
        let deployment = &self.input.deployment;
        if deployment.groups.iter().any(|group| !group.name.is_known()) {
            return Vec::new();
        }
        let rows = self.rows.values().flatten().map(|candidate| candidate.row);
        rows.filter(|row| row.is_ignored)
            .map(|row| ignored_instance_error(row, &deployment.name, "delete"))
            .collect()
    }
}

fn migration_az_error(
    group: &Group,
    former: &Name,
    stated: Option<&Name>,
    row: &ExistingInstance,
) -> Option<Diagnostic> {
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

/// An error for each ignored instance that the deploy would delete or give other addresses.
pub(super) fn ignored_but_changed(
    input: &PlanInput,
    group: &Group,
    existing: &[Candidate<'_>],
    desired: &[DesiredInstance<'_>],
) -> Vec<Diagnostic> {
    let mut kept = HashSet::new();
    let mut findings = Vec::new();
    for instance in desired {
        let Some(Candidate { id, row, .. }) = instance.kept.filter(|kept| kept.row.is_ignored)
        else {
            continue;
        };
        kept.insert(id);
        let mut static_ips = instance.static_ips.iter().flatten();
        if static_ips.any(|address| !row.ips.contains(address)) {
            findings.push(ignored_instance_error(
                row,
                &group.name,
                "change an address of",
            ));
        } else if is_on_other_networks(input, group, row) {
            findings.push(ignored_instance_error(
                row,
                &group.name,
                "change the networks of",
            ));
        }
    }
    for Candidate { id, row, .. } in existing {
        if row.is_ignored && !kept.contains(id) {
            findings.push(ignored_instance_error(row, &group.name, "delete"));
        }
    }
    findings
}

/// Only the ranges of manual networks tell which network an address is on.
fn is_on_other_networks(input: &PlanInput, group: &Group, row: &ExistingInstance) -> bool {
    let mut lacks_an_address = false;
    for entry in &group.networks {
        let Some(network) = input.network(&entry.name) else {
            return false;
        };
        if network.kind != NetworkKind::Manual || !network.unknowns().is_empty() {
            return false;
        }
        lacks_an_address |= row.ips.iter().all(|&ip| network.subnet_of(ip).is_none());
    }
    !row.ips.is_empty() && (lacks_an_address || row.ips.len() > group.networks.len())
}

/// The message names only the id, since the group's name in an instances file may be a secret.
fn ignored_instance_error(row: &ExistingInstance, place: &Name, verb: &str) -> Diagnostic {
    let id = row.id.key_text();
    let message =
        format!("this would {verb} the ignored instance {id}, which the Director refuses");
    place
        .finding(Rule::ConflictingKeys, message)
        .with_help("run `bosh unignore` on it first")
}
