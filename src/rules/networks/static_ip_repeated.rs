//! Static IPs that are given out twice on one network.

use indexmap::IndexMap;

use crate::bosh::manifest::{Name, ip};
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::Subject;
use crate::rules::walk::{Check, GroupVisit};

#[derive(Default)]
pub struct StaticIpRepeated {
    by_network: IndexMap<String, Vec<Addresses>>,
}

/// An entry of `static_ips`.
struct Addresses {
    written: Name,
    range: ip::Range,
}

impl Check for StaticIpRepeated {
    fn visit_group(&mut self, visit: &GroupVisit<'_>, _: &mut Vec<Diagnostic>) {
        for entry in &visit.group.networks {
            for (node, range) in entry.static_ranges().unwrap_or_default() {
                if let Some(written) = Name::of(node) {
                    let network = entry.name.as_str().to_owned();
                    let given = self.by_network.entry(network).or_default();
                    given.push(Addresses { written, range });
                }
            }
        }
    }

    fn finish(self, _: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        for mut given in self.by_network.into_values() {
            given.sort_by_key(|addresses| *addresses.range.start());
            for (lower, higher) in given.iter().zip(&given[1..]) {
                if higher.range.start() > lower.range.end() {
                    continue;
                }
                let written = &higher.written;
                let message = format!("static IP `{written}` is given out twice on one network");
                findings.push(
                    written
                        .finding(Rule::StaticIp, message)
                        .with_related(lower.written.span(), "also here")
                        .with_help("give each instance its own address"),
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::{NONE, in_manifest};

    /// Beside a group that has 10.0.0.1 on the network `a`.
    fn second_group(network: &str, address: &str) -> Vec<String> {
        in_manifest(&format!(
            "instance_groups:\n\
             - {{name: x, jobs: [], networks: [{{name: a, static_ips: [10.0.0.1]}}]}}\n\
             - {{name: z, jobs: [], networks: [{{name: {network}, static_ips: [{address}]}}]}}"
        ))
    }

    #[test]
    fn an_address_is_unique_on_its_network() {
        assert_eq!(second_group("a", "10.0.0.1"), ["static-ip:3"]);
        assert_eq!(second_group("a", "10.0.0.2"), NONE);
        assert_eq!(second_group("b", "10.0.0.1"), NONE);
        assert_eq!(second_group("a", "((address))"), NONE);
    }
}
