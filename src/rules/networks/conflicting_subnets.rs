//! Subnets that overlap or differ in `prefix`, and keys that a dynamic network with subnets
//! refuses.

use crate::bosh::manifest::{Network, NetworkKind, Subnet, ip};
use crate::diagnostic::{Diagnostic, Rule, Topic};
use crate::rules::walk::{InputRule, NetworkVisit};

#[derive(Default)]
pub struct ConflictingSubnets;

impl InputRule for ConflictingSubnets {
    fn visit_network(&mut self, visit: &NetworkVisit<'_>, findings: &mut Vec<Diagnostic>) {
        match visit.network.kind {
            NetworkKind::Manual => {
                check_overlaps(visit, findings);
                check_prefixes(visit, findings);
            }
            NetworkKind::Dynamic => check_dynamic(visit, findings),
            NetworkKind::Vip => {}
        }
    }
}

fn check_overlaps(visit: &NetworkVisit<'_>, findings: &mut Vec<Diagnostic>) {
    let mut ranges = Vec::new();
    for (index, subnet) in visit.network.subnets.iter().enumerate() {
        if let (Some(range), Some(written)) = (subnet.range, subnet.node.get("range")) {
            ranges.push((ip::span_of(range), index, written));
        }
    }
    ranges.sort_by_key(|(range, ..)| *range.start());
    for ((lower, _, other), (higher, index, written)) in ranges.iter().zip(ranges.iter().skip(1)) {
        if higher.start() <= lower.end() {
            let message = format!("two subnets of network `{}` overlap", visit.network.name);
            findings.push(
                written
                    .finding(Rule::NetworkInvalid, message)
                    .with_related(&other.span, "the other")
                    .with_help("give each its own range, or make them one subnet with `azs`")
                    .about(visit.topic(*index, "range")),
            );
        }
    }
}

/// The Director compares each subnet with the first, but skips the last.
fn check_prefixes(visit: &NetworkVisit<'_>, findings: &mut Vec<Diagnostic>) {
    let [first, others @ .., _] = &visit.network.subnets[..] else {
        return;
    };
    for (index, subnet) in others.iter().enumerate() {
        if let (Some(expected), Some(actual)) = (block_prefix(first), block_prefix(subnet))
            && expected != actual
        {
            let message = format!(
                "the subnets of network `{}` differ in `prefix` or IP version",
                visit.network.name
            );
            let place = subnet.node.get("prefix").unwrap_or(&subnet.node);
            findings.push(
                place
                    .finding(Rule::NetworkInvalid, message)
                    .with_related(&first.node.span, "the first")
                    .with_help("make them alike, or use two networks")
                    .about(visit.topic(index + 1, "prefix")),
            );
        }
    }
}

/// The prefix length of what one instance gets. Without `prefix`, that is a single address.
fn block_prefix(subnet: &Subnet) -> Option<u8> {
    match subnet.node.get_non_null("prefix") {
        Some(_) => subnet.prefix,
        None => Some(subnet.range?.max_prefix_len()),
    }
}

fn check_dynamic(visit: &NetworkVisit<'_>, findings: &mut Vec<Diagnostic>) {
    let Network { node, name, .. } = visit.network;
    let Some((subnets_key, _)) = node.entry("subnets") else {
        return;
    };
    for shared in ["dns", "cloud_properties"] {
        if let Some((key, _)) = node.entry(shared) {
            let message = format!("the dynamic network `{name}` has both `{shared}` and `subnets`");
            findings.push(
                key.finding(Rule::ConflictingKeys, message)
                    .with_related(&subnets_key.span, "the other")
                    .with_help(format!("move `{shared}` into each subnet"))
                    .about(Topic::Path(format!("{}/{shared}", visit.network.path()))),
            );
        }
    }
    for (index, subnet) in visit.network.subnets.iter().enumerate() {
        if let Some((key, prefix)) = subnet.node.entry("prefix")
            && prefix.as_int().is_some_and(|length| length != 32)
        {
            let message = format!("the Director refuses `prefix` on the dynamic network `{name}`");
            findings.push(
                key.finding(Rule::RefusedKey, message)
                    .with_help("remove it")
                    .about(visit.topic(index, "prefix")),
            );
        }
    }
}
