//! Names that must be unique.

use std::collections::HashMap;

use crate::bosh::manifest::{Group, Name};
use crate::diagnostic::{Diagnostic, Rule, Topic};
use crate::rules::Subject;
use crate::rules::walk::{Check, GroupVisit};

/// The lists of a cloud config, each with what it calls an entry.
const CLOUD_LISTS: [(&str, &str); 5] = [
    ("azs", "AZ"),
    ("networks", "network"),
    ("vm_types", "VM type"),
    ("vm_extensions", "VM extension"),
    ("disk_types", "disk type"),
];

#[derive(Default)]
pub struct DuplicateName;

impl Check for DuplicateName {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        let deployment = &subject.world.deployment;
        for file in std::iter::once(&deployment.root).chain(&deployment.runtime_configs) {
            for (list, noun) in [("releases", "release"), ("variables", "variable")] {
                let names = Name::of_entries(file, list, "name");
                check_list(&names, noun, &format!("/{list}/name"), findings);
            }
        }
        let aliases = Name::of_entries(&deployment.root, "stemcells", "alias");
        check_list(&aliases, "stemcell alias", "/stemcells/alias", findings);
        if let Some(cloud) = &subject.world.cloud {
            for (list, noun) in CLOUD_LISTS {
                check_list(&cloud.names(list), noun, &format!("/{list}/name"), findings);
            }
        }
        check_groups(&deployment.groups, findings);
    }

    fn visit_group(&mut self, visit: &GroupVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let disks = Name::of_entries(&visit.group.node, "persistent_disks", "name");
        let path = format!("{}/persistent_disks/name", visit.path());
        check_list(&disks, "persistent disk", &path, findings);
    }
}

/// `path` is what precedes the `=` in the path of an entry, such as `/releases/name`.
fn check_list(names: &[Name], noun: &str, path: &str, findings: &mut Vec<Diagnostic>) {
    let mut seen: HashMap<&str, &Name> = HashMap::new();
    for name in names {
        let Some(first) = seen.get(name.as_str()) else {
            seen.insert(name.as_str(), name);
            continue;
        };
        let message = format!("{noun} `{name}` is listed twice");
        findings.push(
            name.finding(Rule::DuplicateName, message)
                .with_related(first.span(), "the first")
                .with_help("remove or rename one")
                .about(Topic::Path(format!("{path}={name}"))),
        );
    }
}

fn check_groups(groups: &[Group], findings: &mut Vec<Diagnostic>) {
    let mut seen: HashMap<String, &Name> = HashMap::new();
    for Group { name, .. } in groups {
        if !name.is_known() {
            continue;
        }
        let label = name.dns_label();
        let Some(&first) = seen.get(&label) else {
            seen.insert(label, name);
            continue;
        };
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
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::{NONE, in_manifest, without_groups};

    fn groups(first: &str, second: &str) -> Vec<String> {
        in_manifest(&format!(
            "instance_groups:\n- {{name: {first}, jobs: []}}\n- {{name: {second}, jobs: []}}"
        ))
    }

    #[test]
    fn the_second_entry_of_a_name_is_reported() {
        let twice = without_groups("releases:\n- {name: a, version: x}\n- {name: a, version: z}");
        assert_eq!(in_manifest(&twice), ["duplicate-name:3"]);
        assert_eq!(in_manifest(&twice.replacen("name: a", "name: b", 1)), NONE);
    }

    #[test]
    fn groups_must_differ_in_dns() {
        assert_eq!(groups("a_b", "A-b"), ["duplicate-name:3"]);
        assert_eq!(groups("a", "b"), NONE);
        assert_eq!(groups("a", "((a))"), NONE);
    }
}
