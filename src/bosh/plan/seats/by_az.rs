//! Seats in a group without static IPs, which the Director spreads over its AZs.

use std::cmp::Reverse;
use std::collections::VecDeque;

use indexmap::{IndexMap, IndexSet};

use super::{Existing, Seat, az_named};
use crate::bosh::manifest::{Group, Name, Pinned};

/// One of the group's AZs, or its lack of any.
struct Zone<'w> {
    az: Option<&'w Name>,
    /// The instances here that are not kept yet, by index.
    unclaimed: VecDeque<&'w Pinned>,
    seats: usize,
}

pub fn fill<'w>(group: &'w Group, existing: &[Existing<'w>]) -> Vec<Seat<'w>> {
    let mut zones = zones(group, existing);
    let mut seats = Vec::new();
    for one in anchored(group, existing).into_iter().take(group.instances) {
        let zone = &mut zones[&one.az.as_deref()];
        if let Some(position) = zone
            .unclaimed
            .iter()
            .position(|row| std::ptr::eq(*row, one.row))
        {
            zone.unclaimed.remove(position);
        }
        zone.seats += 1;
        seats.push(Seat::new(group, Some(one.row), zone.az));
    }
    while seats.len() < group.instances {
        let Some(zone) = zones.values_mut().min_by_key(|zone| zone.rank()) else {
            break;
        };
        zone.seats += 1;
        seats.push(Seat::new(group, zone.unclaimed.pop_front(), zone.az));
    }
    seats
}

impl<'w> Zone<'w> {
    /// The emptiest wins. Of those, the first with an instance to keep, or else the first by name.
    fn rank(&self) -> (usize, Option<Option<&'w str>>) {
        let name = self.az.map(Name::as_str);
        (self.seats, self.unclaimed.is_empty().then_some(name))
    }
}

/// By name, and those with the most instances first.
fn zones<'w: 'e, 'e>(
    group: &'w Group,
    existing: &'e [Existing<'w>],
) -> IndexMap<Option<&'e str>, Zone<'w>> {
    let mut azs: Vec<Option<&Name>> = group.azs.iter().map(Some).collect();
    if azs.is_empty() {
        azs.push(None);
    }
    let mut zones = IndexMap::new();
    for az in azs {
        zones.insert(
            az.map(Name::as_str),
            Zone {
                az,
                unclaimed: VecDeque::new(),
                seats: 0,
            },
        );
    }
    for one in existing {
        if let Some(zone) = zones.get_mut(&one.az.as_deref()) {
            zone.unclaimed.push_back(one.row);
        }
    }
    zones.sort_by_key(|_, zone| Reverse(zone.unclaimed.len()));
    zones
}

/// Those that stay however uneven the AZs become: the ignored, and then those with a disk.
fn anchored<'w, 'e>(group: &Group, existing: &'e [Existing<'w>]) -> Vec<&'e Existing<'w>> {
    let mut first_seen = IndexSet::new();
    let mut anchored = Vec::new();
    for one in existing {
        let order = first_seen.insert_full(&one.az).0;
        let has_anchor = one.row.is_ignored || (one.row.has_disk && !group.azs.is_empty());
        if has_anchor && az_named(group, one.az.as_deref()).is_some() {
            anchored.push((order, one));
        }
    }
    anchored.sort_by_key(|(order, one)| (!one.row.is_ignored, one.row.index, *order));
    anchored.into_iter().map(|(_, one)| one).collect()
}
