//! Decides each instance's index, id, AZ and bootstrap flag.

use std::collections::HashSet;

use uuid::Uuid;

use super::World;
use super::addresses::{Allocator, Applicant, Attachment};
use super::create_env;
use super::derived::computed;
use super::seats::{self, Existing, Seat, Unclaimed};
use crate::base::limits;
use crate::bosh::Target;
use crate::bosh::manifest::{Deployment, Group, Name, ip};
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
    /// By `bosh ignore`.
    pub is_ignored: bool,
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
            bootstrap: self.bootstrap,
            spec,
            vm,
            ..Self::default()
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
        placer
            .placement
            .findings
            .extend(placer.unclaimed.refusals());
    }
    placers.into_iter().map(|placer| placer.placement).collect()
}

struct Placer<'w> {
    world: &'w World,
    unclaimed: Unclaimed<'w>,
    placement: Placement,
}

impl<'w> Placer<'w> {
    fn new(world: &'w World) -> Self {
        let mut findings = Vec::new();
        let unclaimed = Unclaimed::of(world, &mut findings);
        let groups = world.deployment.groups.iter().map(|_| Vec::new()).collect();
        Self {
            world,
            unclaimed,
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

    fn place_group(&mut self, group: &'w Group, allocator: &mut Allocator<'w>) -> Vec<Instance> {
        let world = self.world;
        let findings = &mut self.placement.findings;
        let existing = self.unclaimed.claim(group, findings);
        if world.deployment.target == Target::CreateEnv {
            return vec![create_env::instance(world, group)];
        }
        let seats = seats::fill(world, group, &existing, findings);
        let mut seated = numbered(world, group, &existing, seats);
        elect_bootstrap(&mut seated);
        sort_for_addresses(&mut seated);
        let mut instances = Vec::new();
        for (seat, mut instance) in seated {
            let is_held = group.is_errand() || seat.row.is_some_and(|row| row.holds_its_ips);
            let applicant = Applicant {
                world,
                group,
                az: seat.az,
                statics: &seat.statics,
                held: if is_held { seat.held() } else { &[] },
            };
            instance.attachments = allocator.attach(&applicant, findings);
            instances.push(instance);
        }
        instances.sort_by_key(|instance| instance.index);
        instances
    }
}

/// Only the group's own instances keep their index. No other takes one that the group had before.
fn numbered<'w>(
    world: &World,
    group: &Group,
    existing: &[Existing<'_>],
    seats: Vec<Seat<'w>>,
) -> Vec<(Seat<'w>, Instance)> {
    let own = existing
        .iter()
        .filter(|one| one.row.group == group.name.as_str());
    let used: HashSet<usize> = own.map(|one| one.row.index).collect();
    let mut free = (0..).filter(|index| !used.contains(index));
    let mut seated = Vec::new();
    for seat in seats {
        let index = match seat.row {
            Some(row) if row.group == group.name.as_str() => row.index,
            _ => free.next().unwrap_or_default(),
        };
        let mut instance = Instance {
            index,
            az: seat.az.cloned(),
            ..Instance::default()
        };
        match seat.row {
            Some(row) => {
                instance.id = row.id.clone();
                instance.bootstrap = row.bootstrap;
                instance.cid.clone_from(&row.cid);
                instance.is_ignored = row.is_ignored;
            }
            None => instance.id = new_id(&world.deployment.name, &group.name, index),
        }
        seated.push((seat, instance));
    }
    seated
}

/// It stays where it is. If there is none, or a migration brings two, the lowest index gets it.
fn elect_bootstrap(seated: &mut [(Seat<'_>, Instance)]) {
    if seated
        .iter()
        .filter(|(_, instance)| instance.bootstrap)
        .count()
        == 1
    {
        return;
    }
    let lowest = seated.iter().map(|(_, instance)| instance.index).min();
    for (_, instance) in seated {
        instance.bootstrap = Some(instance.index) == lowest;
    }
}

/// The bootstrap, the rest of its AZ, then the other AZs by name, each by id. A new instance's id
/// would be random, so those come last, by index.
fn sort_for_addresses(seated: &mut [(Seat<'_>, Instance)]) {
    let bootstrap = seated.iter().find(|(_, instance)| instance.bootstrap);
    let home = bootstrap.map(|(seat, _)| seat.az);
    seated.sort_by_key(|(seat, instance)| {
        let id = seat.row.and_then(|row| row.id.as_str());
        (
            !instance.bootstrap,
            Some(seat.az) != home,
            seat.az.map(Name::as_str),
            id.is_none(),
            id,
            instance.index,
        )
    });
}
