//! Cloud configs, merged as the Director merges them: their lists are joined.

use ipnet::IpNet;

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
    pub reserved: Vec<ip::Range>,
    pub statics: Vec<ip::Range>,
}

impl CloudConfig {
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
    pub fn is_open(&self, list: &str) -> bool {
        let hides = |list: &Node| {
            list.is_unknown()
                || list
                    .items()
                    .iter()
                    .any(|entry| entry.get("name").unwrap_or(entry).is_unknown())
        };
        self.files
            .iter()
            .filter_map(|file| file.get(list))
            .any(hides)
    }

    pub fn entry(&self, list: &str, name: &Name) -> Option<&Node> {
        self.files
            .iter()
            .flat_map(|file| file.items_of(list))
            .find(|entry| Name::at(entry, "name").as_ref() == Some(name))
    }

    pub fn network(&self, name: &Name) -> Option<&Network> {
        self.networks.iter().find(|network| network.name == *name)
    }
}

impl Network {
    fn of(node: &Node) -> Option<Self> {
        let kind = match node.get("type").and_then(Node::as_str) {
            Some("dynamic") => NetworkKind::Dynamic,
            Some("vip") => NetworkKind::Vip,
            _ => NetworkKind::Manual,
        };
        // A dynamic network without `subnets` is its own one subnet.
        let own = (kind == NetworkKind::Dynamic && node.get("subnets").is_none()).then_some(node);
        let subnets = node
            .items_of("subnets")
            .iter()
            .chain(own)
            .map(Subnet::of)
            .collect();
        Some(Self {
            node: node.clone(),
            name: Name::at(node, "name")?,
            kind,
            subnets,
        })
    }

    /// The unresolved variables that leave its addresses open.
    pub fn unknowns(&self) -> Vec<&Node> {
        let addressing = ["range", "gateway", "reserved", "static", "az", "azs"];
        let inside = self
            .subnets
            .iter()
            .flat_map(|subnet| addressing.iter().filter_map(|key| subnet.node.get(key)))
            .flat_map(Node::unknowns);
        let outside = ["type", "subnets"]
            .iter()
            .filter_map(|key| self.node.get(key))
            .chain(self.node.items_of("subnets"));
        outside
            .filter(|node| node.is_unknown())
            .chain(inside)
            .collect()
    }

    pub fn subnet_of(&self, address: u128) -> Option<&Subnet> {
        self.subnets
            .iter()
            .find(|subnet| subnet.holds(address) || subnet.is_static(address))
    }
}

impl Subnet {
    fn of(node: &Node) -> Self {
        let ranges = |key: &str| {
            node.get(key)
                .map_or(&[][..], ip::range_nodes)
                .iter()
                .filter_map(ip::parse_range)
                .collect()
        };
        Self {
            node: node.clone(),
            azs: Name::at(node, "az")
                .into_iter()
                .chain(Name::list(node, "azs"))
                .collect(),
            range: node
                .get("range")
                .and_then(|range| range.as_str()?.trim().parse().ok()),
            gateway: node
                .get("gateway")
                .and_then(|gateway| ip::parse(gateway.as_str()?)),
            reserved: ranges("reserved"),
            statics: ranges("static"),
        }
    }

    pub fn holds(&self, address: u128) -> bool {
        self.range
            .is_some_and(|range| ip::span_of(range).contains(&address))
    }

    pub fn is_static(&self, address: u128) -> bool {
        self.statics.iter().any(|range| range.contains(&address))
    }

    /// A subnet that names no AZ serves any.
    pub fn serves(&self, az: Option<&Name>) -> bool {
        self.azs.is_empty() || az.is_none_or(|az| self.azs.contains(az))
    }
}
