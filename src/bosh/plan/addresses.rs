//! Gives each instance an address on each of its networks.

use std::collections::{HashMap, HashSet};

use ipnet::IpNet;

use super::World;
use crate::bosh::manifest::{Group, Name, Network, NetworkEntry, NetworkKind, Subnet, ip};
use crate::diagnostic::{Diagnostic, Rule};
use crate::yaml::Node;

/// Without a cloud config: the three documentation ranges, then the benchmarking range.
const ASSUMED_RANGES: [([u8; 4], u8); 4] = [
    ([192, 0, 2, 0], 24),
    ([198, 51, 100, 0], 24),
    ([203, 0, 113, 0], 24),
    ([198, 18, 0, 0], 15),
];

pub struct Attachment {
    pub kind: NetworkKind,
    /// None on a dynamic network until the VM exists.
    pub address: Option<u128>,
    pub range: Option<IpNet>,
    pub gateway: Option<u128>,
    /// The cloud config's entry with `dns` and `cloud_properties`.
    pub settings: Node,
}

impl Attachment {
    pub fn ip(&self) -> Option<String> {
        self.address.map(|number| ip::address(number).to_string())
    }
}

pub struct Allocator<'a> {
    world: &'a World,
    assumed: Vec<Subnet>,
    in_use: HashSet<u128>,
    /// For each network and subnet, the address below which all are taken.
    cursors: HashMap<(&'a str, usize), u128>,
    exhausted: HashSet<(String, Option<String>)>,
}

impl<'a> Allocator<'a> {
    pub fn new(world: &'a World) -> Self {
        let subnet =
            |(octets, prefix): ([u8; 4], u8)| assumed_subnet(ip::v4_network(octets, prefix));
        Self {
            world,
            assumed: ASSUMED_RANGES.map(subnet).into(),
            in_use: world
                .pinned
                .iter()
                .flat_map(|row| row.ips.iter().copied())
                .collect(),
            cursors: HashMap::new(),
            exhausted: HashSet::new(),
        }
    }

    /// `statics` has an entry for each network. `held` are the addresses that an existing instance has.
    pub fn attach(
        &mut self,
        group: &Group,
        az: Option<&Name>,
        statics: &[Option<u128>],
        held: &[u128],
        findings: &mut Vec<Diagnostic>,
    ) -> Vec<Attachment> {
        let cloud = self.world.cloud.as_ref();
        let networks: Vec<Option<&Network>> = group
            .networks
            .iter()
            .map(|entry| {
                cloud?
                    .network(&entry.name)
                    .filter(|network| network.unknowns().is_empty())
            })
            .collect();
        // Held addresses carry no network name. Those that no subnet claims go to the other networks in order.
        let claimed = |address: &u128| {
            statics.contains(&Some(*address))
                || networks
                    .iter()
                    .flatten()
                    .any(|network| network.subnet_of(*address).is_some())
        };
        let mut unclaimed = held.iter().copied().filter(|address| !claimed(address));
        let mut attachments = Vec::new();
        for ((entry, &network), &fixed) in group.networks.iter().zip(&networks).zip(statics) {
            let attachment = network.and_then(|network| {
                let address = match network.kind {
                    NetworkKind::Dynamic => unclaimed.next(),
                    _ => {
                        let kept = || {
                            held.iter()
                                .copied()
                                .find(|&address| network.subnet_of(address).is_some())
                        };
                        Some(
                            fixed
                                .or_else(kept)
                                .or_else(|| self.next_in(network, entry, az, findings))?,
                        )
                    }
                };
                let subnet = match address.filter(|_| network.kind != NetworkKind::Dynamic) {
                    Some(address) => network.subnet_of(address),
                    None => network.subnets.iter().find(|subnet| subnet.serves(az)),
                };
                Some(match network.kind {
                    NetworkKind::Vip => Attachment {
                        settings: network.node.clone(),
                        ..attachment(network.kind, address, &Subnet::default())
                    },
                    _ => attachment(network.kind, address, subnet?),
                })
            });
            attachments.push(
                attachment.unwrap_or_else(|| self.assume(fixed.or_else(|| unclaimed.next()))),
            );
        }
        attachments
    }

