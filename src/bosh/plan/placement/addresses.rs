//! Gives each instance an address on each of its networks.

use std::collections::HashSet;
use std::net::IpAddr;

use ipnet::IpNet;

use super::free_addresses::FreeAddresses;
use crate::bosh::manifest::{Group, Name, Network, NetworkEntry, NetworkKind, Subnet, ip};
use crate::bosh::plan::PlanInput;
use crate::bosh::plan::derived::computed;
use crate::diagnostic::{DeploymentId, Diagnostic, Rule};
use crate::yaml::Node;

/// The subnets assumed without a cloud config: the documentation ranges, then the benchmarking one.
const ASSUMED_RANGES: [([u8; 4], u8); 4] = [
    ([192, 0, 2, 0], 24),
    ([198, 51, 100, 0], 24),
    ([203, 0, 113, 0], 24),
    ([198, 18, 0, 0], 15),
];

/// An instance's address and settings on one network.
pub struct Attachment {
    pub kind: NetworkKind,
    /// None on a dynamic network until the VM exists.
    pub address: Option<u128>,
    pub range: Option<IpNet>,
    pub gateway: Option<u128>,
    prefix: Option<u8>,
    /// The cloud config's entry with `dns` and `cloud_properties`.
    pub settings: Node,
    /// For a static IP, its entry in `static_ips`, which tells whether it came from a variable.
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
        let host_prefix = if is_v6 && self.kind == NetworkKind::Manual {
            128
        } else {
            32
        };
        computed(
            self.prefix.unwrap_or(host_prefix).to_string(),
            self.sources(&["prefix"]),
        )
    }

    /// The subnet's `dns` servers, with each address in its shortest form.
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
            // An assumed subnet is derived from the address, and so is its gateway.
            return Some(computed(text, &self.listed_in));
        }
        Some(computed(text, self.sources(&["gateway"])))
    }

    /// The subnet's values under `keys`. For a vip network, `settings` is the whole network.
    fn sources(&self, keys: &[&str]) -> Vec<&Node> {
        let mut sources = Vec::new();
        let subnets = self.settings.items_of("subnets");
        for subnet in subnets.iter().chain([&self.settings]) {
            for value in keys.iter().filter_map(|key| subnet.get(key)) {
                sources.extend(ip::range_nodes(value));
            }
        }
        sources
    }
}

/// One instance that needs addresses.
pub struct IpRequest<'a, 'w> {
    pub input: &'w PlanInput,
    pub group: &'a Group,
    pub az: Option<&'a Name>,
    /// For each network, the instance's static IP.
    pub static_ips: &'a [Option<u128>],
    /// The addresses that an existing instance has. The instances file does not name their
    /// networks.
    pub held: &'a [u128],
}

pub struct IpAllocator<'w> {
    assumed: Vec<Subnet>,
    free: FreeAddresses<'w>,
    reported_full: HashSet<(DeploymentId, &'w str, Option<String>)>,
}

