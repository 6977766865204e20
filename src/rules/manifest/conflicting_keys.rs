//! Keys that exclude each other, and sets of them of which one is required.

use super::missing_key::name_given_by_op;
use super::missing_key::{NamedMap, has_unknown_key};
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::Subject;
use crate::rules::walk::{GroupVisit, InputRule, item_path};
use crate::yaml::Node;

const RELEASE_KEYS: [&str; 2] = ["releases", "release"];
const VM_KEYS: [&str; 2] = ["vm_type", "vm_resources"];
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
        let deployment = &subject.plan_input.deployment;
        let manifest = NamedMap::manifest(&deployment.root);
        if !deployment.is_sketch {
            findings.extend(none_of(&manifest, &RELEASE_KEYS));
        }
        findings.extend(several_of(&manifest, &RELEASE_KEYS));
        for (index, map) in deployment.root.items_of("stemcells").iter().enumerate() {
            let stemcell = NamedMap {
                map,
                what: "this stemcell",
                path: &item_path("/stemcells", index, map),
            };
            findings.extend(none_of(&stemcell, &["os", "name"]));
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
        let group = NamedMap {
            map: &visit.group.node,
            what: &format!("instance group `{}`", visit.group.name),
            path: &visit.path(),
        };
        // `MissingKey` names the op that made a stub of a group.
        let is_stub = name_given_by_op(group.map).is_some() && group.map.get("jobs").is_none();
        if !visit.subject.plan_input.deployment.is_sketch && !is_stub {
            findings.extend(none_of(&group, &VM_KEYS));
        }
        findings.extend(several_of(&group, &VM_KEYS));
        findings.extend(several_of(&group, &DISK_KEYS));
    }
}

/// Reports the first of `keys` as missing, if the map has none of them.
fn none_of(named: &NamedMap<'_>, keys: &[&str]) -> Option<Diagnostic> {
    let has_one = keys.iter().any(|key| named.map.get(key).is_some());
    if has_one || named.map.as_map().is_none() || has_unknown_key(named.map) {
        return None;
    }
    Some(named.missing_key(keys[0], &LOOKALIKES))
}

fn several_of(named: &NamedMap<'_>, keys: &[&str]) -> Option<Diagnostic> {
    let mut present = keys.iter().filter_map(|key| named.map.entry(key));
    let ((first, _), (second, _)) = (present.next()?, present.next()?);
    (!has_unknown_key(named.map)).then(|| has_both(named.what, first, second))
}

/// The finding for two keys that exclude each other. `what` names their map.
pub fn has_both(what: &str, first: &Node, second: &Node) -> Diagnostic {
    let [one, other] = [first, second].map(Node::key_text);
    let message = format!("{what} has both `{one}` and `{other}`");
    second
        .finding(Rule::ConflictingKeys, message)
        .with_related(&first.span, "the other")
        .with_help("keep one")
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
