//! Decides each instance's index, id, AZ and bootstrap flag.

use std::collections::{HashMap, HashSet, VecDeque};

use uuid::Uuid;

use super::World;
use super::addresses::{Allocator, Attachment};
use crate::base::limits;
use crate::bosh::manifest::{Group, Name, Network, NetworkEntry, Pinned, ip};
use crate::diagnostic::{Diagnostic, Error, Rule};
use crate::yaml::Node;

pub struct Instance {
    pub index: usize,
    pub id: String,
    pub az: Option<Name>,
    pub bootstrap: bool,
    /// One for each of the group's networks, in order.
    pub attachments: Vec<Attachment>,
    pub cid: Option<String>,
    /// What templates see as `spec`, apart from the job's own members.
    pub spec: Node,
    /// What Jinja templates see as `vm`.
    pub vm: Node,
}

/// An id that BOSH would draw at random, derived from names instead.
pub fn derived_id(names: &[&str]) -> String {
    Uuid::new_v5(&Uuid::NAMESPACE_OID, names.join("/").as_bytes()).to_string()
}

/// The instances of each group.
pub fn place(world: &World, findings: &mut Vec<Diagnostic>) -> Result<Vec<Vec<Instance>>, Error> {
    let deployment = &world.deployment;
    let mut existing: HashMap<&str, Vec<&Pinned>> = HashMap::new();
    let is_ours = |row: &&Pinned| {
        row.deployment.is_empty()
            || !deployment.name.is_known()
            || row.deployment == deployment.name.as_str()
    };
    world
        .pinned
        .iter()
        .filter(is_ours)
        .for_each(|row| existing.entry(&row.group).or_default().push(row));
    if existing.is_empty() && !world.pinned.is_empty() {
        let message = format!(
            "the instances file has no instance of deployment `{}`",
            deployment.name
        );
        findings.push(
            deployment
                .name
                .finding(Rule::FileInvalid, message)
                .with_help("make it with `bosh -d NAME instances --details --json`"),
        );
    }

    let mut allocator = Allocator::new(world);
    let mut placed: Vec<Vec<Instance>> = deployment.groups.iter().map(|_| Vec::new()).collect();
    // An errand gets its VM only when it runs, so it takes the addresses that are left.
    let mut order: Vec<(&Group, &mut Vec<Instance>)> =
        deployment.groups.iter().zip(&mut placed).collect();
    order.sort_by_key(|(group, _)| group.is_errand());
    for (group, instances) in order {
        let names = [group.name.clone()].into_iter().chain(Name::of_entries(
            &group.node,
            "migrated_from",
            "name",
        ));
        let rows = names
            .filter_map(|name| existing.remove(name.as_str()))
            .flatten()
            .collect();
        *instances = place_group(
            world,
            group,
            survivors(group, rows),
            &mut allocator,
            findings,
        )?;
    }
    Ok(placed)
}

/// The existing instances that stay. A group that shrinks loses from its fullest AZ.
fn survivors<'a>(group: &Group, mut rows: Vec<&'a Pinned>) -> Vec<&'a Pinned> {
    rows.retain(|row| {
        group.azs.is_empty()
            || group
                .azs
                .iter()
                .any(|az| !az.is_known() || Some(az.as_str()) == row.az.as_deref())
    });
    rows.sort_by_key(|row| row.index);
    let mut per_az: HashMap<Option<&str>, usize> = HashMap::new();
    rows.sort_by_cached_key(|row| {
        *per_az
            .entry(row.az.as_deref())
            .and_modify(|seen| *seen += 1)
            .or_default()
    });
    rows.truncate(group.instances);
    rows
}

/// The static IPs of one network entry that no instance has yet.
struct Pool<'a> {
    network: Option<&'a Network>,
    listed: HashSet<u128>,
    free: VecDeque<u128>,
}

