//! Lists of static IPs that do not have one address for each instance.

use crate::bosh::manifest::ip;
use crate::diagnostic::{Diagnostic, Rule, wording};
use crate::rules::walk::{GroupVisit, InputRule};

#[derive(Default)]
pub struct StaticIpCount;

impl InputRule for StaticIpCount {
    fn visit_group(&mut self, visit: &GroupVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let group = visit.group;
        let instances = group.node.get("instances");
        let Some(instances) = instances.filter(|count| count.as_int().is_some()) else {
            return;
        };
        for entry in &group.networks {
            let Some((key, list)) = entry.node.entry("static_ips") else {
                continue;
            };
            let Some(ranges) = entry.static_ranges() else {
                continue;
            };
            let mut count = 0_usize;
            for (_, range) in &ranges {
                count = count.saturating_add(ip::size(range).try_into().unwrap_or(usize::MAX));
            }
            if count == group.instances {
                continue;
            }
            let message = format!(
                "instance group `{}` has {} but {}",
                group.name,
                wording::count(group.instances, "instance"),
                wording::count(count, "static IP")
            );
            findings.push(
                list.or_key(key)
                    .finding(Rule::StaticIp, message)
                    .with_related(&instances.span, "the number of instances")
                    .with_help("list one address for each instance")
                    .about(visit.topic(&format!("networks/name={}/static_ips", entry.name))),
            );
        }
    }
}
