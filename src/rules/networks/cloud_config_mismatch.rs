//! What the manifest takes from the cloud config.

use crate::bosh::manifest::{CloudConfig, Group, Name, Network, NetworkEntry, NetworkKind};
use crate::diagnostic::{Diagnostic, Rule, wording};
use crate::rules::Subject;

pub fn check(subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
    let Some(cloud) = &subject.world.cloud else {
        return;
    };
    for group in &subject.world.deployment.groups {
        let node = &group.node;
        let listed = || group.networks.iter().filter(|entry| !entry.node.is_null());
        let disks = Name::at(node, "persistent_disk_type")
            .into_iter()
            .chain(Name::of_entries(node, "persistent_disks", "type"));
        let uses: [(&str, &str, Vec<Name>); 5] = [
            (
                "vm_types",
                "VM type",
                Name::at(node, "vm_type").into_iter().collect(),
            ),
            (
                "vm_extensions",
                "VM extension",
                Name::list(node, "vm_extensions"),
            ),
            ("disk_types", "disk type", disks.collect()),
            ("azs", "AZ", group.azs.clone()),
            (
                "networks",
                "network",
                listed().map(|entry| entry.name.clone()).collect(),
            ),
        ];
        for (list, noun, names) in uses.iter().filter(|(list, ..)| !cloud.is_open(list)) {
            findings.extend(
                names
                    .iter()
                    .filter(|name| name.is_known() && cloud.entry(list, name).is_none())
                    .map(|name| absent(cloud, list, noun, name)),
            );
        }
        for (entry, network) in listed().filter_map(|entry| {
            Some((
                entry,
                cloud
                    .network(&entry.name)
                    .filter(|network| network.unknowns().is_empty())?,
            ))
        }) {
            findings.extend(uncovered_azs(
                cloud,
                group,
                entry,
                network,
                subject.world.deployment.is_sketch,
            ));
            findings.extend(misplaced_statics(group, entry, network));
        }
    }
}

fn absent(cloud: &CloudConfig, list: &str, noun: &str, name: &Name) -> Diagnostic {
    let known: Vec<String> = cloud.names(list).iter().map(Name::to_string).collect();
    let finding = name.finding(
        Rule::CloudConfigMismatch,
        format!("the cloud config has no {noun} `{name}`"),
    );
    finding
        .with_help(format!("it has: {}", wording::names(&known)))
        .suggesting(name.as_str(), known.iter().map(String::as_str))
}

fn uncovered_azs(
    cloud: &CloudConfig,
    group: &Group,
    entry: &NetworkEntry,
    network: &Network,
    is_sketch: bool,
) -> Vec<Diagnostic> {
    if network.kind == NetworkKind::Vip {
        return Vec::new();
    }
    let covered: Vec<&Name> = network
        .subnets
        .iter()
        .flat_map(|subnet| &subnet.azs)
        .collect();
    let advised = |finding: Diagnostic| {
        finding
            .with_related(network.name.span(), "the network")
            .with_help(format!("its subnets are in: {}", wording::names(&covered)))
    };
    if group.node.get("azs").is_none() && !covered.is_empty() && !is_sketch {
        let message = format!(
            "instance group `{}` needs `azs`, since the subnets of network `{}` have them",
            group.name, entry.name
        );
        return vec![advised(
            group.name.finding(Rule::CloudConfigMismatch, message),
        )];
    }
    let uncovered = group
        .azs
        .iter()
        .filter(|az| cloud.entry("azs", az).is_some() && az.is_known() && !covered.contains(az));
    let message = |az: &Name| {
        format!(
            "instance group `{}` is in AZ `{az}`, where network `{}` has no subnet",
            group.name, entry.name
        )
    };
    uncovered
        .map(|az| advised(az.finding(Rule::CloudConfigMismatch, message(az))))
        .collect()
}

fn misplaced_statics(group: &Group, entry: &NetworkEntry, network: &Network) -> Vec<Diagnostic> {
    let azs_are_known = group
        .node
        .get("azs")
        .is_some_and(|azs| azs.unknowns().is_empty());
    let mut findings = Vec::new();
    for (node, mut range) in entry.static_ranges().unwrap_or_default() {
        let fault = range.find_map(|address| {
            match network
                .subnets
                .iter()
                .find(|subnet| subnet.is_static(address))
            {
                _ if network.kind == NetworkKind::Dynamic => {
                    Some("cannot be used on the dynamic network")
                }
                None if network.kind == NetworkKind::Vip => None,
                None => Some("is not in a `static` list of network"),
                Some(subnet)
                    if azs_are_known && !group.azs.iter().any(|az| subnet.serves(Some(az))) =>
                {
                    Some("is in none of the group's AZs on network")
                }
                Some(_) => None,
            }
        });
        if let Some((fault, shown)) = fault.zip(Name::of(node)) {
            let finding = node.finding(
                Rule::StaticIp,
                format!("static IP `{shown}` {fault} `{}`", entry.name),
            );
            findings.push(finding.with_related(network.name.span(), "the network"));
        }
    }
    findings
}
