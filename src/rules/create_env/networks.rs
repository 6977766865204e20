//! Networks and static IPs that create-env refuses, or on which it crashes.

use crate::bosh::manifest::{
    CloudConfig, Name, Network, NetworkEntry, NetworkKind, create_env, ip,
};
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::Subject;
use crate::rules::manifest::missing_key::NamedMap;
use crate::rules::manifest::unknown_reference::ListedNames;
use crate::rules::networks::subnet_addresses::gateway_fault;
use crate::rules::walk::{GroupVisit, InputRule};
use crate::yaml::Node;

#[derive(Default)]
pub struct Networks;

impl InputRule for Networks {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        let root = &subject.plan_input.deployment.root;
        for network in &create_env::networks(root).networks {
            if network.node.get("type").and_then(Node::as_str) == Some("manual") {
                check_subnet(network, findings);
            }
        }
        let Some(listed) = ListedNames::under(root, "network") else {
            return;
        };
        let mut used = Name::of_entries(root, "resource_pools", "network");
        for group in &subject.plan_input.deployment.groups {
            used.extend(Name::of_entries(&group.node, "networks", "name"));
        }
        for name in &used {
            listed.check(name, findings);
        }
    }

    fn visit_group(&mut self, visit: &GroupVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let group = visit.group;
        let defined = create_env::networks(&visit.subject.plan_input.deployment.root);
        for (position, entry) in group.networks.iter().enumerate() {
            for address in entry.node.items_of("static_ips") {
                findings.extend(outside_the_subnet(&defined, entry, address));
            }
            if position == group.addressable_network()
                && entry.defaults.iter().any(|role| role == "gateway")
            {
                findings.extend(missing_address(&defined, entry));
            }
        }
    }
}

fn check_subnet(network: &Network, findings: &mut Vec<Diagnostic>) {
    let name = &network.name;
    if network.node.get("subnets").is_some_and(Node::is_unknown) {
        return;
    }
    let [subnet] = &network.subnets[..] else {
        let message = format!("for create-env, the manual network `{name}` has exactly one subnet");
        return findings.push(
            name.finding(Rule::NetworkInvalid, message)
                .with_help("list one under `subnets`"),
        );
    };
    let named = NamedMap {
        map: &subnet.node,
        what: &format!("the subnet of network `{name}`"),
        path: &format!("{}/subnets/0", network.path()),
    };
    for key in ["range", "gateway"] {
        if subnet.node.as_map().is_some() && subnet.node.get_non_null(key).is_none() {
            findings.push(named.missing_key(key, &[]));
        }
    }
    findings.extend(gateway_fault(subnet));
    if let Some(range) = Name::at(&subnet.node, "range")
        && subnet.range.is_some()
        && range.as_str().parse::<ipnet::IpNet>().is_err()
    {
        let message = format!("create-env cannot read the range `{range}`");
        findings.push(
            range
                .finding(Rule::InvalidValue, message)
                .with_help("give the prefix's length, as in 10.0.0.0/24"),
        );
    }
}

fn outside_the_subnet(
    defined: &CloudConfig,
    entry: &NetworkEntry,
    address: &Node,
) -> Option<Diagnostic> {
    let network = defined.network(&entry.name)?;
    let subnet = network.subnets.first()?;
    if network.kind != NetworkKind::Manual
        || subnet.range.is_none()
        || subnet.holds(ip::parse(address.as_str()?)?)
    {
        return None;
    }
    let message = format!(
        "static IP `{}` lies outside network `{}`",
        Name::of(address)?,
        entry.name
    );
    Some(
        address
            .finding(Rule::StaticIp, message)
            .with_related(&subnet.node.get("range")?.span, "its range")
            .with_help("choose an address within the range"),
    )
}

fn missing_address(defined: &CloudConfig, entry: &NetworkEntry) -> Option<Diagnostic> {
    let kind = defined.network(&entry.name)?.node.get("type")?.as_str()?;
    let has_address = entry
        .node
        .get_non_null("static_ips")
        .is_some_and(|list| list.as_list() != Some(&[]));
    if has_address || entry.node.is_null() || !matches!(kind, "manual" | "vip") {
        return None;
    }
    let message = format!(
        "the VM has no static IP on its default network `{}`, on which create-env \
         crashes once it is made",
        entry.name
    );
    Some(
        entry
            .name
            .finding(Rule::StaticIp, message)
            .with_help("add `static_ips`"),
    )
}
