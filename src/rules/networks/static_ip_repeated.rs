//! Static IPs that are given out twice. A Director has one table of addresses for all networks.

use crate::bosh::manifest::{Name, ip};
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::Subject;
use crate::rules::walk::{GroupVisit, InputRule};

#[derive(Default)]
pub struct StaticIpRepeated {
    entries: Vec<StaticIpEntry>,
}

/// An entry of `static_ips`.
struct StaticIpEntry {
    group: Name,
    written: Name,
    range: ip::Range,
}

impl InputRule for StaticIpRepeated {
    fn visit_group(&mut self, visit: &GroupVisit<'_>, _: &mut Vec<Diagnostic>) {
        for entry in &visit.group.networks {
            for (node, range) in entry.static_ranges().unwrap_or_default() {
                if let Some(written) = Name::of(node) {
                    let group = visit.group.name.clone();
                    self.entries.push(StaticIpEntry {
                        group,
                        written,
                        range,
                    });
                }
            }
        }
    }

    fn finish(mut self, _: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        self.entries.sort_by_key(|entry| *entry.range.start());
        for (lower, higher) in self.entries.iter().zip(self.entries.iter().skip(1)) {
            if higher.range.start() > lower.range.end() {
                continue;
            }
            let StaticIpEntry { group, written, .. } = higher;
            let message = if *group == lower.group {
                format!("static IP `{written}` is given out twice in instance group `{group}`")
            } else {
                format!(
                    "static IP `{written}` is given to both `{}` and `{group}`",
                    lower.group
                )
            };
            findings.push(
                written
                    .finding(Rule::StaticIp, message)
                    .with_related(lower.written.span(), "also here")
                    .with_help("give each instance its own address"),
            );
        }
    }
}
