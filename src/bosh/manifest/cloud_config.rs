//! Cloud configs, merged as the Director merges them: their lists are joined.

use ipnet::IpNet;

use super::deployment::unknowns_under;
use super::{Name, ip};
use crate::yaml::Node;

pub struct CloudConfig {
    pub files: Vec<Node>,
    pub networks: Vec<Network>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NetworkKind {
    Manual,
    Dynamic,
    Vip,
}

pub struct Network {
    pub node: Node,
    pub name: Name,
    pub kind: NetworkKind,
    pub subnets: Vec<Subnet>,
}

#[derive(Clone, Default)]
pub struct Subnet {
    pub node: Node,
    pub azs: Vec<Name>,
    pub range: Option<IpNet>,
    pub gateway: Option<u128>,
    /// Each instance gets a block of this prefix length, not one address.
    pub prefix: Option<u8>,
    pub reserved: Vec<ip::Range>,
    pub statics: Vec<ip::Range>,
}

impl CloudConfig {
    /// The Director flattens each top-level list by one level, so a variable may give several entries.
    pub fn flattened(files: &[Node]) -> Self {
        let files = files
            .iter()
            .map(|file| file.map_children(Node::clone, flattened_list));
        Self::new(files.collect())
    }

    pub fn new(files: Vec<Node>) -> Self {
        let networks = files
            .iter()
            .flat_map(|file| file.items_of("networks"))
            .filter_map(Network::of)
            .collect();
        Self { files, networks }
    }

    /// The names in a list such as `vm_types`, in order.
    pub fn names(&self, list: &str) -> Vec<Name> {
        self.files
            .iter()
            .flat_map(|file| Name::of_entries(file, list, "name"))
            .collect()
    }

    /// Whether an unresolved variable may hide a name of that list.
    pub fn has_unknown_names(&self, list: &str) -> bool {
        self.files
            .iter()
            .filter_map(|file| file.get(list))
            .any(may_hide_a_name)
    }

    pub fn entry(&self, list: &str, name: &Name) -> Option<&Node> {
        self.files
            .iter()
            .flat_map(|file| file.items_of(list))
            .find(|entry| name.is_at(entry, "name"))
    }

    pub fn network(&self, name: &Name) -> Option<&Network> {
        self.networks.iter().find(|network| network.name == *name)
    }
}

fn flattened_list(list: &Node) -> Node {
    let Some(items) = list.as_list() else {
        return list.clone();
    };
    let mut flat = Vec::new();
    for item in items {
        flat.extend_from_slice(item.one_or_many());
    }
    list.with_value(flat)
}

fn may_hide_a_name(list: &Node) -> bool {
    let mut names = list
        .items()
        .iter()
        .map(|entry| entry.get("name").unwrap_or(entry));
    list.is_unknown() || names.any(Node::is_unknown)
}

impl Network {
    fn of(node: &Node) -> Option<Self> {
        let kind = match node.get("type").and_then(Node::as_str) {
            Some("dynamic") => NetworkKind::Dynamic,
            Some("vip") => NetworkKind::Vip,
            _ => NetworkKind::Manual,
        };
        // A dynamic network without `subnets` is its own one subnet.
        let subnets = if kind == NetworkKind::Dynamic && node.get("subnets").is_none() {
            vec![Subnet::of(node)]
        } else {
            node.items_of("subnets").iter().map(Subnet::of).collect()
        };
        Some(Self {
            node: node.clone(),
            name: Name::at(node, "name")?,
            kind,
            subnets,
        })
    }

    /// The unresolved variables on which the network's addresses depend.
    pub fn unknowns(&self) -> Vec<&Node> {
        let mut found = Vec::from_iter(self.node.get("type"));
        found.extend(self.node.get("subnets"));
        found.extend(self.node.items_of("subnets"));
        found.retain(|node| node.is_unknown());
        let addressing = [
            "range", "gateway", "reserved", "static", "prefix", "az", "azs",
        ];
        for subnet in &self.subnets {
            found.extend(unknowns_under(&subnet.node, &addressing));
        }
        found
    }

    /// The network's path in an ops file.
    pub fn path(&self) -> String {
        format!("/networks/name={}", self.name)
    }

    pub fn azs(&self) -> Vec<&Name> {
        self.subnets.iter().flat_map(|subnet| &subnet.azs).collect()
    }

    /// Whether an instance without an AZ finds no subnet here.
    pub fn needs_an_az(&self) -> bool {
        !self.subnets.is_empty() && self.subnets.iter().all(|subnet| !subnet.azs.is_empty())
    }

    pub fn has_unknown_azs(&self) -> bool {
        let is_unknown = |key| self.node.get(key).is_some_and(Node::is_unknown);
        is_unknown("type")
            || is_unknown("subnets")
            || self.subnets.iter().any(Subnet::has_unknown_azs)
    }

    pub fn subnet_of(&self, address: u128) -> Option<&Subnet> {
        self.subnets
            .iter()
            .find(|subnet| subnet.holds(address) || subnet.is_static(address))
    }
}

impl Subnet {
    fn of(node: &Node) -> Self {
        let text = |key| node.get(key).and_then(Node::as_str);
        let mut azs = Vec::from_iter(Name::at(node, "az"));
        azs.extend(Name::list(node, "azs"));
        Self {
            node: node.clone(),
            azs,
            range: text("range").and_then(ip::parse_network),
            gateway: text("gateway").and_then(ip::parse_single),
            prefix: Name::at(node, "prefix").and_then(|prefix| prefix.as_str().parse().ok()),
            reserved: ranges(node, "reserved"),
            statics: ranges(node, "static"),
        }
    }

    fn has_unknown_azs(&self) -> bool {
        self.node.is_unknown() || !unknowns_under(&self.node, &["az", "azs"]).is_empty()
    }

    pub fn holds(&self, address: u128) -> bool {
        self.range
            .is_some_and(|range| ip::span_of(range).contains(&address))
    }

    pub fn is_static(&self, address: u128) -> bool {
        self.statics.iter().any(|range| range.contains(&address))
    }

    /// How many addresses each instance gets.
    pub fn block_size(&self) -> u128 {
        let (Some(range), Some(prefix)) = (self.range, self.prefix) else {
            return 1;
        };
        1 << range.max_prefix_len().saturating_sub(prefix).min(127)
    }

    /// What no instance may have: the reserved addresses, the gateway and both ends of the range.
    pub fn restricted(&self) -> Vec<ip::Range> {
        let mut singles = Vec::from_iter(self.gateway);
        if let Some(range) = self.range.map(ip::span_of) {
            singles.extend([*range.start(), *range.end()]);
        }
        let mut restricted = self.reserved.clone();
        restricted.extend(singles.into_iter().map(|address| address..=address));
        restricted
    }

    pub fn is_restricted(&self, address: u128) -> bool {
        self.restricted()
            .iter()
            .any(|range| range.contains(&address))
    }

    /// A subnet that names no AZ serves any.
    pub fn serves(&self, az: Option<&Name>) -> bool {
        self.azs.is_empty() || az.is_none_or(|az| self.azs.contains(az))
    }
}

fn ranges(subnet: &Node, key: &str) -> Vec<ip::Range> {
    let Some(written) = subnet.get(key) else {
        return Vec::new();
    };
    ip::range_nodes(written)
        .into_iter()
        .filter_map(ip::parse_range)
        .collect()
}
