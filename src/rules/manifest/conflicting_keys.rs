//! Keys that depend on each other.

use super::structure::missing_key;
use crate::bosh::manifest::Name;
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::Subject;
use crate::yaml::Node;

pub fn check(subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
    let deployment = &subject.world.deployment;
    let (root, to_deploy) = (&deployment.root, !deployment.is_sketch);
    findings.extend(one_of(
        root,
        &["releases", "release"],
        to_deploy,
        "the manifest",
    ));
    for stemcell in root.items_of("stemcells") {
        findings.extend(one_of(stemcell, &["os", "name"], true, "this stemcell"));
    }
    for group in &deployment.groups {
        let owner = format!("instance group `{}`", group.name);
        findings.extend(one_of(
            &group.node,
            &["vm_type", "vm_resources"],
            to_deploy,
            &owner,
        ));
        findings.extend(one_of(
            &group.node,
            &[
                "persistent_disk",
                "persistent_disk_type",
                "persistent_disks",
            ],
            false,
            &owner,
        ));
        for (key, list) in ["azs", "networks"]
            .iter()
            .filter_map(|key| group.node.entry(key))
            .filter(|(_, list)| list.as_list() == Some(&[]))
        {
            findings.push(
                list.or_key(key)
                    .finding(
                        Rule::InvalidValue,
                        format!("`{}` of {owner} is empty", key.key_text()),
                    )
                    .with_help("list at least one"),
            );
        }
    }
    findings.extend(dns_features(root));
    for filter in root
        .items_of("addons")
        .iter()
        .flat_map(|addon| [addon.get("include"), addon.get("exclude")])
        .flatten()
    {
        if let Some((key, _)) = filter
            .entry("deployments")
            .filter(|(_, list)| !list.items().is_empty())
        {
            findings.push(
                key.finding(
                    Rule::RefusedKey,
                    "only an addon of a runtime config may filter by `deployments`",
                )
                .with_help("remove the rule"),
            );
        }
    }
    for config in &deployment.runtime_configs {
        findings.extend(
            config
                .items_of("releases")
                .iter()
                .filter_map(|release| runtime_release(root, release)),
        );
    }
    if root.get("instance_groups").is_none() && root.get("jobs").is_none() {
        findings.push(
            missing_key(root, "instance_groups", &[], "the manifest")
                .with_rule(Rule::NoInstanceGroups)
                .with_suffix(", so deploying it would delete every VM"),
        );
    }
    if deployment.is_sketch {
        findings.push(Diagnostic::new(
            Rule::Sketch,
            &root.span,
            "with neither `stemcells` nor `update`, this manifest renders but cannot be deployed",
        ));
    }
}

/// At most one of `keys` may be there, and one must be if it is `required`.
fn one_of(map: &Node, keys: &[&str], required: bool, owner: &str) -> Option<Diagnostic> {
    map.as_map()
        .filter(|map| !map.keys().any(Node::is_unknown))?;

    let present: Vec<&Node> = keys
        .iter()
        .filter_map(|key| map.entry(key))
        .map(|(key, _)| key)
        .collect();
    match present[..] {
        [] if required => Some(missing_key(
            map,
            keys[0],
            &["stemcells", "vm_extensions"],
            owner,
        )),
        [first, second, ..] => {
            let finding = second.finding(
                Rule::ConflictingKeys,
                format!(
                    "{owner} has both `{}` and `{}`",
                    first.key_text(),
                    second.key_text()
                ),
            );
            Some(
                finding
                    .with_related(&first.span, "the other")
                    .with_help("keep one"),
            )
        }
        _ => None,
    }
}

fn dns_features(root: &Node) -> Option<Diagnostic> {
    let features = root.get("features")?;
    let (link_names, _) = features
        .entry("use_link_dns_names")
        .filter(|(_, on)| on.as_bool() == Some(true))?;
    let (off, _) = ["use_dns_addresses", "use_short_dns_addresses"]
        .iter()
        .filter_map(|key| features.entry(key))
        .find(|(_, on)| on.as_bool() == Some(false))?;
    let finding = link_names.finding(
        Rule::ConflictingKeys,
        format!(
            "`use_link_dns_names` cannot go with `{}: false`",
            off.key_text()
        ),
    );
    Some(
        finding
            .with_related(&off.span, "switched off here")
            .with_help("remove one of them"),
    )
}

fn runtime_release(root: &Node, release: &Node) -> Option<Diagnostic> {
    let (name, version) = (
        Name::at(release, "name")?,
        Name::at(release, "version").filter(Name::is_known)?,
    );
    if version.as_str().ends_with("latest") {
        return Some(version.finding(
            Rule::InvalidValue,
            format!("a runtime config must give an exact version of release `{name}`"),
        ));
    }
    let ours = root
        .items_of("releases")
        .iter()
        .find(|ours| Name::at(ours, "name").as_ref() == Some(&name))?;
    let ours = Name::at(ours, "version")
        .filter(|ours| ours.is_known() && *ours != version && !ours.as_str().ends_with("latest"))?;
    let finding = ours.finding(
        Rule::ConflictingKeys,
        format!("release `{name}` is `{ours}` here, but `{version}` in the runtime config"),
    );
    Some(
        finding
            .with_related(version.span(), "the runtime config's")
            .with_help("use one version in both"),
    )
}
