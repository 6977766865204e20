//! Static IPs that the network does not offer to the group.

use super::{Attachment, attachments};
use crate::bosh::manifest::{Group, Name, Network, NetworkKind};
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::walk::{GroupVisit, InputRule};

#[derive(Default)]
pub struct StaticIpMisplaced;

impl InputRule for StaticIpMisplaced {
    fn visit_group(&mut self, visit: &GroupVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let azs = known_azs(visit.group);
        for Attachment { entry, network } in attachments(visit) {
            let ranges = entry.static_ranges().unwrap_or_default();
            for (index, (node, mut range)) in ranges.into_iter().enumerate() {
                if let Some(fault) = range.find_map(|address| fault(address, network, azs))
                    && let Some(written) = Name::of(node)
                {
                    let message = format!("static IP `{written}` {fault} `{}`", entry.name);
                    let below = format!("networks/name={}/static_ips/{index}", entry.name);
                    findings.push(
                        node.finding(Rule::StaticIp, message)
                            .with_related(network.name.span(), "the network")
                            .about(visit.topic(&below)),
                    );
                }
            }
        }
    }
}

fn known_azs(group: &Group) -> Option<&[Name]> {
    if group.node.get("azs")?.unknowns().is_empty() {
        Some(&group.azs)
    } else {
        None
    }
}

/// What is wrong with the address, as the middle of "static IP `A` … `NETWORK`".
fn fault(address: u128, network: &Network, azs: Option<&[Name]>) -> Option<&'static str> {
    match network.kind {
        NetworkKind::Dynamic => return Some("cannot be used on the dynamic network"),
        NetworkKind::Vip => return None,
        NetworkKind::Manual => {}
    }
    let mut subnets = network.subnets.iter();
    match subnets.find(|subnet| subnet.is_static(address)) {
        None => Some("is not in a `static` list of network"),
        Some(subnet) if subnet.is_restricted(address) => Some("is reserved on network"),
        Some(subnet) if azs?.iter().any(|az| subnet.serves(Some(az))) => None,
        Some(_) => Some("is in none of the group's AZs on network"),
    }
}