impl<'w> IpAllocator<'w> {
    pub fn new(inputs: &[&'w PlanInput]) -> Self {
        let ranges = ASSUMED_RANGES.map(|(octets, prefix)| ip::v4_network(octets, prefix));
        let mut free = FreeAddresses::default();
        let rows = inputs.iter().flat_map(|input| &input.existing_instances);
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

    pub fn mark_taken(&mut self, address: Option<u128>) {
        if let Some(address) = address {
            self.free.mark_taken(address);
        }
    }

    pub fn attach(
        &mut self,
        request: &IpRequest<'_, 'w>,
        findings: &mut Vec<Diagnostic>,
    ) -> Vec<Attachment> {
        let entries = &request.group.networks;
        let networks: Vec<Option<&Network>> = entries
            .iter()
            .map(|entry| known_network(request.input, entry))
            .collect();
        // Held addresses that no subnet claims go to the other networks in order.
        let held = request.held.iter().copied();
        let mut unclaimed = held.filter(|&address| !is_claimed(address, request, &networks));

        let mut attachments = Vec::new();
        for ((entry, &network), &static_ip) in entries.iter().zip(&networks).zip(request.static_ips)
        {
            let configured = match network {
                None => None,
                Some(network) if network.kind == NetworkKind::Dynamic => {
                    on_dynamic(network, request.az, unclaimed.next())
                }
                Some(network) => static_ip
                    .or_else(|| kept_address(network, request))
                    .or_else(|| self.allocate_in(network, entry, request, findings))
                    .and_then(|address| at_address(network, address)),
            };
            let mut attachment = match configured {
                Some(attachment) => attachment,
                None => self.assumed_attachment(static_ip.or_else(|| unclaimed.next())),
            };
            if let Some(address) = static_ip {
                self.free.mark_taken(address);
                attachment.listed_in = static_ips_entry(entry, address);
            }
            attachments.push(attachment);
        }
        attachments
    }

    fn allocate_in(
        &mut self,
        network: &'w Network,
        entry: &NetworkEntry,
        request: &IpRequest<'_, 'w>,
        findings: &mut Vec<Diagnostic>,
    ) -> Option<u128> {
        let name = network.name.as_str();
        let mut has_subnet = false;
        for subnet in &network.subnets {
            let has_addresses = subnet.range.is_some() || network.kind == NetworkKind::Vip;
            if !has_addresses || !subnet.serves(request.az) {
                continue;
            }
            has_subnet = true;
            if let Some(address) = self.free.take(name, network.kind, subnet) {
                return Some(address);
            }
        }
        let az = request.az.map(|az| az.as_str().to_owned());
        let is_full = has_subnet && entry.node.get("static_ips").is_none();
        if is_full && self.reported_full.insert((request.input.id, name, az)) {
            findings.push(no_address_left(network, entry, request.az));
        }
        None
    }

    /// Without a subnet from the cloud config, assumes a /24 (a /64 for IPv6) around a known
    /// address, or else takes a free address from [`ASSUMED_RANGES`].
    fn assumed_attachment(&mut self, known: Option<u128>) -> Attachment {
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

/// The cloud config's network, unless its addresses depend on an unresolved variable.
fn known_network<'w>(input: &'w PlanInput, entry: &NetworkEntry) -> Option<&'w Network> {
    let network = input.network(&entry.name)?;
    network.unknowns().is_empty().then_some(network)
}

fn static_ips_entry(entry: &NetworkEntry, address: u128) -> Option<Node> {
    let listed = ip::range_nodes(entry.node.get("static_ips")?);
    // Without variables any entry will do, which saves parsing a long list for each instance.
    if listed.iter().all(|node| node.origin.is_none()) {
        return listed.first().copied().cloned();
    }
    let mut ranges = entry.static_ranges()?.into_iter();
    let (node, _) = ranges.find(|(_, range)| range.contains(&address))?;
    Some(node.clone())
}

fn is_claimed(address: u128, request: &IpRequest<'_, '_>, networks: &[Option<&Network>]) -> bool {
    request.static_ips.contains(&Some(address))
        || networks
            .iter()
            .flatten()
            .any(|network| network.subnet_of(address).is_some())
}

/// An automatic address stays, unless it is now reserved or static, or lies in another AZ.
fn kept_address(network: &Network, request: &IpRequest<'_, '_>) -> Option<u128> {
    for &address in request.held {
        let Some(subnet) = network.subnet_of(address) else {
            continue;
        };
        let is_automatic = network.kind == NetworkKind::Vip
            || !(subnet.is_static(address) || subnet.is_restricted(address));
        if is_automatic && subnet.serves(request.az) && !request.static_ips.contains(&Some(address))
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
        let subnet = Subnet {
            node: network.node.clone(),
            prefix: network.subnets.first().and_then(|subnet| subnet.prefix),
            ..Subnet::default()
        };
        return Some(Attachment::new(network.kind, Some(address), &subnet));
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
