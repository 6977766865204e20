//! Gives each instance an address on each of its networks.

use std::collections::HashSet;
use std::net::IpAddr;

use ipnet::IpNet;

use super::World;
use super::derived::computed;
use super::free_addresses::FreeAddresses;
use crate::bosh::manifest::{Group, Name, Network, NetworkEntry, NetworkKind, Subnet, ip};
use crate::diagnostic::{DeploymentId, Diagnostic, Rule};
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
    prefix: Option<u8>,
    /// The cloud config's entry with `dns` and `cloud_properties`.
    pub settings: Node,
    /// For a static IP, the entry of `static_ips` whose origin it has.
    listed_in: Option<Node>,
}

impl Attachment {
    fn new(kind: NetworkKind, address: Option<u128>, subnet: &Subnet) -> Self {
        Self {
            kind,
            address,
            range: subnet.range,
            gateway: subnet.gateway,
            prefix: subnet.prefix,
            settings: subnet.node.clone(),
            listed_in: None,
        }
    }

    /// Null while there is no address.
    pub fn ip(&self) -> Node {
        let Some(number) = self.address else {
            return Node::default();
        };
        let text = ip::address(number).to_string();
        match &self.listed_in {
            Some(entry) => computed(text, [entry]),
            None => computed(text, self.sources(&["range", "static", "reserved"])),
        }
    }

    pub fn netmask(&self) -> Option<Node> {
        let text = match self.range?.netmask() {
            IpAddr::V4(mask) => mask.to_string(),
            IpAddr::V6(mask) => mask.segments().map(|part| format!("{part:04x}")).join(":"),
        };
        Some(computed(text, self.sources(&["range"])))
    }

    /// The length of the instance's own prefix, as text.
    pub fn prefix(&self) -> Node {
        let is_v6 = self
            .address
            .is_some_and(|number| ip::address(number).is_ipv6());
        let whole = if is_v6 && self.kind == NetworkKind::Manual {
            128
        } else {
            32
        };
        computed(
            self.prefix.unwrap_or(whole).to_string(),
            self.sources(&["prefix"]),
        )
    }

    /// Each in its shortest form.
    pub fn name_servers(&self) -> Option<Node> {
        Some(self.settings.get("dns")?.map_scalars(&|server| {
            match server.as_str().and_then(ip::parse_single) {
                Some(number) => computed(ip::address(number).to_string(), [server]),
                None => server.clone(),
            }
        }))
    }

    pub fn gateway(&self) -> Option<Node> {
        let text = ip::address(self.gateway?).to_string();
        if self.settings.is_null() {
            // An assumed subnet lies around the address.
            return Some(computed(text, &self.listed_in));
        }
        Some(computed(text, self.sources(&["gateway"])))
    }

    /// What the subnet has under these keys. A vip network has its addresses one level down.
    fn sources(&self, keys: &[&str]) -> Vec<&Node> {
        let mut sources = Vec::new();
        for subnet in self
            .settings
            .items_of("subnets")
            .iter()
            .chain([&self.settings])
        {
            for value in keys.iter().filter_map(|key| subnet.get(key)) {
                sources.extend(ip::range_nodes(value));
            }
        }
        sources
    }
}

/// One instance that needs addresses.
pub struct Applicant<'a, 'w> {
    pub world: &'w World,
    pub group: &'a Group,
    pub az: Option<&'a Name>,
    /// For each network, the instance's static IP.
    pub statics: &'a [Option<u128>],
    /// The addresses that it has already, if it exists. They carry no network name.
    pub held: &'a [u128],
}

pub struct Allocator<'w> {
    assumed: Vec<Subnet>,
    free: FreeAddresses<'w>,
    reported_full: HashSet<(DeploymentId, &'w str, Option<String>)>,
}

