//! Decides each instance's index, id, AZ and bootstrap flag.

use std::collections::{HashMap, HashSet, VecDeque};

use uuid::Uuid;

use super::World;
use super::addresses::{Allocator, Applicant, Attachment};
use super::create_env;
use super::derived::computed;
use crate::base::limits;
use crate::bosh::Target;
use crate::bosh::manifest::{Deployment, Group, Name, Network, NetworkEntry, Pinned, ip};
use crate::diagnostic::{Diagnostic, Rule};
use crate::yaml::Node;

#[derive(Default)]
pub struct Instance {
    pub index: usize,
    pub id: Node,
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

impl Instance {
    /// An instance to run templates on, which see only `spec` and `vm`.
    pub fn seen_as(&self, spec: Node, vm: Node) -> Self {
        Self {
            index: self.index,
            id: Node::default(),
            az: None,
            bootstrap: self.bootstrap,
            attachments: Vec::new(),
            cid: None,
            spec,
            vm,
        }
    }
}

/// Where one deployment's instances go.
pub struct Placement {
    /// The instances of each group.
    pub groups: Vec<Vec<Instance>>,
    pub findings: Vec<Diagnostic>,
}

/// An id that BOSH would draw at random, derived from names instead.
pub fn derived_id(names: &[&str]) -> String {
    Uuid::new_v5(&Uuid::NAMESPACE_OID, names.join("/").as_bytes()).to_string()
}

fn new_id(deployment: &Name, group: &Name, index: usize) -> Node {
    let id = derived_id(&[deployment.as_str(), group.as_str(), &index.to_string()]);
    computed(id, [&deployment.node, &group.node])
}

/// Refuses a deployment that is too large to place.
pub fn check_limits(deployment: &Deployment) -> Result<(), Diagnostic> {
    let limit = limits::INSTANCES;
    let mut instances = 0_usize;
    for group in &deployment.groups {
        instances = instances.saturating_add(group.instances);
        if instances > limit {
            let place = group.node.get("instances").unwrap_or(&group.node);
            let message = format!("the deployment is past the limit of {limit} instances");
            return Err(place.finding(Rule::LimitExceeded, message));
        }
    }
    for entry in deployment.groups.iter().flat_map(|group| &group.networks) {
        let ranges = entry.static_ranges().unwrap_or_default();
        let mut addresses = 0_u128;
        for (_, range) in &ranges {
            addresses = addresses.saturating_add(ip::size(range));
        }
        if addresses > limit as u128 {
            let message = format!("`static_ips` is past the limit of {limit} addresses");
            return Err(ranges[0].0.finding(Rule::LimitExceeded, message));
        }
    }
    Ok(())
}

/// Places deployments that share one pool of addresses, in order.
pub fn place(worlds: &[&World]) -> Vec<Placement> {
    let mut allocator = Allocator::new(worlds);
    let mut placers: Vec<Placer<'_>> = worlds.iter().map(|world| Placer::new(world)).collect();
    for placer in &mut placers {
        placer.place_groups(|group| !group.is_errand(), &mut allocator);
    }
    // An errand gets its VM only when it runs, so it takes the addresses that are left.
    for placer in &mut placers {
        placer.place_groups(Group::is_errand, &mut allocator);
    }
    placers.into_iter().map(|placer| placer.placement).collect()
}

struct Placer<'w> {
    world: &'w World,
    /// The instances that exist and that no group has claimed yet, by group.
    existing: HashMap<&'w str, Vec<&'w Pinned>>,
    placement: Placement,
}

