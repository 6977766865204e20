//! Static IPs on two networks that cannot be paired, since they lie in different AZs.

use std::collections::BTreeMap;

use super::{Attachment, attachments};
use crate::bosh::manifest::{Group, NetworkKind};
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::walk::{GroupVisit, InputRule};

#[derive(Default)]
pub struct StaticIpAzs;

/// How many addresses lie in each AZ.
type CountsByAz<'a> = BTreeMap<&'a str, usize>;

impl InputRule for StaticIpAzs {
    fn visit_group(&mut self, visit: &GroupVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let mut by_network = Vec::new();
        for attachment in attachments(visit) {
            if let Some(counts) = counts_by_az(visit.group, &attachment) {
                by_network.push((&attachment.entry.name, counts));
            }
        }
        let Some(((first, expected), others)) = by_network.split_first() else {
            return;
        };
        for (name, _) in others.iter().filter(|(_, counts)| counts != expected) {
            let message =
                format!("the static IPs on networks `{first}` and `{name}` lie in different AZs");
            findings.push(
                name.finding(Rule::StaticIp, message)
                    .with_related(first.span(), "the other")
                    .with_help("in each AZ, list as many addresses on one network as on the other")
                    .about(visit.topic(&format!("networks/name={name}/static_ips/azs"))),
            );
        }
    }
}

/// None unless the network has an address for each instance, and each address fits only one AZ.
fn counts_by_az<'a>(
    group: &Group,
    Attachment { entry, network }: &Attachment<'a>,
) -> Option<CountsByAz<'a>> {
    if network.kind != NetworkKind::Manual {
        return None;
    }
    let mut counts = CountsByAz::new();
    for address in entry
        .static_ranges()?
        .into_iter()
        .flat_map(|(_, range)| range)
    {
        let mut azs = network
            .subnet_of(address)?
            .azs
            .iter()
            .filter(|az| group.azs.contains(az));
        let (Some(az), None) = (azs.next(), azs.next()) else {
            return None;
        };
        *counts.entry(az.as_str()).or_default() += 1;
    }
    (counts.values().sum::<usize>() == group.instances).then_some(counts)
}
