//! The pool of IP addresses that deployments share when links join them.

use std::collections::{BTreeMap, HashMap};

use ipnet::IpNet;

use crate::bosh::manifest::{NetworkKind, Subnet, ip};

#[derive(Default)]
pub struct FreeAddresses<'w> {
    /// The first and last address of each block in use, on any network.
    taken: BTreeMap<u128, u128>,
    /// For each subnet, where the search for the next free address resumes.
    cursors: HashMap<SubnetId<'w>, u128>,
}

/// Identifies a subnet across deployments, whose cloud configs may otherwise differ.
#[derive(PartialEq, Eq, Hash)]
struct SubnetId<'w> {
    network: &'w str,
    range: Option<IpNet>,
    /// A vip network's subnets have no range.
    first_static: Option<u128>,
}

impl<'w> FreeAddresses<'w> {
    pub fn mark_taken(&mut self, address: u128) {
        self.taken.entry(address).or_insert(address);
    }

    /// Takes a free address: a `static` one on a vip network, and any other on a manual network.
    pub fn take(&mut self, network: &'w str, kind: NetworkKind, subnet: &Subnet) -> Option<u128> {
        let first_static = match subnet.range {
            Some(_) => None,
            None => subnet.statics.first().map(|range| *range.start()),
        };
        let id = SubnetId {
            network,
            range: subnet.range,
            first_static,
        };
        let cursor = self.cursors.entry(id).or_default();
        let block = match kind {
            NetworkKind::Vip => next_listed(subnet, cursor, &self.taken)?,
            _ => lowest_block(subnet, cursor, &self.taken)?,
        };
        self.taken.insert(*block.start(), *block.end());
        Some(*block.start())
    }
}

/// The next free `static` address. `passed` counts the addresses that earlier calls looked at.
fn next_listed(
    subnet: &Subnet,
    passed: &mut u128,
    taken: &BTreeMap<u128, u128>,
) -> Option<ip::Range> {
    loop {
        let address = nth_listed(subnet, *passed)?;
        *passed += 1;
        if !taken.contains_key(&address) {
            return Some(address..=address);
        }
    }
}

fn nth_listed(subnet: &Subnet, mut nth: u128) -> Option<u128> {
    for range in &subnet.statics {
        if nth < ip::size(range) {
            return Some(range.start() + nth);
        }
        nth -= ip::size(range);
    }
    None
}

/// The lowest free block. The search skips whole ranges, so a large subnet is no slower.
fn lowest_block(
    subnet: &Subnet,
    cursor: &mut u128,
    taken: &BTreeMap<u128, u128>,
) -> Option<ip::Range> {
    let whole = ip::span_of(subnet.range?);
    let size = subnet.block_size();
    let mut unavailable = subnet.restricted();
    unavailable.extend_from_slice(&subnet.statics);
    loop {
        let start = (*cursor)
            .max(*whole.start())
            .checked_next_multiple_of(size)?;
        let end = start.checked_add(size - 1)?;
        if end > *whole.end() {
            return None;
        }
        let in_use = taken
            .range(..=end)
            .next_back()
            .map(|(first, last)| *first..=*last);
        let mut obstacles = unavailable.iter().chain(&in_use);
        match obstacles.find(|range| *range.start() <= end && *range.end() >= start) {
            Some(obstacle) => *cursor = obstacle.end().checked_add(1)?,
            None => return Some(start..=end),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::FreeAddresses;
    use crate::bosh::manifest::{CloudConfig, ip};
    use crate::test_support::parse;

    /// The addresses that the networks give in turn, until one has none left.
    fn allocated(networks: &str) -> Vec<String> {
        let cloud = CloudConfig::new(vec![parse(&format!("networks: [{networks}]"))]);
        let mut free = FreeAddresses::default();
        let turns = cloud.networks.iter().cycle();
        turns
            .map_while(|network| {
                free.take(network.name.as_str(), network.kind, &network.subnets[0])
            })
            .map(|address| ip::address(address).to_string())
            .collect()
    }

    #[test]
    fn a_prefix_gives_whole_blocks() {
        let subnet =
            "{range: 10.0.0.0/25, gateway: 10.0.0.1, prefix: 28, reserved: [10.0.0.40-10.0.0.70]}";
        assert_eq!(
            allocated(&format!("{{name: a, subnets: [{subnet}]}}")),
            ["10.0.0.16", "10.0.0.80", "10.0.0.96"]
        );
    }

    #[test]
    fn a_vip_pool_keeps_its_order() {
        let network = "{name: a, type: vip, subnets: [{static: [10.0.0.9, 10.0.0.4-10.0.0.5]}]}";
        assert_eq!(allocated(network), ["10.0.0.9", "10.0.0.4", "10.0.0.5"]);
    }

    #[test]
    fn two_networks_on_one_range_share_it() {
        let subnets = "subnets: [{range: 10.0.0.0/30}]";
        let networks = format!("{{name: a, {subnets}}}, {{name: b, {subnets}}}");
        assert_eq!(allocated(&networks), ["10.0.0.1", "10.0.0.2"]);
    }
}
