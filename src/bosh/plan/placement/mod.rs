//! Decides each instance's index, id, AZ, bootstrap flag and addresses.

mod addresses;
mod by_az;
mod by_static_ip;
mod desired;
mod existing;
mod free_addresses;

use std::collections::HashSet;

use uuid::Uuid;

pub use addresses::Attachment;
use addresses::{IpAllocator, IpRequest};
use desired::DesiredInstance;
use existing::{Candidate, UnclaimedInstances};

use super::derived::computed;
use super::{Plan, PlanInput, create_env};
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
    /// Whether `bosh ignore` was run on the instance.
    pub is_ignored: bool,
    /// What templates see as `spec`, apart from the job's own members.
    pub spec: Node,
    /// What Jinja templates see as `vm`.
    pub vm: Node,
}

impl Instance {
    /// A copy with another `spec` and `vm`, which are all that templates see of an instance.
    pub fn with_spec_and_vm(&self, spec: Node, vm: Node) -> Self {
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

pub fn new_id(deployment: &Name, group: &Name, index: usize) -> Node {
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
pub fn place(inputs: &[&PlanInput]) -> Vec<Placement> {
    let mut allocator = IpAllocator::new(inputs);
    let mut placers: Vec<Placer<'_>> = inputs.iter().map(|input| Placer::new(input)).collect();
    for placer in &mut placers {
        placer.place_groups(|group| !group.is_errand(), &mut allocator);
    }
    // An errand gets its VM only when it runs, so it takes the addresses that are left.
    for placer in &mut placers {
        placer.place_groups(Group::is_errand, &mut allocator);
        let errors = placer.unclaimed.deletion_errors();
        placer.placement.findings.extend(errors);
    }
    placers.into_iter().map(|placer| placer.placement).collect()
}

/// An error for each network on which these instances cannot all get a second address, as
/// `create-swap-delete` needs while both VMs exist.
pub fn lack_of_spare_addresses(
    input: &PlanInput,
    plan: &Plan,
    swapped: &[(&Group, &Instance)],
) -> Vec<Diagnostic> {
    let mut allocator = IpAllocator::new(&[input]);
    for planned in plan
        .groups
        .iter()
        .filter(|planned| !planned.group.is_errand())
    {
        for attachment in planned.instances.iter().flat_map(|one| &one.attachments) {
            allocator.mark_taken(attachment.address);
        }
    }
    let mut findings = Vec::new();
    for (group, instance) in swapped {
        let request = IpRequest {
            input,
            group,
            az: instance.az.as_ref(),
            static_ips: &vec![None; group.networks.len()],
            held: &[],
        };
        allocator.attach(&request, &mut findings);
    }
    let why = "for the second VMs of `create-swap-delete`, ";
    findings
        .into_iter()
        .map(|finding| finding.with_prefix(why))
        .collect()
}

/// Places the groups of one deployment.
struct Placer<'w> {
    input: &'w PlanInput,
    unclaimed: UnclaimedInstances<'w>,
    placement: Placement,
}

impl<'w> Placer<'w> {
    fn new(input: &'w PlanInput) -> Self {
        let mut findings = Vec::new();
        let unclaimed = UnclaimedInstances::of(input, &mut findings);
        let groups = input.deployment.groups.iter().map(|_| Vec::new()).collect();
        Self {
            input,
            unclaimed,
            placement: Placement { groups, findings },
        }
    }

    fn place_groups(&mut self, is_included: fn(&Group) -> bool, allocator: &mut IpAllocator<'w>) {
        for (position, group) in self.input.deployment.groups.iter().enumerate() {
            if is_included(group) {
                self.placement.groups[position] = self.place_group(group, allocator);
            }
        }
    }

    fn place_group(&mut self, group: &'w Group, allocator: &mut IpAllocator<'w>) -> Vec<Instance> {
        let input = self.input;
        let findings = &mut self.placement.findings;
        let existing = self.unclaimed.claim(group, findings);
        if input.deployment.target == Target::CreateEnv {
            return vec![create_env::instance(input, group)];
        }
        let desired = desired::for_group(input, group, &existing, findings);
        let mut placed = with_indexes(input, group, &existing, desired);
        elect_bootstrap(&mut placed);
        sort_for_addresses(&mut placed);
        let mut instances = Vec::new();
        for (desired, mut instance) in placed {
            let is_held =
                group.is_errand() || desired.kept.is_some_and(|kept| kept.row.holds_its_ips);
            let request = IpRequest {
                input,
                group,
                az: desired.az,
                static_ips: &desired.static_ips,
                held: if is_held { desired.held() } else { &[] },
            };
            instance.attachments = allocator.attach(&request, findings);
            instances.push(instance);
        }
        instances.sort_by_key(|instance| instance.index);
        instances
    }
}

/// Gives out indexes. An instance keeps its index unless it migrates from another group. A new or
/// migrated instance never takes an index that the group had before this deploy.
fn with_indexes<'w>(
    input: &PlanInput,
    group: &Group,
    existing: &[Candidate<'_>],
    all_desired: Vec<DesiredInstance<'w>>,
) -> Vec<(DesiredInstance<'w>, Instance)> {
    let own = existing
        .iter()
        .filter(|candidate| candidate.row.group == group.name.as_str());
    let used: HashSet<usize> = own.map(|candidate| candidate.row.index).collect();
    let mut free = (0..).filter(|index| !used.contains(index));
    let mut placed = Vec::new();
    for desired in all_desired {
        let row = desired.kept.map(|kept| kept.row);
        let index = match row {
            Some(row) if row.group == group.name.as_str() => row.index,
            _ => free.next().unwrap_or_default(),
        };
        let mut instance = Instance {
            index,
            az: desired.az.cloned(),
            ..Instance::default()
        };
        match row {
            Some(row) => {
                instance.id = row.id.clone();
                instance.bootstrap = row.bootstrap;
                instance.cid.clone_from(&row.cid);
                instance.is_ignored = row.is_ignored;
            }
            None => instance.id = new_id(&input.deployment.name, &group.name, index),
        }
        placed.push((desired, instance));
    }
    placed
}

/// The bootstrap instance stays. If there is none, or a migration brings two, the lowest index
/// wins.
fn elect_bootstrap(placed: &mut [(DesiredInstance<'_>, Instance)]) {
    let bootstraps = placed.iter().filter(|(_, instance)| instance.bootstrap);
    if bootstraps.count() == 1 {
        return;
    }
    let lowest = placed.iter().map(|(_, instance)| instance.index).min();
    for (_, instance) in placed {
        instance.bootstrap = Some(instance.index) == lowest;
    }
}

/// Sorts into the order in which the Director allocates addresses: the bootstrap, the rest of its
/// AZ, then other AZs by name, each by id. New instances have random ids, so they go last, by
/// index.
fn sort_for_addresses(placed: &mut [(DesiredInstance<'_>, Instance)]) {
    let bootstrap = placed.iter().find(|(_, instance)| instance.bootstrap);
    let bootstrap_az = bootstrap.map(|(desired, _)| desired.az);
    placed.sort_by_key(|(desired, instance)| {
        let id = desired.kept.and_then(|kept| kept.row.id.as_str());
        (
            !instance.bootstrap,
            Some(desired.az) != bootstrap_az,
            desired.az.map(Name::as_str),
            id.is_none(),
            id,
            instance.index,
        )
    });
}
