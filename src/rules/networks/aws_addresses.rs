//! AWS subnets that do not reserve AWS's own addresses: the first four and the last.

use ipnet::IpNet;

use crate::bosh::manifest::{NetworkKind, Subnet, ip};
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::walk::{InputRule, NetworkVisit};
use crate::yaml::Node;

#[derive(Default)]
pub struct AwsAddresses;

impl InputRule for AwsAddresses {
    fn visit_network(&mut self, visit: &NetworkVisit<'_>, findings: &mut Vec<Diagnostic>) {
        if visit.network.kind != NetworkKind::Manual || !visit.network.unknowns().is_empty() {
            return;
        }
        for (index, subnet) in visit.network.subnets.iter().enumerate() {
            let Some(range @ IpNet::V4(_)) = subnet.range else {
                continue;
            };
            let first = *ip::span_of(range).start();
            // The Director never assigns the first or last address, and the second is normally the
            // gateway.
            if is_in_aws(subnet)
                && subnet.prefix.is_none()
                && (first + 2..=first + 3).any(|address| !subnet.is_restricted(address))
                && let Some((key, _)) = subnet.node.entry("reserved").or(subnet.node.entry("range"))
            {
                let message = format!(
                    "a subnet of network `{}` offers its third or fourth address, which \
                     AWS keeps for itself",
                    visit.network.name
                );
                findings.push(
                    key.finding(Rule::UnreservedAddress, message)
                        .with_help("add the first four addresses of the range to `reserved`")
                        .about(visit.topic(index, "reserved")),
                );
            }
        }
    }
}

fn is_in_aws(subnet: &Subnet) -> bool {
    let id = subnet
        .node
        .get("cloud_properties")
        .and_then(|properties| properties.get("subnet"));
    let digits = id
        .and_then(Node::as_str)
        .and_then(|id| id.strip_prefix("subnet-"));
    digits.is_some_and(|digits| digits.len() >= 8 && digits.chars().all(|c| c.is_ascii_hexdigit()))
}
