//! Names that must be unique, and names that must refer to something.

use std::collections::HashMap;

use crate::bosh::manifest::{Deployment, JobEntry, Name};
use crate::diagnostic::{Diagnostic, Rule, wording};
use crate::rules::Subject;
use crate::yaml::Node;

pub fn check(subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
    let deployment = &subject.world.deployment;
    let root = &deployment.root;
    for file in [root].into_iter().chain(&deployment.runtime_configs) {
        findings.extend(duplicates(
            &Name::of_entries(file, "releases", "name"),
            "release",
        ));
        findings.extend(duplicates(
            &Name::of_entries(file, "variables", "name"),
            "variable",
        ));
        let addons = deployment
            .addons
            .iter()
            .filter(|addon| file.items_of("addons").contains(&addon.node));
        findings.extend(unlisted_releases(
            file,
            addons.flat_map(|addon| &addon.jobs),
        ));
    }
    findings.extend(unlisted_releases(
        root,
        deployment.groups.iter().flat_map(|group| &group.jobs),
    ));
    findings.extend(duplicates(
        &Name::of_entries(root, "stemcells", "alias"),
        "stemcell alias",
    ));
    for group in &deployment.groups {
        findings.extend(duplicates(
            &Name::of_entries(&group.node, "persistent_disks", "name"),
            "persistent disk",
        ));
        if let Some((aliases, wanted)) =
            listed(root.get("stemcells"), "alias").zip(Name::at(&group.node, "stemcell"))
        {
            findings.extend(unknown_reference(
                &wanted,
                &aliases,
                "stemcell",
                "stemcells",
            ));
        }
    }
    if let Some(cloud) = &subject.world.cloud {
        for (list, noun) in [
            ("azs", "AZ"),
            ("networks", "network"),
            ("vm_types", "VM type"),
            ("vm_extensions", "VM extension"),
            ("disk_types", "disk type"),
        ] {
            findings.extend(duplicates(&cloud.names(list), noun));
        }
    }
    group_names(deployment, findings);
    migrations(deployment, findings);
}

/// Each name that has the same `form` as an earlier one, with that one.
fn repeats(names: &[Name], form: impl Fn(&Name) -> String) -> Vec<(&Name, &Name)> {
    let mut seen: HashMap<String, &Name> = HashMap::new();
    let pairs = names
        .iter()
        .map(|name| (name, *seen.entry(form(name)).or_insert(name)));
    pairs
        .filter(|(name, first)| !std::ptr::eq(*name, *first))
        .collect()
}

fn duplicates(names: &[Name], noun: &str) -> Vec<Diagnostic> {
    let finding = |(name, first): (&Name, &Name)| {
        name.finding(
            Rule::DuplicateName,
            format!("{noun} `{name}` is listed twice"),
        )
        .with_related(first.span(), "the first")
        .with_help("remove or rename one")
    };
    repeats(names, |name| name.as_str().to_owned())
        .into_iter()
        .map(finding)
        .collect()
}

/// The `field` of each entry. `None` if there is no list, or it may hold names that cannot be read.
fn listed(list: Option<&Node>, field: &str) -> Option<Vec<Name>> {
    list?
        .as_list()?
        .iter()
        .map(|entry| Name::at(entry, field).filter(Name::is_known))
        .collect()
}

fn unknown_reference(wanted: &Name, known: &[Name], noun: &str, list: &str) -> Option<Diagnostic> {
    (wanted.is_known() && !known.contains(wanted)).then(|| {
        let shown: Vec<String> = known.iter().map(Name::to_string).collect();
        let finding = wanted.finding(
            Rule::UnknownReference,
            format!("{noun} `{wanted}` is not listed under `{list}`"),
        );
        finding
            .with_help(format!("listed are: {}", wording::names(&shown)))
            .suggesting(wanted.as_str(), shown.iter().map(String::as_str))
    })
}

fn unlisted_releases<'a>(file: &Node, jobs: impl Iterator<Item = &'a JobEntry>) -> Vec<Diagnostic> {
    let single = file
        .get("release")
        .map(|release| Node::list([release.clone()]));
    let Some(known) = listed(file.get("releases").or(single.as_ref()), "name") else {
        return Vec::new();
    };
    jobs.filter_map(|job| unknown_reference(job.release.as_ref()?, &known, "release", "releases"))
        .collect()
}

fn group_names(deployment: &Deployment, findings: &mut Vec<Diagnostic>) {
    let names: Vec<Name> = deployment
        .groups
        .iter()
        .map(|group| group.name.clone())
        .filter(Name::is_known)
        .collect();
    for (name, first) in repeats(&names, Name::dns_label) {
        let message = if name == first {
            format!("instance group `{name}` is listed twice")
        } else {
            format!("instance groups `{name}` and `{first}` have the same name in DNS")
        };
        findings.push(
            name.finding(Rule::DuplicateName, message)
                .with_related(first.span(), "the first")
                .with_help("rename one"),
        );
    }
    for name in &names {
        let label = name.dns_label();
        if label.is_empty() || label.trim_matches('-') != label {
            let finding = name.finding(
                Rule::InvalidValue,
                format!("instance group `{name}` has no valid name in DNS"),
            );
            findings.push(finding.with_help("start and end it with a letter or a digit"));
        }
    }
}

fn migrations(deployment: &Deployment, findings: &mut Vec<Diagnostic>) {
    let live: HashMap<&str, &Name> = deployment
        .groups
        .iter()
        .map(|group| (group.name.as_str(), &group.name))
        .collect();
    let mut claims: HashMap<String, (&Name, Name)> = HashMap::new();
    for group in &deployment.groups {
        for old in Name::of_entries(&group.node, "migrated_from", "name")
            .into_iter()
            .filter(|old| *old != group.name)
        {
            let (claimant, claim) = claims
                .entry(old.as_str().to_owned())
                .or_insert((&group.name, old.clone()));
            if let Some(kept) = live.get(old.as_str()) {
                let finding = old.finding(
                    Rule::ConflictingKeys,
                    format!(
                        "`{}` migrates from `{old}`, which is still in the manifest",
                        group.name
                    ),
                );
                findings.push(
                    finding
                        .with_related(kept.span(), "still here")
                        .with_help("remove that group, or this entry"),
                );
            } else if **claimant != group.name {
                let finding = old.finding(
                    Rule::ConflictingKeys,
                    format!(
                        "both `{claimant}` and `{}` migrate from `{old}`",
                        group.name
                    ),
                );
                findings.push(
                    finding
                        .with_related(claim.span(), "the first")
                        .with_help("keep one of the entries"),
                );
            }
        }
    }
}
