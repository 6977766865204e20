//! A group's default networks and static IPs, as far as the manifest alone decides them.

use std::collections::HashMap;

use crate::bosh::manifest::{Group, Name, NetworkEntry, ip};
use crate::diagnostic::{Diagnostic, Rule, wording};
use crate::rules::Subject;
use crate::yaml::Node;

pub fn check(subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
    let mut by_network: HashMap<&str, Vec<(&Node, ip::Range)>> = HashMap::new();
    for group in &subject.world.deployment.groups {
        findings.extend(
            ["dns", "gateway", "addressable"]
                .iter()
                .filter_map(|role| default_network(group, role)),
        );
        for (entry, ranges) in group
            .networks
            .iter()
            .filter_map(|entry| Some((entry, entry.static_ranges()?)))
        {
            findings.extend(static_count(group, entry, &ranges));
            by_network
                .entry(entry.name.as_str())
                .or_default()
                .extend(ranges);
        }
    }
    for ranges in by_network.values_mut() {
        ranges.sort_by_key(|(_, range)| *range.start());
        for pair in ranges
            .windows(2)
            .filter(|pair| pair[1].1.start() <= pair[0].1.end())
        {
            let shown = Name::of(pair[1].0)
                .map(|name| name.to_string())
                .unwrap_or_default();
            let finding = pair[1].0.finding(
                Rule::StaticIp,
                format!("static IP `{shown}` is given out twice on one network"),
            );
            findings.push(
                finding
                    .with_related(&pair[0].0.span, "also here")
                    .with_help("give each instance its own address"),
            );
        }
    }
}

fn default_network(group: &Group, role: &str) -> Option<Diagnostic> {
    let (key, list) = group.node.entry("networks")?;
    let is_open = |entry: &Node| {
        entry.is_unknown()
            || entry
                .get("default")
                .is_some_and(|roles| !roles.unknowns().is_empty())
    };
    let chosen: Vec<&NetworkEntry> = group
        .networks
        .iter()
        .filter(|entry| entry.defaults.iter().any(|given| given == role))
        .collect();
    match chosen[..] {
        [] if role != "addressable" && !list.items().iter().any(is_open) => {
            let finding = list.or_key(key).finding(
                Rule::NetworkDefault,
                format!("instance group `{}` has several networks, and none is the default for `{role}`", group.name),
            );
            Some(finding.with_help("add `default: [dns, gateway]` to one of them"))
        }
        [first, second, ..] => {
            let message = format!(
                "instance group `{}` has more than one default network for `{role}`",
                group.name
            );
            Some(
                second
                    .name
                    .finding(Rule::NetworkDefault, message)
                    .with_related(first.name.span(), "the first")
                    .with_help("keep it on one of them"),
            )
        }
        _ => None,
    }
}

fn static_count(
    group: &Group,
    entry: &NetworkEntry,
    ranges: &[(&Node, ip::Range)],
) -> Option<Diagnostic> {
    let (key, list) = entry.node.entry("static_ips")?;
    let instances = group
        .node
        .get("instances")
        .filter(|count| count.as_int().is_some())?;
    let count = ranges.iter().fold(0_usize, |total, (_, range)| {
        total.saturating_add(usize::try_from(ip::size(range)).unwrap_or(usize::MAX))
    });
    (count != group.instances).then(|| {
        let message = format!(
            "instance group `{}` has {} but {}",
            group.name,
            wording::count(group.instances, "instance"),
            wording::count(count, "static IP")
        );
        list.or_key(key)
            .finding(Rule::StaticIp, message)
            .with_related(&instances.span, "the number of instances")
            .with_help("list one address for each instance")
    })
}
