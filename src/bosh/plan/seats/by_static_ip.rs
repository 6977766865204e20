//! Seats in a group with static IPs, where the addresses decide who stays, and in which AZ.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::{Existing, Seat, az_named};
use crate::bosh::manifest::{Group, Name, Network};
use crate::diagnostic::{Diagnostic, Rule};

/// The static IPs of one of the group's networks, in the order listed.
pub struct Pool<'w> {
    /// The network's position in the group.
    network: usize,
    addresses: IndexMap<u128, Address<'w>>,
    /// All before this position are claimed.
    first_free: usize,
}

struct Address<'w> {
    /// Those of the group in which it can be used. Once it is claimed, only the one where it is.
    azs: Vec<Option<&'w Name>>,
    is_claimed: bool,
}

pub fn fill<'w>(
    group: &'w Group,
    existing: &[Existing<'w>],
    mut pools: Vec<Pool<'w>>,
    findings: &mut Vec<Diagnostic>,
) -> Vec<Seat<'w>> {
    let mut seats = Vec::new();
    let mut others = Vec::new();
    for one in existing {
        let is_listed = pools.iter().any(|pool| pool.held_by(one).is_some());
        if !is_listed {
            others.push(one);
        } else if seats.len() < group.instances {
            seats.push(keep_with_its_addresses(group, one, &mut pools, findings));
        }
    }
    for one in others {
        if seats.len() < group.instances
            && let Some(az) = az_named(group, one.az.as_deref())
            && pools.iter().all(|pool| pool.free_in(az).is_some())
        {
            let mut seat = Seat::new(group, Some(one.row), az);
            complete(&mut seat, &mut pools);
            seats.push(seat);
        }
    }
    for seat in &mut seats {
        complete(seat, &mut pools);
    }
    add_new_seats(group, &mut seats, &mut pools);
    seats
}

fn keep_with_its_addresses<'w>(
    group: &'w Group,
    one: &Existing<'w>,
    pools: &mut [Pool<'w>],
    findings: &mut Vec<Diagnostic>,
) -> Seat<'w> {
    let own = az_named(group, one.az.as_deref());
    let mut seat = Seat::new(group, Some(one.row), own.unwrap_or(group.azs.first()));
    for pool in pools {
        let Some(address) = pool.held_by(one) else {
            continue;
        };
        if !own.is_some_and(|az| pool.addresses[&address].azs.contains(&az)) {
            let message = format!(
                "an instance of `{}` keeps its static IP, which no longer fits its AZ",
                group.name
            );
            let finding = group.networks[pool.network]
                .name
                .finding(Rule::StaticIp, message);
            findings.push(
                finding.with_help("keep that AZ, or give the instance another address first"),
            );
        }
        pool.claim(address, &mut seat);
    }
    seat
}

/// Gives the seat an address on each network where it has none.
fn complete<'w>(seat: &mut Seat<'w>, pools: &mut [Pool<'w>]) {
    for pool in pools {
        if seat.statics[pool.network].is_none()
            && let Some(address) = pool.free_in(seat.az).or_else(|| pool.any_free())
        {
            pool.claim(address, seat);
        }
    }
}

/// The first network's addresses lead. One that fits several AZs goes to that with the fewest
/// addresses before it in the list.
fn add_new_seats<'w>(group: &'w Group, seats: &mut Vec<Seat<'w>>, pools: &mut [Pool<'w>]) {
    let Some((leading, others)) = pools.split_first_mut() else {
        return;
    };
    let mut counts: HashMap<Option<&str>, usize> = HashMap::new();
    for position in 0..leading.addresses.len() {
        let (&address, Address { azs, is_claimed }) = leading
            .addresses
            .get_index(position)
            .expect("the position is in range");
        let best = azs.iter().min_by_key(|az| {
            let is_possible = others.iter().all(|pool| pool.free_in(**az).is_some());
            (!is_possible, counts.get(&az.map(Name::as_str)).copied())
        });
        let az = best.copied().flatten();
        *counts.entry(az.map(Name::as_str)).or_default() += 1;
        if !is_claimed && seats.len() < group.instances {
            let mut seat = Seat::new(group, None, az);
            leading.claim(address, &mut seat);
            complete(&mut seat, others);
            seats.push(seat);
        }
    }
    // A rule reports a list that is too short.
    seats.resize_with(group.instances, || {
        Seat::new(group, None, group.azs.first())
    });
}

impl<'w> Pool<'w> {
    pub fn new(
        group: &'w Group,
        position: usize,
        network: Option<&Network>,
        listed: Vec<u128>,
    ) -> Self {
        let mut addresses = IndexMap::new();
        for address in listed {
            let azs = possible_azs(group, network, address);
            addresses.insert(
                address,
                Address {
                    azs,
                    is_claimed: false,
                },
            );
        }
        Self {
            network: position,
            addresses,
            first_free: 0,
        }
    }

    fn held_by(&self, one: &Existing<'_>) -> Option<u128> {
        let mut held = one.row.ips.iter().copied();
        held.find(|address| {
            self.addresses
                .get(address)
                .is_some_and(|listed| !listed.is_claimed)
        })
    }

    fn free(&self) -> impl Iterator<Item = (&u128, &Address<'w>)> {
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

    fn claim(&mut self, address: u128, seat: &mut Seat<'w>) {
        self.addresses[&address] = Address {
            azs: vec![seat.az],
            is_claimed: true,
        };
        seat.statics[self.network] = Some(address);
        while self
            .addresses
            .get_index(self.first_free)
            .is_some_and(|(_, next)| next.is_claimed)
        {
            self.first_free += 1;
        }
    }
}

/// In the subnet's order. Where the cloud config does not tell, any of the group's, by name.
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
