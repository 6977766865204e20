//! Names that must be unique.

use std::collections::HashMap;

use crate::bosh::manifest::Name;
use crate::diagnostic::{Diagnostic, Rule, Topic};
use crate::rules::Subject;
use crate::rules::walk::{GroupVisit, InputRule};

/// The lists of a cloud config, each with the word for one of its entries in messages.
const CLOUD_LISTS: [(&str, &str); 4] = [
    ("azs", "AZ"),
    ("vm_types", "VM type"),
    ("vm_extensions", "VM extension"),
    ("disk_types", "disk type"),
];

#[derive(Default)]
pub struct DuplicateName;

impl InputRule for DuplicateName {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        let deployment = &subject.plan_input.deployment;
        let releases = Name::of_entries(&deployment.root, "releases", "name");
        check_list(&releases, "release", "/releases/name", findings);
        check_variables(subject, findings);
        let aliases = Name::of_entries(&deployment.root, "stemcells", "alias");
        check_list(&aliases, "stemcell alias", "/stemcells/alias", findings);
        if let Some(cloud) = &subject.plan_input.cloud {
            for (list, noun) in CLOUD_LISTS {
                check_list(&cloud.names(list), noun, &format!("/{list}/name"), findings);
            }
            check_dns_labels(&cloud.names("networks"), "network", findings);
        }
        let groups: Vec<Name> = deployment
            .groups
            .iter()
            .map(|group| group.name.clone())
            .collect();
        check_dns_labels(&groups, "instance group", findings);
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

/// The Director joins the `variables` of all documents. But the bosh CLI first drops those that it
/// has or generates a value for, so they can only collide within one document.
fn check_variables(subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
    let mut joined = Vec::new();
    for file in subject.plan_input.deployment.files() {
        let (by_cli, by_director): (Vec<Name>, Vec<Name>) =
            Name::of_entries(file, "variables", "name")
                .into_iter()
                .partition(|name| subject.variables.is_resolved_by_cli(name.as_str()));
        check_list(&by_cli, "variable", "/variables/name", findings);
        joined.extend(by_director);
    }
    check_list(&joined, "variable", "/variables/name", findings);
}

fn check_dns_labels(names: &[Name], noun: &str, findings: &mut Vec<Diagnostic>) {
    let mut seen: HashMap<String, &Name> = HashMap::new();
    for name in names {
        if !name.is_known() {
            continue;
        }
        let label = name.dns_label();
        let Some(&first) = seen.get(&label) else {
            seen.insert(label, name);
            continue;
        };
        let message = if name == first {
            format!("{noun} `{name}` is listed twice")
        } else {
            format!("{noun}s `{name}` and `{first}` have the same name in DNS")
        };
        findings.push(
            name.finding(Rule::DuplicateName, message)
                .with_related(first.span(), "the first")
                .with_help("rename one"),
        );
    }
}
