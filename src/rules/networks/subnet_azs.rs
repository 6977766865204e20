//! Subnets with both `az` and `azs`, with an empty list or an undefined AZ, or with no AZ while
//! another subnet has one.

use crate::bosh::manifest::{NetworkKind, Subnet};
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::manifest::conflicting_keys::has_both;
use crate::rules::manifest::missing_key::has_unknown_key;
use crate::rules::networks::cloud_config_mismatch::undefined;
use crate::rules::walk::{InputRule, NetworkVisit};

#[derive(Default)]
pub struct SubnetAzs;

impl InputRule for SubnetAzs {
    fn visit_network(&mut self, visit: &NetworkVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let network = visit.network;
        if network.node.get("subnets").is_none() {
            return;
        }
        let with_az = network.subnets.iter().find(|subnet| !subnet.azs.is_empty());
        for (index, subnet) in network.subnets.iter().enumerate() {
            if let Some(finding) = fault(visit, subnet, with_az) {
                findings.push(finding.about(visit.topic(index, "azs")));
            }
            for az in &subnet.azs {
                if let Some(finding) = undefined(visit.cloud, "azs", "AZ", az) {
                    findings.push(finding.about(visit.topic(index, &format!("azs/{az}"))));
                }
            }
        }
    }
}

/// `with_az` is a subnet of the same network that has an AZ.
fn fault(
    visit: &NetworkVisit<'_>,
    subnet: &Subnet,
    with_az: Option<&Subnet>,
) -> Option<Diagnostic> {
    let what = format!("a subnet of network `{}`", visit.network.name);
    match (subnet.node.entry("az"), subnet.node.entry("azs")) {
        (Some((az, _)), Some((azs, _))) => Some(has_both(&what, az, azs)),
        (None, Some((key, list))) if list.as_list() == Some(&[]) => Some(
            key.finding(Rule::InvalidValue, format!("`azs` of {what} is empty"))
                .with_help("list at least one"),
        ),
        (None, None) if visit.network.kind == NetworkKind::Manual => {
            if subnet.node.as_map().is_none() || has_unknown_key(&subnet.node) {
                return None;
            }
            let message = format!("{what} has no AZ, though another has");
            Some(
                subnet
                    .node
                    .finding(Rule::NetworkInvalid, message)
                    .with_related(with_az?.azs[0].span(), "the other")
                    .with_help("give an AZ to all of them, or to none"),
            )
        }
        _ => None,
    }
}
