//! Which of the existing instances a group keeps, and where its new ones go.

mod by_az;
mod by_static_ip;
mod existing;

pub use existing::{Existing, Unclaimed};

use super::World;
use crate::bosh::manifest::{Group, Name, NetworkKind, Pinned};
use crate::diagnostic::Diagnostic;

/// One instance that the group will have.
pub struct Seat<'w> {
    /// None for a new one.
    pub row: Option<&'w Pinned>,
    pub az: Option<&'w Name>,
    /// For each of the group's networks.
    pub statics: Vec<Option<u128>>,
}

impl<'w> Seat<'w> {
    fn new(group: &Group, row: Option<&'w Pinned>, az: Option<&'w Name>) -> Self {
        Self {
            row,
            az,
            statics: vec![None; group.networks.len()],
        }
    }

    pub fn held(&self) -> &'w [u128] {
        self.row.map_or(&[], |row| &row.ips)
    }
}

/// The kept instances come first, and all are in the order in which the Director gives out indexes.
pub fn fill<'w>(
    world: &'w World,
    group: &'w Group,
    existing: &[Existing<'w>],
    findings: &mut Vec<Diagnostic>,
) -> Vec<Seat<'w>> {
    let mut pools = Vec::new();
    let mut vips = Vec::new();
    for (position, entry) in group.networks.iter().enumerate() {
        let Some(ranges) = entry.static_ranges() else {
            continue;
        };
        let addresses: Vec<u128> = ranges.into_iter().flat_map(|(_, range)| range).collect();
        match world
            .cloud
            .as_ref()
            .and_then(|cloud| cloud.network(&entry.name))
        {
            Some(network) if network.kind == NetworkKind::Vip => vips.push((position, addresses)),
            network => pools.push(by_static_ip::Pool::new(group, position, network, addresses)),
        }
    }
    let mut seats = if pools.is_empty() {
        by_az::fill(group, existing)
    } else {
        by_static_ip::fill(group, existing, pools, findings)
    };
    seats.sort_by_key(|seat| seat.row.is_none());
    for (position, addresses) in vips {
        share_out(&mut seats, position, addresses);
    }
    findings.extend(existing::ignored_but_changed(
        group,
        world.cloud.as_ref(),
        existing,
        &seats,
    ));
    seats
}

/// A vip address has no AZ. It stays with the instance that has it, and the rest go in order.
fn share_out(seats: &mut [Seat<'_>], network: usize, addresses: Vec<u128>) {
    let mut free: indexmap::IndexSet<u128> = addresses.into_iter().collect();
    for seat in seats.iter_mut() {
        seat.statics[network] = seat.held().iter().find_map(|held| free.shift_take(held));
    }
    let lacking = seats
        .iter_mut()
        .filter(|seat| seat.statics[network].is_none());
    for (seat, address) in lacking.zip(free) {
        seat.statics[network] = Some(address);
    }
}

/// The group's AZ of that name. The outer None means that the group is not there.
fn az_named<'w>(group: &'w Group, name: Option<&str>) -> Option<Option<&'w Name>> {
    match name {
        None if group.azs.is_empty() => Some(None),
        _ => group
            .azs
            .iter()
            .find(|az| Some(az.as_str()) == name)
            .map(Some),
    }
}