impl<'a> Pool<'a> {
    fn of(
        world: &'a World,
        entry: &NetworkEntry,
        existing: &[&Pinned],
    ) -> Result<Option<Self>, Diagnostic> {
        let Some(ranges) = entry.static_ranges() else {
            return Ok(None);
        };
        if ranges.iter().fold(0, |total: u128, (_, range)| {
            total.saturating_add(ip::size(range))
        }) > limits::INSTANCES as u128
        {
            return Err(ranges[0].0.finding(
                Rule::LimitExceeded,
                format!(
                    "`static_ips` is past the limit of {} addresses",
                    limits::INSTANCES
                ),
            ));
        }
        let listed: Vec<u128> = ranges.into_iter().flat_map(|(_, range)| range).collect();
        let held: HashSet<&u128> = existing.iter().flat_map(|row| &row.ips).collect();
        Ok(Some(Self {
            network: world
                .cloud
                .as_ref()
                .and_then(|cloud| cloud.network(&entry.name)),
            free: listed
                .iter()
                .filter(|address| !held.contains(address))
                .copied()
                .collect(),
            listed: listed.into_iter().collect(),
        }))
    }

    fn serves(&self, address: u128, az: Option<&Name>) -> bool {
        self.network
            .and_then(|network| network.subnet_of(address))
            .is_none_or(|subnet| subnet.serves(az))
    }

    fn take(&mut self, az: Option<&Name>, held: &[u128]) -> Option<u128> {
        let kept = held
            .iter()
            .copied()
            .find(|address| self.listed.contains(address));
        kept.or_else(|| {
            self.free.remove(
                self.free
                    .iter()
                    .position(|&address| self.serves(address, az))
                    .unwrap_or(0),
            )
        })
    }
}

fn place_group(
    world: &World,
    group: &Group,
    existing: Vec<&Pinned>,
    allocator: &mut Allocator<'_>,
    findings: &mut Vec<Diagnostic>,
) -> Result<Vec<Instance>, Error> {
    let mut pools: Vec<Option<Pool<'_>>> = group
        .networks
        .iter()
        .map(|entry| Pool::of(world, entry, &existing))
        .collect::<Result<_, _>>()?;
    let mut load: Vec<(usize, &Name)> = group.azs.iter().map(|az| (0, az)).collect();
    load.sort_by_key(|(_, az)| az.as_str());
    let reserved: HashSet<usize> = existing.iter().map(|row| row.index).collect();
    let mut free_indexes = (0..).filter(|index| !reserved.contains(index));
    let mut taken = HashSet::new();

    let mut instances = Vec::with_capacity(group.instances);
    for position in 0..group.instances {
        let row = existing.get(position);
        let first_static = pools
            .iter()
            .flatten()
            .next()
            .and_then(|pool| Some((pool, *pool.free.front()?)));
        let suits = |az: &Name| match row {
            Some(row) => row.az.as_deref() == Some(az.as_str()),
            None => first_static.is_none_or(|(pool, address)| pool.serves(address, Some(az))),
        };
        let az = load
            .iter_mut()
            .min_by_key(|(count, az)| (!suits(az), *count))
            .map(|(count, az)| {
                *count += 1;
                az.clone()
            });
        // Two groups that migrate into one may both have had this index.
        let index = row
            .map(|row| row.index)
            .filter(|&index| taken.insert(index))
            .or_else(|| free_indexes.next())
            .unwrap_or(position);
        let held = row.map_or(&[][..], |row| &row.ips);
        let statics: Vec<Option<u128>> = pools
            .iter_mut()
            .map(|pool| pool.as_mut()?.take(az.as_ref(), held))
            .collect();
        instances.push(Instance {
            index,
            id: row.map_or_else(
                || {
                    derived_id(&[
                        world.deployment.name.as_str(),
                        group.name.as_str(),
                        &index.to_string(),
                    ])
                },
                |row| row.id.clone(),
            ),
            attachments: allocator.attach(group, az.as_ref(), &statics, held, findings),
            az,
            bootstrap: row.is_some_and(|row| row.bootstrap),
            cid: row.and_then(|row| row.cid.clone()),
            spec: Node::default(),
            vm: Node::default(),
        });
    }
    instances.sort_by_key(|instance| instance.index);
    let bootstrap = instances
        .iter()
        .position(|instance| instance.bootstrap)
        .unwrap_or(0);
    instances
        .iter_mut()
        .enumerate()
        .for_each(|(position, instance)| instance.bootstrap = position == bootstrap);
    Ok(instances)
}
