//! Groups with no default network for a role, or with several.

use crate::bosh::manifest::Group;
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::walk::{GroupVisit, InputRule};
use crate::yaml::Node;

#[derive(Default)]
pub struct DefaultNetwork;

impl InputRule for DefaultNetwork {
    fn visit_group(&mut self, visit: &GroupVisit<'_>, findings: &mut Vec<Diagnostic>) {
        for role in ["dns", "gateway", "addressable"] {
            if let Some(finding) = fault(visit.group, role) {
                findings.push(finding.about(visit.topic(&format!("networks/default={role}"))));
            }
        }
    }
}

fn fault(group: &Group, role: &str) -> Option<Diagnostic> {
    let (key, list) = group.node.entry("networks")?;
    let mut chosen = Vec::new();
    for entry in &group.networks {
        if entry.defaults.iter().any(|given| given == role) {
            chosen.push(&entry.name);
        }
    }
    match chosen[..] {
        [] if role != "addressable" && !list.items().iter().any(may_be_default) => {
            let message = format!(
                "instance group `{}` has several networks, and none is the default for `{role}`",
                group.name
            );
            Some(
                list.or_key(key)
                    .finding(Rule::NetworkDefault, message)
                    .with_help("add `default: [dns, gateway]` to one of them"),
            )
        }
        [first, second, ..] => {
            let message = format!(
                "instance group `{}` has more than one default network for `{role}`",
                group.name
            );
            Some(
                second
                    .finding(Rule::NetworkDefault, message)
                    .with_related(first.span(), "the first")
                    .with_help("keep it on one of them"),
            )
        }
        _ => None,
    }
}

/// Whether an unresolved variable might make this network a default.
fn may_be_default(entry: &Node) -> bool {
    match entry.get("default") {
        Some(roles) => !roles.unknowns().is_empty(),
        None => entry.is_unknown(),
    }
}
