//! Static IPs that an instance of another group or deployment holds. The Director frees an address
//! only while it deploys, which is too late for the plan.

use crate::bosh::manifest::{ExistingInstance, Name, ip};
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::walk::{GroupVisit, InputRule};
use crate::yaml::Node;

#[derive(Default)]
pub struct StaticIpHeld;

impl InputRule for StaticIpHeld {
    fn visit_group(&mut self, visit: &GroupVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let (input, group) = (visit.subject.plan_input, visit.group);
        let mut own = Name::of_entries(&group.node, "migrated_from", "name");
        own.push(group.name.clone());
        let name = &input.deployment.name;
        if group.is_errand() || own.iter().chain([name]).any(|name| !name.is_known()) {
            return;
        }
        let is_here =
            |row: &ExistingInstance| row.deployment.is_empty() || row.deployment == name.as_str();
        let is_own = |row: &ExistingInstance| {
            is_here(row) && own.iter().any(|name| name.as_str() == row.group)
        };
        for (entry, range) in group
            .networks
            .iter()
            .flat_map(|network| network.static_ranges().unwrap_or_default())
        {
            for row in input
                .existing_instances
                .iter()
                .filter(|row| row.holds_its_ips && !is_own(row))
            {
                if let Some(&address) = row.ips.iter().find(|address| range.contains(address)) {
                    findings.push(held(entry, address, row, is_here(row)));
                }
            }
        }
    }
}

/// The holder's group is not named, since a variable may have given that name.
fn held(entry: &Node, address: u128, row: &ExistingInstance, is_here: bool) -> Diagnostic {
    let address = entry
        .origin
        .as_ref()
        .map_or(ip::address(address).to_string(), |origin| origin.written());
    if is_here {
        let message =
            format!("static IP `{address}` is still held by an instance of another group");
        let help =
            "keep that instance with `migrated_from`, or free the address in an earlier deploy";
        return entry.finding(Rule::StaticIp, message).with_help(help);
    }
    let message = format!(
        "static IP `{address}` is held by deployment `{}`",
        row.deployment
    );
    entry
        .finding(Rule::StaticIp, message)
        .with_help("choose another address")
}
