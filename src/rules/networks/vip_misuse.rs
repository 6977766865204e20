//! A vip network that is a group's default, or whose addresses are given by neither or both of the
//! group and the cloud config.

use super::{Attachment, attachments};
use crate::bosh::manifest::NetworkKind;
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::walk::{GroupVisit, InputRule};

#[derive(Default)]
pub struct VipMisuse;

impl InputRule for VipMisuse {
    fn visit_group(&mut self, visit: &GroupVisit<'_>, findings: &mut Vec<Diagnostic>) {
        if visit.instances.is_empty() || !visit.group.unknowns().is_empty() {
            return;
        }
        for attachment in attachments(visit) {
            if attachment.network.kind != NetworkKind::Vip {
                continue;
            }
            let faults = [as_default(&attachment), address_fault(visit, &attachment)];
            for finding in faults.into_iter().flatten() {
                findings.push(
                    finding
                        .with_related(attachment.network.name.span(), "the network")
                        .about(visit.topic(&format!("networks/name={}", attachment.entry.name))),
                );
            }
        }
    }
}

fn as_default(Attachment { entry, .. }: &Attachment<'_>) -> Option<Diagnostic> {
    if entry.defaults.is_empty() {
        return None;
    }
    let message = format!(
        "the vip network `{}` cannot be a group's default, or its only network",
        entry.name
    );
    let help = "put the group on a manual or dynamic network too, with `default: [dns, gateway]`";
    Some(
        entry
            .name
            .finding(Rule::NetworkDefault, message)
            .with_help(help),
    )
}

fn address_fault(
    visit: &GroupVisit<'_>,
    Attachment { entry, network }: &Attachment<'_>,
) -> Option<Diagnostic> {
    let name = &entry.name;
    let has_pool = !network.subnets.is_empty();
    let (message, help) = match (entry.node.get_non_null("static_ips"), has_pool) {
        (None, false) => (
            format!("nothing gives an address on the vip network `{name}`"),
            "list `static_ips` here, or give the network `subnets` with `static`",
        ),
        (Some(_), true) => (
            format!(
                "both `static_ips` and the cloud config give addresses on the vip network `{name}`"
            ),
            "remove `static_ips`, or the network's `subnets`",
        ),
        (None, true) => {
            let pooled = network.azs();
            let mut azs = visit
                .instances
                .iter()
                .filter_map(|instance| instance.az.as_ref());
            let az = azs.find(|az| !pooled.contains(az))?;
            (
                format!("the vip network `{name}` has no addresses in AZ `{az}`"),
                "give it a subnet with that `az` and `static`",
            )
        }
        (Some(_), false) => return None,
    };
    Some(name.finding(Rule::StaticIp, message).with_help(help))
}