    fn next_in(
        &mut self,
        network: &'a Network,
        entry: &NetworkEntry,
        az: Option<&Name>,
        findings: &mut Vec<Diagnostic>,
    ) -> Option<u128> {
        let usable = |subnet: &Subnet| {
            subnet.serves(az) && (subnet.range.is_some() || network.kind == NetworkKind::Vip)
        };
        let found = network
            .subnets
            .iter()
            .enumerate()
            .filter(|(_, subnet)| usable(subnet))
            .find_map(|(position, subnet)| {
                let cursor = self
                    .cursors
                    .entry((network.name.as_str(), position))
                    .or_default();
                lowest_free(subnet, network.kind, cursor, &self.in_use)
            });
        let is_full = found.is_none()
            && network.subnets.iter().any(usable)
            && entry.node.get("static_ips").is_none();
        if is_full
            && self.exhausted.insert((
                network.name.as_str().to_owned(),
                az.map(|az| az.as_str().to_owned()),
            ))
        {
            let place = az.map(|az| format!(" in AZ `{az}`")).unwrap_or_default();
            let finding = entry.name.finding(
                Rule::CloudConfigMismatch,
                format!("network `{}` has no free address left{place}", entry.name),
            );
            findings.push(
                finding
                    .with_related(network.name.span(), "the network")
                    .with_help("widen the subnet, or reserve less of it"),
            );
        }
        found
    }

    /// An attachment where no cloud config tells better: a /24 around a known address, else a free assumed one.
    fn assume(&mut self, known: Option<u128>) -> Attachment {
        if let Some(address) = known {
            let host = ip::address(address);
            let subnet = assumed_subnet(
                IpNet::new_assert(host, if host.is_ipv4() { 24 } else { 64 }).trunc(),
            );
            return attachment(NetworkKind::Manual, known, &subnet);
        }
        let free = self
            .assumed
            .iter()
            .enumerate()
            .find_map(|(position, subnet)| {
                Some((
                    lowest_free(
                        subnet,
                        NetworkKind::Manual,
                        self.cursors.entry(("", position)).or_default(),
                        &self.in_use,
                    )?,
                    subnet,
                ))
            });
        let (address, subnet) = free.unwrap_or_else(|| {
            (
                ip::number(ip::v4_network([192, 0, 2, 2], 32).addr()),
                &self.assumed[0],
            )
        });
        attachment(NetworkKind::Manual, Some(address), subnet)
    }
}

fn assumed_subnet(range: IpNet) -> Subnet {
    Subnet {
        range: Some(range),
        gateway: Some(ip::number(range.network()) + 1),
        ..Subnet::default()
    }
}

fn attachment(kind: NetworkKind, address: Option<u128>, subnet: &Subnet) -> Attachment {
    Attachment {
        kind,
        address,
        range: subnet.range,
        gateway: subnet.gateway,
        settings: subnet.node.clone(),
    }
}

/// Jumps over whole ranges, so the size of a subnet costs nothing.
fn lowest_free(
    subnet: &Subnet,
    kind: NetworkKind,
    cursor: &mut u128,
    in_use: &HashSet<u128>,
) -> Option<u128> {
    loop {
        let candidate = if kind == NetworkKind::Vip {
            subnet
                .statics
                .iter()
                .filter(|range| range.end() >= cursor)
                .map(|range| *range.start().max(cursor))
                .min()?
        } else {
            let whole = ip::span_of(subnet.range?);
            Some(whole.start().checked_add(1)?.max(*cursor))
                .filter(|candidate| candidate < whole.end())?
        };
        let mut barred = subnet
            .reserved
            .iter()
            .chain(subnet.statics.iter().filter(|_| kind != NetworkKind::Vip));
        let barred_to = barred
            .find(|range| range.contains(&candidate))
            .map(|range| *range.end());
        *cursor = barred_to.unwrap_or(candidate).checked_add(1)?;
        if barred_to.is_none() && subnet.gateway != Some(candidate) && !in_use.contains(&candidate)
        {
            return Some(candidate);
        }
    }
}
