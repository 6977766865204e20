//! Names that a group uses and the cloud config lacks.

use crate::bosh::manifest::{CloudConfig, Name};
use crate::diagnostic::{Diagnostic, Rule, wording};
use crate::rules::walk::{GroupVisit, InputRule};

#[derive(Default)]
pub struct CloudConfigMismatch;

impl InputRule for CloudConfigMismatch {
    fn visit_group(&mut self, visit: &GroupVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let Some(cloud) = &visit.subject.plan_input.cloud else {
            return;
        };
        let group = visit.group;
        if let Some(name) = Name::at(&group.node, "vm_type") {
            findings.extend(undefined(cloud, "vm_types", "VM type", &name));
        }
        for name in Name::list(&group.node, "vm_extensions") {
            findings.extend(undefined(cloud, "vm_extensions", "VM extension", &name));
        }
        if let Some(name) = Name::at(&group.node, "persistent_disk_type") {
            findings.extend(undefined(cloud, "disk_types", "disk type", &name));
        }
        for name in Name::of_entries(&group.node, "persistent_disks", "type") {
            findings.extend(undefined(cloud, "disk_types", "disk type", &name));
        }
        for name in &group.azs {
            findings.extend(undefined(cloud, "azs", "AZ", name));
        }
        for name in Name::of_entries(&group.node, "networks", "name") {
            findings.extend(undefined(cloud, "networks", "network", &name));
        }
    }
}

/// Reports `name` if the cloud config's `list` lacks it.
pub fn undefined(cloud: &CloudConfig, list: &str, noun: &str, name: &Name) -> Option<Diagnostic> {
    if !name.is_known() || cloud.entry(list, name).is_some() || cloud.has_unknown_names(list) {
        return None;
    }
    let known: Vec<String> = cloud.names(list).iter().map(Name::to_string).collect();
    let message = format!("the cloud config has no {noun} `{name}`");
    Some(
        name.finding(Rule::CloudConfigMismatch, message)
            .with_help(format!("it has: {}", wording::names(&known)))
            .suggesting(name.as_str(), known.iter().map(String::as_str)),
    )
}