impl<'w> Allocator<'w> {
    pub fn new(worlds: &[&'w World]) -> Self {
        let ranges = ASSUMED_RANGES.map(|(octets, prefix)| ip::v4_network(octets, prefix));
        let mut free = FreeAddresses::default();
        let rows = worlds.iter().flat_map(|world| &world.pinned);
        for row in rows.filter(|row| row.holds_its_ips) {
            for &address in &row.ips {
                free.mark_taken(address);
            }
        }
        Self {
            assumed: ranges.map(assumed_subnet).into(),
            free,
            reported_full: HashSet::new(),
        }
    }

    pub fn attach(
        &mut self,
        applicant: &Applicant<'_, 'w>,
        findings: &mut Vec<Diagnostic>,
    ) -> Vec<Attachment> {
        let entries = &applicant.group.networks;
        let networks: Vec<Option<&Network>> = entries
            .iter()
            .map(|entry| known_network(applicant.world, entry))
            .collect();
        // Held addresses that no subnet claims go to the other networks in order.
        let held = applicant.held.iter().copied();
        let mut unclaimed = held.filter(|&address| !is_claimed(address, applicant, &networks));

        let mut attachments = Vec::new();
        for ((entry, &network), &fixed) in entries.iter().zip(&networks).zip(applicant.statics) {
            let configured = match network {
                None => None,
                Some(network) if network.kind == NetworkKind::Dynamic => {
                    on_dynamic(network, applicant.az, unclaimed.next())
                }
                Some(network) => fixed
                    .or_else(|| held_on(network, applicant))
                    .or_else(|| self.next_in(network, entry, applicant, findings))
                    .and_then(|address| at_address(network, address)),
            };
            let mut attachment = match configured {
                Some(attachment) => attachment,
                None => self.assume(fixed.or_else(|| unclaimed.next())),
            };
            if let Some(address) = fixed {
                self.free.mark_taken(address);
                attachment.listed_in = listing(entry, address);
            }
            attachments.push(attachment);
        }
        attachments
    }

    fn next_in(
        &mut self,
        network: &'w Network,
        entry: &NetworkEntry,
        applicant: &Applicant<'_, 'w>,
        findings: &mut Vec<Diagnostic>,
    ) -> Option<u128> {
        let name = network.name.as_str();
        let mut has_subnet = false;
        for subnet in &network.subnets {
            let has_addresses = subnet.range.is_some() || network.kind == NetworkKind::Vip;
            if !has_addresses || !subnet.serves(applicant.az) {
                continue;
            }
            has_subnet = true;
            if let Some(address) = self.free.take(name, network.kind, subnet) {
                return Some(address);
            }
        }
        let az = applicant.az.map(|az| az.as_str().to_owned());
        let is_full = has_subnet && entry.node.get("static_ips").is_none();
        if is_full && self.reported_full.insert((applicant.world.id, name, az)) {
            findings.push(no_address_left(network, entry, applicant.az));
        }
        None
    }

    /// Where no cloud config tells better: a /24 around a known address, else a free assumed one.
    fn assume(&mut self, known: Option<u128>) -> Attachment {
        let kind = NetworkKind::Manual;
        if let Some(address) = known {
            if let Some(subnet) = self.assumed.iter().find(|subnet| subnet.holds(address)) {
                return Attachment::new(kind, known, subnet);
            }
            let host = ip::address(address);
            let prefix = if host.is_ipv4() { 24 } else { 64 };
            let subnet = assumed_subnet(IpNet::new_assert(host, prefix).trunc());
            return Attachment::new(kind, known, &subnet);
        }
        for subnet in &self.assumed {
            if let Some(address) = self.free.take("", kind, subnet) {
                return Attachment::new(kind, Some(address), subnet);
            }
        }
        let reused = ip::number([192, 0, 2, 2].into());
        Attachment::new(kind, Some(reused), &self.assumed[0])
    }
}

/// The cloud config's network, unless an unresolved variable leaves its addresses open.
fn known_network<'w>(world: &'w World, entry: &NetworkEntry) -> Option<&'w Network> {
    let network = world.cloud.as_ref()?.network(&entry.name)?;
    network.unknowns().is_empty().then_some(network)
}

fn listing(entry: &NetworkEntry, address: u128) -> Option<Node> {
    let listed = ip::range_nodes(entry.node.get("static_ips")?);
    // Literal entries are all alike here, and a long list is not worth parsing for each instance.
    if listed.iter().all(|node| node.origin.is_none()) {
        return listed.first().copied().cloned();
    }
    let mut ranges = entry.static_ranges()?.into_iter();
    let (node, _) = ranges.find(|(_, range)| range.contains(&address))?;
    Some(node.clone())
}

fn is_claimed(address: u128, applicant: &Applicant<'_, '_>, networks: &[Option<&Network>]) -> bool {
    applicant.statics.contains(&Some(address))
        || networks
            .iter()
            .flatten()
            .any(|network| network.subnet_of(address).is_some())
}

/// An automatic address stays, unless it is now reserved or static, or lies in another AZ.
fn held_on(network: &Network, applicant: &Applicant<'_, '_>) -> Option<u128> {
    for &address in applicant.held {
        let Some(subnet) = network.subnet_of(address) else {
            continue;
        };
        let is_automatic = network.kind == NetworkKind::Vip
            || !(subnet.is_static(address) || subnet.is_restricted(address));
        if is_automatic
            && subnet.serves(applicant.az)
            && !applicant.statics.contains(&Some(address))
        {
            return Some(address);
        }
    }
    None
}

fn on_dynamic(network: &Network, az: Option<&Name>, address: Option<u128>) -> Option<Attachment> {
    let subnet = network.subnets.iter().find(|subnet| subnet.serves(az))?;
    Some(Attachment::new(network.kind, address, subnet))
}

fn at_address(network: &Network, address: u128) -> Option<Attachment> {
    if network.kind == NetworkKind::Vip {
        let whole = Subnet {
            node: network.node.clone(),
            prefix: network.subnets.first().and_then(|subnet| subnet.prefix),
            ..Subnet::default()
        };
        return Some(Attachment::new(network.kind, Some(address), &whole));
    }
    let subnet = network.subnet_of(address)?;
    Some(Attachment::new(network.kind, Some(address), subnet))
}

fn no_address_left(network: &Network, entry: &NetworkEntry, az: Option<&Name>) -> Diagnostic {
    let place = az.map(|az| format!(" in AZ `{az}`")).unwrap_or_default();
    let message = format!("network `{}` has no free address left{place}", entry.name);
    let finding = entry.name.finding(Rule::CloudConfigMismatch, message);
    finding
        .with_related(network.name.span(), "the network")
        .with_help("widen the subnet, or reserve less of it")
}

fn assumed_subnet(range: IpNet) -> Subnet {
    Subnet {
        range: Some(range),
        gateway: Some(ip::number(range.network()) + 1),
        ..Subnet::default()
    }
}
