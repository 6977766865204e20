//! Places a group without static IPs, which the Director spreads evenly over its AZs.

use std::cmp::Reverse;
use std::collections::VecDeque;

use indexmap::{IndexMap, IndexSet};

use super::desired::{DesiredInstance, az_named};
use super::existing::Candidate;
use crate::bosh::manifest::{Group, Name};

/// One of the group's AZs. A group without AZs has a single zone, whose `az` is None.
#[derive(Default)]
struct Zone<'w> {
    az: Option<&'w Name>,
    /// The existing instances in this AZ that have not been kept yet, in index order.
    unclaimed: VecDeque<&'w Candidate<'w>>,
    count: usize,
}

pub fn fill<'w>(group: &'w Group, existing: &'w [Candidate<'w>]) -> Vec<DesiredInstance<'w>> {
    let mut zones = zones(group, existing);
    let mut desired = Vec::new();
    for candidate in immovable(group, existing).into_iter().take(group.instances) {
        let zone = &mut zones[&candidate.az.as_deref()];
        let mut ids = zone.unclaimed.iter().map(|other| other.id);
        if let Some(position) = ids.position(|id| id == candidate.id) {
            zone.unclaimed.remove(position);
        }
        zone.count += 1;
        desired.push(DesiredInstance::new(group, Some(candidate), zone.az));
    }
    while desired.len() < group.instances {
        let Some(zone) = zones.values_mut().min_by_key(|zone| zone.rank()) else {
            break;
        };
        zone.count += 1;
        let kept = zone.unclaimed.pop_front();
        desired.push(DesiredInstance::new(group, kept, zone.az));
    }
    desired
}

impl<'w> Zone<'w> {
    /// The zone with the lowest rank gets the next instance. That is the emptiest zone; in a tie,
    /// the first that has an existing instance to keep, or else the first by name.
    fn rank(&self) -> (usize, Option<Option<&'w str>>) {
        let name = self.az.map(Name::as_str);
        (self.count, self.unclaimed.is_empty().then_some(name))
    }
}

/// The zones, keyed by name. Those with the most existing instances come first.
fn zones<'w>(
    group: &'w Group,
    existing: &'w [Candidate<'w>],
) -> IndexMap<Option<&'w str>, Zone<'w>> {
    let mut zones = IndexMap::new();
    for az in &group.azs {
        zones.insert(
            Some(az.as_str()),
            Zone {
                az: Some(az),
                ..Zone::default()
            },
        );
    }
    if zones.is_empty() {
        zones.insert(None, Zone::default());
    }
    for candidate in existing {
        if let Some(zone) = zones.get_mut(&candidate.az.as_deref()) {
            zone.unclaimed.push_back(candidate);
        }
    }
    zones.sort_by_key(|_, zone| Reverse(zone.unclaimed.len()));
    zones
}

/// The instances that stay even if the AZs become uneven: ignored ones, then those with a disk.
fn immovable<'w>(group: &Group, existing: &'w [Candidate<'w>]) -> Vec<&'w Candidate<'w>> {
    let mut first_seen = IndexSet::new();
    let mut immovable = Vec::new();
    for candidate in existing {
        let order = first_seen.insert_full(&candidate.az).0;
        let is_immovable =
            candidate.row.is_ignored || (candidate.row.has_disk && !group.azs.is_empty());
        if is_immovable && az_named(group, candidate.az.as_deref()).is_some() {
            immovable.push((order, candidate));
        }
    }
    immovable
        .sort_by_key(|(order, candidate)| (!candidate.row.is_ignored, candidate.row.index, *order));
    immovable
        .into_iter()
        .map(|(_, candidate)| candidate)
        .collect()
}
