//! Groups that are in an AZ, or in none, where one of their networks has no subnet.

use super::{Attachment, attachments};
use crate::bosh::manifest::{CloudConfig, Name, Network, NetworkKind};
use crate::diagnostic::{Diagnostic, Rule, wording};
use crate::rules::walk::{GroupVisit, InputRule};

#[derive(Default)]
pub struct UncoveredAz;

impl InputRule for UncoveredAz {
    fn visit_group(&mut self, visit: &GroupVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let Some(cloud) = &visit.subject.plan_input.cloud else {
            return;
        };
        for Attachment { entry, network } in attachments(visit) {
            if network.kind == NetworkKind::Vip {
                continue;
            }
            let covered = network.azs();
            for finding in faults(visit, cloud, &entry.name, network) {
                findings.push(
                    finding
                        .with_related(network.name.span(), "the network")
                        .with_help(format!("its subnets are in: {}", wording::names(&covered))),
                );
            }
        }
    }
}

fn faults(
    visit: &GroupVisit<'_>,
    cloud: &CloudConfig,
    network: &Name,
    defined: &Network,
) -> Vec<Diagnostic> {
    let group = visit.group;
    let is_sketch = visit.subject.plan_input.deployment.is_sketch;
    let covered = defined.azs();
    let mut findings = Vec::new();
    if group.node.get("azs").is_none() && defined.needs_an_az() && !is_sketch {
        let message = format!(
            "instance group `{}` needs `azs`, since the subnets of network `{network}` have them",
            group.name
        );
        findings.push(
            group
                .name
                .finding(Rule::CloudConfigMismatch, message)
                .about(visit.topic(&format!("networks/name={network}/azs"))),
        );
    }
    for az in &group.azs {
        if az.is_known() && !covered.contains(&az) && cloud.entry("azs", az).is_some() {
            let message = format!(
                "instance group `{}` is in AZ `{az}`, where network `{network}` has no subnet",
                group.name
            );
            findings.push(
                az.finding(Rule::CloudConfigMismatch, message)
                    .about(visit.topic(&format!("networks/name={network}/azs/{az}"))),
            );
        }
    }
    findings
}
