//! Which of the existing instances a group keeps, and where its new ones go.

use super::by_az;
use super::by_static_ip::{self, StaticIpPool};
use super::existing::{Candidate, ignored_but_changed};
use crate::bosh::manifest::{Group, Name, NetworkKind};
use crate::bosh::plan::PlanInput;
use crate::diagnostic::Diagnostic;

/// An instance that the group will have, before it gets an index and automatic addresses.
pub struct DesiredInstance<'w> {
    /// The existing instance that is kept. None for a new instance.
    pub kept: Option<&'w Candidate<'w>>,
    pub az: Option<&'w Name>,
    /// The static IP on each of the group's networks.
    pub static_ips: Vec<Option<u128>>,
}

impl<'w> DesiredInstance<'w> {
    pub fn new(group: &Group, kept: Option<&'w Candidate<'w>>, az: Option<&'w Name>) -> Self {
        Self {
            kept,
            az,
            static_ips: vec![None; group.networks.len()],
        }
    }

    /// The addresses that the instance has before the deploy.
    pub fn held(&self) -> &'w [u128] {
        self.kept.map_or(&[], |kept| &kept.row.ips)
    }
}

/// The group's instances in the order in which the Director gives out indexes: kept ones first.
pub fn for_group<'w>(
    input: &'w PlanInput,
    group: &'w Group,
    existing: &'w [Candidate<'w>],
    findings: &mut Vec<Diagnostic>,
) -> Vec<DesiredInstance<'w>> {
    let mut pools = Vec::new();
    let mut vips = Vec::new();
    for (position, entry) in group.networks.iter().enumerate() {
        let Some(ranges) = entry.static_ranges() else {
            continue;
        };
        let addresses: Vec<u128> = ranges.into_iter().flat_map(|(_, range)| range).collect();
        match input.network(&entry.name) {
            Some(network) if network.kind == NetworkKind::Vip => vips.push((position, addresses)),
            network => pools.push(StaticIpPool::new(group, position, network, addresses)),
        }
    }
    let mut desired = if pools.is_empty() {
        by_az::fill(group, existing)
    } else {
        by_static_ip::fill(group, existing, pools, findings)
    };
    desired.sort_by_key(|instance| instance.kept.is_none());
    for (position, addresses) in vips {
        assign_vips(&mut desired, position, addresses);
    }
    findings.extend(ignored_but_changed(input, group, existing, &desired));
    desired
}

/// A vip address has no AZ. An instance keeps the one it has, and the others are assigned in order.
fn assign_vips(desired: &mut [DesiredInstance<'_>], network: usize, addresses: Vec<u128>) {
    let mut free: indexmap::IndexSet<u128> = addresses.into_iter().collect();
    for instance in desired.iter_mut() {
        instance.static_ips[network] = instance
            .held()
            .iter()
            .find_map(|held| free.shift_take(held));
    }
    let lacking = desired
        .iter_mut()
        .filter(|instance| instance.static_ips[network].is_none());
    for (instance, address) in lacking.zip(free) {
        instance.static_ips[network] = Some(address);
    }
}

/// The group's AZ of that name. `Some(None)` if neither the group nor `name` has an AZ.
pub fn az_named<'w>(group: &'w Group, name: Option<&str>) -> Option<Option<&'w Name>> {
    match name {
        None if group.azs.is_empty() => Some(None),
        _ => group
            .azs
            .iter()
            .find(|az| Some(az.as_str()) == name)
            .map(Some),
    }
}
