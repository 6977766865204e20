//! Names that a group uses and the cloud config lacks.

use crate::bosh::manifest::{CloudConfig, Name};
use crate::diagnostic::{Diagnostic, Rule, wording};
use crate::rules::walk::{Check, GroupVisit};

#[derive(Default)]
pub struct CloudConfigMismatch;

impl Check for CloudConfigMismatch {
    fn visit_group(&mut self, visit: &GroupVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let Some(cloud) = &visit.subject.world.cloud else {
            return;
        };
        let group = visit.group;
        if let Some(name) = Name::at(&group.node, "vm_type") {
            check(cloud, "vm_types", "VM type", &name, findings);
        }
        for name in Name::list(&group.node, "vm_extensions") {
            check(cloud, "vm_extensions", "VM extension", &name, findings);
        }
        if let Some(name) = Name::at(&group.node, "persistent_disk_type") {
            check(cloud, "disk_types", "disk type", &name, findings);
        }
        for name in Name::of_entries(&group.node, "persistent_disks", "type") {
            check(cloud, "disk_types", "disk type", &name, findings);
        }
        for name in &group.azs {
            check(cloud, "azs", "AZ", name, findings);
        }
        for name in Name::of_entries(&group.node, "networks", "name") {
            check(cloud, "networks", "network", &name, findings);
        }
    }
}

fn check(cloud: &CloudConfig, list: &str, noun: &str, name: &Name, findings: &mut Vec<Diagnostic>) {
    if !name.is_known() || cloud.entry(list, name).is_some() || cloud.is_open(list) {
        return;
    }
    let known: Vec<String> = cloud.names(list).iter().map(Name::to_string).collect();
    let message = format!("the cloud config has no {noun} `{name}`");
    findings.push(
        name.finding(Rule::CloudConfigMismatch, message)
            .with_help(format!("it has: {}", wording::names(&known)))
            .suggesting(name.as_str(), known.iter().map(String::as_str)),
    );
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::{NONE, against_cloud, with_group};

    #[test]
    fn each_kind_of_name_is_looked_up() {
        for keys in [
            "vm_type: other",
            "vm_extensions: [other]",
            "persistent_disk_type: other",
            "persistent_disks: [{name: a, type: other}]",
            "azs: [other]",
            "networks: [{name: other}]",
        ] {
            let found = against_cloud(&with_group(keys));
            assert_eq!(found, ["cloud-config-mismatch:2"], "{keys}");
        }
    }

    #[test]
    fn a_listed_or_unresolved_name_passes() {
        assert_eq!(against_cloud(&with_group("vm_type: small")), NONE);
        assert_eq!(against_cloud(&with_group("vm_type: ((size))")), NONE);
    }
}