impl<'w> Placer<'w> {
    fn new(world: &'w World) -> Self {
        let name = &world.deployment.name;
        let mut existing: HashMap<&str, Vec<&Pinned>> = HashMap::new();
        for row in &world.pinned {
            if row.deployment.is_empty() || !name.is_known() || row.deployment == name.as_str() {
                existing.entry(&row.group).or_default().push(row);
            }
        }
        let mut findings = Vec::new();
        if existing.is_empty() && !world.pinned.is_empty() {
            let message = format!("the instances file has no instance of deployment `{name}`");
            let help = "make it with `bosh -d NAME instances --details --json`";
            findings.push(name.finding(Rule::FileInvalid, message).with_help(help));
        }
        let groups = world.deployment.groups.iter().map(|_| Vec::new()).collect();
        Self {
            world,
            existing,
            placement: Placement { groups, findings },
        }
    }

    fn place_groups(&mut self, is_due: fn(&Group) -> bool, allocator: &mut Allocator<'w>) {
        for (position, group) in self.world.deployment.groups.iter().enumerate() {
            if is_due(group) {
                self.placement.groups[position] = self.place_group(group, allocator);
            }
        }
    }

    /// The existing instances that stay. A group that shrinks loses from its fullest AZ.
    fn survivors(&mut self, group: &Group) -> Vec<&'w Pinned> {
        let mut rows = self
            .existing
            .remove(group.name.as_str())
            .unwrap_or_default();
        for former in Name::of_entries(&group.node, "migrated_from", "name") {
            rows.extend(self.existing.remove(former.as_str()).unwrap_or_default());
        }
        if !group.azs.is_empty() {
            rows.retain(|row| group.azs.iter().any(|az| !az.is_known() || is_in(row, az)));
        }
        rows.sort_by_key(|row| row.index);
        let mut per_az: HashMap<Option<&str>, usize> = HashMap::new();
        let mut ranked = Vec::new();
        for row in rows {
            let rank_in_az = per_az.entry(row.az.as_deref()).or_default();
            ranked.push((*rank_in_az, row));
            *rank_in_az += 1;
        }
        ranked.sort_by_key(|(rank_in_az, _)| *rank_in_az);
        ranked
            .into_iter()
            .map(|(_, row)| row)
            .take(group.instances)
            .collect()
    }

    fn place_group(&mut self, group: &Group, allocator: &mut Allocator<'w>) -> Vec<Instance> {
        let world = self.world;
        if world.deployment.target == Target::CreateEnv {
            return vec![create_env::instance(world, group)];
        }
        let existing = self.survivors(group);
        let mut pools: Vec<Option<Pool<'_>>> = group
            .networks
            .iter()
            .map(|entry| Pool::of(world, entry, &existing))
            .collect();
        let mut zones = Zones::of(group);
        let reserved: HashSet<usize> = existing.iter().map(|row| row.index).collect();
        let mut free_indexes = (0..).filter(|index| !reserved.contains(index));
        let mut taken = HashSet::new();
        let mut applicants = HashMap::new();

        let mut instances = Vec::with_capacity(group.instances);
        for position in 0..group.instances {
            let row = existing.get(position);
            let az = match (row, pools.iter().flatten().next()) {
                (Some(row), _) => zones.take(|az| is_in(row, az)),
                (None, Some(pool)) => zones.take(|az| pool.next_serves(az)),
                (None, None) => zones.take(|_| true),
            };
            let index = match row {
                // Two groups that migrate into one may both have had this index.
                Some(row) if taken.insert(row.index) => row.index,
                _ => free_indexes.next().unwrap_or(position),
            };
            let id = match row {
                Some(row) => row.id.as_str().into(),
                None => new_id(&world.deployment.name, &group.name, index),
            };
            let held = row.map_or(&[][..], |row| &row.ips);
            let mut statics = Vec::new();
            for pool in &mut pools {
                statics.push(pool.as_mut().and_then(|pool| pool.take(az, held)));
            }
            applicants.insert(index, (statics, held));
            instances.push(Instance {
                index,
                id,
                attachments: Vec::new(),
                az: az.cloned(),
                bootstrap: row.is_some_and(|row| row.bootstrap),
                cid: row.and_then(|row| row.cid.clone()),
                spec: Node::default(),
                vm: Node::default(),
            });
        }
        instances.sort_by_key(|instance| instance.index);
        keep_one_bootstrap(&mut instances);
        for position in in_address_order(&instances) {
            let instance = &mut instances[position];
            let (statics, held) = &applicants[&instance.index];
            let applicant = Applicant {
                world,
                group,
                az: instance.az.as_ref(),
                statics,
                held,
            };
            instance.attachments = allocator.attach(&applicant, &mut self.placement.findings);
        }
        instances
    }
}

