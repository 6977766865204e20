//! Keys that exclude each other, and sets of them of which one is required.

use super::missing_key::{Owner, has_unknown_key};
use crate::bosh::manifest::Deployment;
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::Subject;
use crate::rules::walk::{GroupVisit, InputRule, item_path};
use crate::yaml::Node;

const DISK_KEYS: [&str; 3] = [
    "persistent_disk",
    "persistent_disk_type",
    "persistent_disks",
];

/// Valid keys that would pass for a misspelling of a missing one.
const LOOKALIKES: [&str; 2] = ["stemcells", "vm_extensions"];

#[derive(Default)]
pub struct ConflictingKeys;

impl InputRule for ConflictingKeys {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        let deployment = &subject.world.deployment;
        let manifest = Owner {
            map: &deployment.root,
            what: "the manifest",
            path: "",
        };
        let choice = Choice::to_deploy(deployment);
        check_choice(&manifest, &["releases", "release"], choice, findings);
        for (index, map) in deployment.root.items_of("stemcells").iter().enumerate() {
            let stemcell = Owner {
                map,
                what: "this stemcell",
                path: &item_path("/stemcells", index, map),
            };
            if map.get("name").is_none() {
                check_choice(&stemcell, &["os"], Choice::ExactlyOne, findings);
            }
        }
        let mut tags = deployment
            .runtime_configs
            .iter()
            .filter_map(|config| config.entry("tags"));
        if let (Some((first, _)), Some((second, _))) = (tags.next(), tags.next()) {
            findings.push(
                second
                    .finding(Rule::ConflictingKeys, "two runtime configs have `tags`")
                    .with_related(&first.span, "the first")
                    .with_help("keep them all in one"),
            );
        }
        if let Some(features) = deployment.root.get("features") {
            check_dns_features(features, findings);
        }
    }

    fn visit_group(&mut self, visit: &GroupVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let group = Owner {
            map: &visit.group.node,
            what: &format!("instance group `{}`", visit.group.name),
            path: &visit.path(),
        };
        let choice = Choice::to_deploy(&visit.subject.world.deployment);
        check_choice(&group, &["vm_type", "vm_resources"], choice, findings);
        check_choice(&group, &DISK_KEYS, Choice::AtMostOne, findings);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Choice {
    AtMostOne,
    ExactlyOne,
}

impl Choice {
    /// For keys that only a deploy needs.
    fn to_deploy(deployment: &Deployment) -> Self {
        if deployment.is_sketch {
            Self::AtMostOne
        } else {
            Self::ExactlyOne
        }
    }
}

fn check_choice(owner: &Owner<'_>, keys: &[&str], choice: Choice, findings: &mut Vec<Diagnostic>) {
    if owner.map.as_map().is_none() || has_unknown_key(owner.map) {
        return;
    }
    let present: Vec<_> = keys.iter().filter_map(|key| owner.map.entry(key)).collect();
    match present[..] {
        [] if choice == Choice::ExactlyOne => findings.push(owner.lacks(keys[0], &LOOKALIKES)),
        [(first, _), (second, _), ..] => {
            let message = format!(
                "{} has both `{}` and `{}`",
                owner.what,
                first.key_text(),
                second.key_text()
            );
            findings.push(
                second
                    .finding(Rule::ConflictingKeys, message)
                    .with_related(&first.span, "the other")
                    .with_help("keep one"),
            );
        }
        _ => {}
    }
}

fn check_dns_features(features: &Node, findings: &mut Vec<Diagnostic>) {
    let Some((link_names, is_on)) = features.entry("use_link_dns_names") else {
        return;
    };
    if is_on.as_bool() != Some(true) {
        return;
    }
    for name in ["use_dns_addresses", "use_short_dns_addresses"] {
        if let Some((key, is_on)) = features.entry(name)
            && is_on.as_bool() == Some(false)
        {
            let message = format!("`use_link_dns_names` cannot go with `{name}: false`");
            findings.push(
                link_names
                    .finding(Rule::ConflictingKeys, message)
                    .with_related(&key.span, "switched off here")
                    .with_help("remove one of them"),
            );
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::{NONE, in_manifest, with_group, without_groups};

    #[test]
    fn a_group_has_one_kind_of_disk() {
        let both = with_group("persistent_disk: 1, persistent_disk_type: big");
        assert_eq!(in_manifest(&both), ["conflicting-keys:2"]);
        assert_eq!(in_manifest(&with_group("persistent_disk: 1")), NONE);
    }

    #[test]
    fn link_dns_names_need_dns_addresses() {
        let off = without_groups("features: {use_link_dns_names: true, use_dns_addresses: false}");
        assert_eq!(in_manifest(&off), ["conflicting-keys:1"]);
        assert_eq!(in_manifest(&off.replace("false", "true")), NONE);
        assert_eq!(in_manifest(&off.replace("false", "((dns))")), NONE);
    }
}
