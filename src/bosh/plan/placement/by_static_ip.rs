//! Places a group with static IPs, where the addresses decide each instance's AZ and who is kept.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::desired::{DesiredInstance, az_named};
use super::existing::Candidate;
use crate::bosh::manifest::{Group, Name, Network};
use crate::diagnostic::{Diagnostic, Rule};

/// The static IPs of one of the group's networks, in the order listed.
pub struct StaticIpPool<'w> {
    /// The network's position in the group.
    network: usize,
    addresses: IndexMap<u128, StaticIp<'w>>,
    /// Every address before this position is claimed.
    first_free: usize,
}

struct StaticIp<'w> {
    /// The group's AZs in which the address can be used. Once claimed, only its instance's AZ.
    azs: Vec<Option<&'w Name>>,
    is_claimed: bool,
}

pub fn fill<'w>(
    group: &'w Group,
    existing: &'w [Candidate<'w>],
    mut pools: Vec<StaticIpPool<'w>>,
    findings: &mut Vec<Diagnostic>,
) -> Vec<DesiredInstance<'w>> {
    let mut desired = Vec::new();
    let mut others = Vec::new();
    for candidate in existing {
        let is_listed = pools.iter().any(|pool| pool.held_by(candidate).is_some());
        if !is_listed {
            others.push(candidate);
        } else if desired.len() < group.instances {
            desired.push(keep_with_its_addresses(
                group, candidate, &mut pools, findings,
            ));
        }
    }
    for candidate in others {
        if desired.len() < group.instances
            && let Some(az) = az_named(group, candidate.az.as_deref())
            && pools.iter().all(|pool| pool.free_in(az).is_some())
        {
            let mut instance = DesiredInstance::new(group, Some(candidate), az);
            claim_missing_ips(&mut instance, &mut pools);
            desired.push(instance);
        }
    }
    for instance in &mut desired {
        claim_missing_ips(instance, &mut pools);
    }
    add_new_instances(group, &mut desired, &mut pools);
    desired
}

fn keep_with_its_addresses<'w>(
    group: &'w Group,
    candidate: &'w Candidate<'w>,
    pools: &mut [StaticIpPool<'w>],
    findings: &mut Vec<Diagnostic>,
) -> DesiredInstance<'w> {
    let own_az = az_named(group, candidate.az.as_deref());
    let mut instance =
        DesiredInstance::new(group, Some(candidate), own_az.unwrap_or(group.azs.first()));
    for pool in pools {
        let Some(address) = pool.held_by(candidate) else {
            continue;
        };
        if !own_az.is_some_and(|az| pool.addresses[&address].azs.contains(&az)) {
            let message = format!(
                "an instance of `{}` keeps its static IP, which no longer fits its AZ",
                group.name
            );
            let network = &group.networks[pool.network].name;
            let help = "keep that AZ, or give the instance another address first";
            findings.push(network.finding(Rule::StaticIp, message).with_help(help));
        }
        pool.claim(address, &mut instance);
    }
    instance
}

/// Gives the instance a static IP on each network where it has none.
fn claim_missing_ips<'w>(instance: &mut DesiredInstance<'w>, pools: &mut [StaticIpPool<'w>]) {
    for pool in pools {
        if instance.static_ips[pool.network].is_none()
            && let Some(address) = pool.free_in(instance.az).or_else(|| pool.any_free())
        {
            pool.claim(address, instance);
        }
    }
}

/// Adds an instance for each free address of the first network. An address that fits several AZs
/// goes to the AZ that has the fewest of the addresses listed before it.
fn add_new_instances<'w>(
    group: &'w Group,
    desired: &mut Vec<DesiredInstance<'w>>,
    pools: &mut [StaticIpPool<'w>],
) {
    let Some((first, others)) = pools.split_first_mut() else {
        return;
    };
    let mut counts: HashMap<Option<&str>, usize> = HashMap::new();
    for position in 0..first.addresses.len() {
        let (&address, StaticIp { azs, is_claimed }) = first
            .addresses
            .get_index(position)
            .expect("the position is in range");
        let best = azs.iter().min_by_key(|az| {
            let is_possible = others.iter().all(|pool| pool.free_in(**az).is_some());
            (!is_possible, counts.get(&az.map(Name::as_str)).copied())
        });
        let az = best.copied().flatten();
        *counts.entry(az.map(Name::as_str)).or_default() += 1;
        if !is_claimed && desired.len() < group.instances {
            let mut instance = DesiredInstance::new(group, None, az);
            first.claim(address, &mut instance);
            claim_missing_ips(&mut instance, others);
            desired.push(instance);
        }
    }
    // A rule reports a `static_ips` list that is too short.
    desired.resize_with(group.instances, || {
        DesiredInstance::new(group, None, group.azs.first())
    });
}

impl<'w> StaticIpPool<'w> {
    pub fn new(
        group: &'w Group,
        position: usize,
        network: Option<&Network>,
        listed: Vec<u128>,
    ) -> Self {
        let mut addresses = IndexMap::new();
        for address in listed {
            let azs = possible_azs(group, network, address);
            let is_claimed = false;
            addresses.insert(address, StaticIp { azs, is_claimed });
        }
        Self {
            network: position,
            addresses,
            first_free: 0,
        }
    }

    fn held_by(&self, candidate: &Candidate<'_>) -> Option<u128> {
        let mut held = candidate.row.ips.iter().copied();
        held.find(|address| {
            self.addresses
                .get(address)
                .is_some_and(|listed| !listed.is_claimed)
        })
    }

    fn free(&self) -> impl Iterator<Item = (&u128, &StaticIp<'w>)> {
        self.addresses[self.first_free..]
            .iter()
            .filter(|(_, address)| !address.is_claimed)
    }

    fn free_in(&self, az: Option<&Name>) -> Option<u128> {
        self.free()
            .find(|(_, address)| address.azs.contains(&az))
            .map(|(number, _)| *number)
    }

    fn any_free(&self) -> Option<u128> {
        self.free().next().map(|(number, _)| *number)
    }

    fn claim(&mut self, address: u128, instance: &mut DesiredInstance<'w>) {
        self.addresses[&address] = StaticIp {
            azs: vec![instance.az],
            is_claimed: true,
        };
        instance.static_ips[self.network] = Some(address);
        while self
            .addresses
            .get_index(self.first_free)
            .is_some_and(|(_, next)| next.is_claimed)
        {
            self.first_free += 1;
        }
    }
}

/// The group's AZs that the address's subnet serves, in the subnet's order. If the cloud config
/// names none of them, all of the group's AZs, sorted by name.
fn possible_azs<'w>(
    group: &'w Group,
    network: Option<&Network>,
    address: u128,
) -> Vec<Option<&'w Name>> {
    let subnet = network.and_then(|network| network.subnet_of(address));
    let served = subnet.iter().flat_map(|subnet| &subnet.azs);
    let mut azs: Vec<Option<&Name>> = served
        .filter_map(|az| az_named(group, Some(az.as_str())))
        .collect();
    if azs.is_empty() {
        azs.extend(group.azs.iter().map(Some));
        azs.sort_by_key(|az| az.map(Name::as_str));
    }
    if azs.is_empty() {
        azs.push(None);
    }
    azs
}