/// The bootstrap, the rest of its AZ, then the other AZs by name.
fn in_address_order(instances: &[Instance]) -> Vec<usize> {
    let home = instances
        .iter()
        .find(|instance| instance.bootstrap)
        .map(|instance| &instance.az);
    let mut positions: Vec<usize> = (0..instances.len()).collect();
    positions.sort_by_key(|&position| {
        let Instance { bootstrap, az, .. } = &instances[position];
        (!bootstrap, Some(az) != home, az.as_ref().map(Name::as_str))
    });
    positions
}

fn is_in(row: &Pinned, az: &Name) -> bool {
    row.az.as_deref() == Some(az.as_str())
}

fn keep_one_bootstrap(instances: &mut [Instance]) {
    let first = instances.iter().position(|instance| instance.bootstrap);
    for (position, instance) in instances.iter_mut().enumerate() {
        instance.bootstrap = position == first.unwrap_or(0);
    }
}

/// A group's AZs by name, each with how many instances it has so far.
struct Zones<'g>(Vec<(&'g Name, usize)>);

impl<'g> Zones<'g> {
    fn of(group: &'g Group) -> Self {
        let mut zones: Vec<(&Name, usize)> = group.azs.iter().map(|az| (az, 0)).collect();
        zones.sort_by_key(|(az, _)| az.as_str());
        Self(zones)
    }

    /// The emptiest AZ that suits, or else the emptiest of all.
    fn take(&mut self, suits: impl Fn(&Name) -> bool) -> Option<&'g Name> {
        let (az, count) = self
            .0
            .iter_mut()
            .min_by_key(|(az, count)| (!suits(az), *count))?;
        *count += 1;
        Some(az)
    }
}

/// The static IPs of one network entry that no instance has yet.
struct Pool<'w> {
    network: Option<&'w Network>,
    listed: HashSet<u128>,
    free: VecDeque<u128>,
}

impl<'w> Pool<'w> {
    fn of(world: &'w World, entry: &NetworkEntry, existing: &[&Pinned]) -> Option<Self> {
        let ranges = entry.static_ranges()?;
        let listed: Vec<u128> = ranges.into_iter().flat_map(|(_, range)| range).collect();
        let held: HashSet<&u128> = existing.iter().flat_map(|row| &row.ips).collect();
        let free = listed.iter().filter(|address| !held.contains(address));
        Some(Self {
            network: world
                .cloud
                .as_ref()
                .and_then(|cloud| cloud.network(&entry.name)),
            free: free.copied().collect(),
            listed: listed.into_iter().collect(),
        })
    }

    fn serves(&self, address: u128, az: Option<&Name>) -> bool {
        let subnet = self.network.and_then(|network| network.subnet_of(address));
        subnet.is_none_or(|subnet| subnet.serves(az))
    }

    fn next_serves(&self, az: &Name) -> bool {
        self.free
            .front()
            .is_none_or(|&address| self.serves(address, Some(az)))
    }

    fn take(&mut self, az: Option<&Name>, held: &[u128]) -> Option<u128> {
        if let Some(&kept) = held.iter().find(|address| self.listed.contains(address)) {
            return Some(kept);
        }
        let fitting = self
            .free
            .iter()
            .position(|&address| self.serves(address, az));
        self.free.remove(fitting.unwrap_or(0))
    }
}
