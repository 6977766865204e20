//! A manual subnet whose gateway, reserved or static addresses, or prefix do not fit its range.

use crate::bosh::manifest::{Name, NetworkKind, Subnet, ip};
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::manifest::missing_key::{NamedMap, has_unknown_key};
use crate::rules::walk::{InputRule, NetworkVisit};
use crate::yaml::Node;

#[derive(Default)]
pub struct SubnetAddresses;

impl InputRule for SubnetAddresses {
    fn visit_network(&mut self, visit: &NetworkVisit<'_>, findings: &mut Vec<Diagnostic>) {
        if visit.network.kind != NetworkKind::Manual {
            return;
        }
        for (index, subnet) in visit.network.subnets.iter().enumerate() {
            findings.extend(missing_range(visit, index, subnet));
            if let Some(finding) = gateway_fault(subnet) {
                findings.push(finding.about(visit.topic(index, "gateway")));
            }
            if let Some(finding) = prefix_fault(subnet) {
                findings.push(finding.about(visit.topic(index, "prefix")));
            }
            for key in ["reserved", "static"] {
                let entries = subnet
                    .node
                    .get(key)
                    .map(ip::range_nodes)
                    .unwrap_or_default();
                for (position, entry) in entries.iter().enumerate() {
                    if let Some(finding) = entry_fault(subnet, key, entry) {
                        findings
                            .push(finding.about(visit.topic(index, &format!("{key}/{position}"))));
                    }
                }
            }
        }
    }
}

/// A subnet of a `managed` network needs no `range`, since the Director can choose one.
fn missing_range(visit: &NetworkVisit<'_>, index: usize, subnet: &Subnet) -> Option<Diagnostic> {
    let network = visit.network;
    let may_be_managed = network
        .node
        .get("managed")
        .is_some_and(|managed| managed.as_bool() != Some(false));
    let is_unresolved =
        has_unknown_key(&subnet.node) || network.node.get("type").is_some_and(Node::is_unknown);
    if may_be_managed || is_unresolved || subnet.node.as_map()?.contains_key("range") {
        return None;
    }
    let named = NamedMap {
        map: &subnet.node,
        what: &format!("a subnet of network `{}`", network.name),
        path: &format!("{}/subnets/{index}", network.path()),
    };
    Some(named.missing_key("range", &[]))
}

pub fn gateway_fault(subnet: &Subnet) -> Option<Diagnostic> {
    let range = ip::span_of(subnet.range?);
    let gateway = subnet.gateway?;
    let fault = if !range.contains(&gateway) {
        "lies outside its subnet"
    } else if gateway == *range.start() {
        "is its subnet's own address"
    } else if gateway == *range.end() {
        "is its subnet's broadcast address"
    } else {
        return None;
    };
    let written = Name::at(&subnet.node, "gateway")?;
    let finding = subnet_finding(subnet, &written, format!("the gateway `{written}` {fault}"));
    Some(finding.with_help("give the router's address, between the first and the last of `range`"))
}

fn prefix_fault(subnet: &Subnet) -> Option<Diagnostic> {
    let range = subnet.range?;
    let written = Name::at(&subnet.node, "prefix")?;
    let allowed = range.prefix_len()..=range.max_prefix_len();
    if !written.is_known()
        || subnet
            .prefix
            .is_some_and(|prefix| allowed.contains(&prefix))
    {
        return None;
    }
    let message = format!("no block with the prefix `{written}` fits into its subnet");
    Some(
        subnet_finding(subnet, &written, message)
            .with_help("give a prefix length no shorter than that of `range`, or remove it"),
    )
}

fn entry_fault(subnet: &Subnet, key: &str, entry: &Node) -> Option<Diagnostic> {
    let addresses = ip::parse_range(entry)?;
    let written = Name::of(entry)?;
    let range = ip::span_of(subnet.range?);
    // The Director splits the entry into CIDR blocks, and looks only at the start of each.
    let starts: Vec<u128> = ip::blocks(&addresses).map(|block| *block.start()).collect();
    if !starts.iter().all(|start| range.contains(start)) {
        let message = format!("the {key} range `{written}` reaches outside its subnet");
        return Some(subnet_finding(subnet, &written, message).with_help("keep it within `range`"));
    }
    if key != "static" || !starts.iter().any(|&start| subnet.is_restricted(start)) {
        return None;
    }
    let message =
        format!("the static range `{written}` holds an address that no instance may have");
    let help = "leave out the gateway, the `reserved` addresses, and the first and last of `range`";
    Some(
        written
            .finding(Rule::NetworkInvalid, message)
            .with_help(help),
    )
}

fn subnet_finding(subnet: &Subnet, value: &Name, message: String) -> Diagnostic {
    let finding = value.finding(Rule::NetworkInvalid, message);
    match subnet.node.get("range") {
        Some(range) => finding.with_related(&range.span, "the range"),
        None => finding,
    }
}
