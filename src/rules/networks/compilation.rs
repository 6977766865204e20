//! A `compilation` block that is given twice, or that does not fit the rest of the cloud config.

use crate::bosh::manifest::{CloudConfig, Name, NetworkKind};
use crate::diagnostic::{Diagnostic, Rule, wording};
use crate::rules::Subject;
use crate::rules::manifest::conflicting_keys::has_both;
use crate::rules::networks::cloud_config_mismatch::undefined;
use crate::rules::walk::InputRule;
use crate::yaml::Node;

const VM_KEYS: [&str; 3] = ["vm_type", "vm_resources", "cloud_properties"];

#[derive(Default)]
pub struct Compilation;

impl InputRule for Compilation {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        let Some(cloud) = &subject.plan_input.cloud else {
            return;
        };
        let mut blocks = cloud
            .files
            .iter()
            .filter_map(|file| file.entry("compilation"));
        let Some((first, block)) = blocks.next() else {
            return;
        };
        for (key, _) in blocks {
            findings.push(
                key.finding(
                    Rule::ConflictingKeys,
                    "two cloud configs have `compilation`",
                )
                .with_related(&first.span, "the first")
                .with_help("keep it in one"),
            );
        }
        check_names(cloud, block, findings);
        findings.extend(vm_fault(block));
        findings.extend(uncovered_az(cloud, block));
    }
}

fn check_names(cloud: &CloudConfig, block: &Node, findings: &mut Vec<Diagnostic>) {
    if let Some(name) = Name::at(block, "network") {
        findings.extend(undefined(cloud, "networks", "network", &name));
    }
    if let Some(name) = Name::at(block, "vm_type") {
        findings.extend(undefined(cloud, "vm_types", "VM type", &name));
    }
    if let Some(az) = az_of(block) {
        findings.extend(undefined(cloud, "azs", "AZ", &az));
    }
    for name in Name::list(block, "vm_extensions") {
        findings.extend(undefined(cloud, "vm_extensions", "VM extension", &name));
    }
}

/// The Director treats an empty `az` as absent.
fn az_of(block: &Node) -> Option<Name> {
    Name::at(block, "az").filter(|az| !az.as_str().is_empty())
}

fn vm_fault(block: &Node) -> Option<Diagnostic> {
    let mut given = Vec::new();
    for (key, value) in VM_KEYS.iter().filter_map(|key| block.entry(key)) {
        if value.as_map().is_none_or(|map| !map.is_empty()) {
            given.push(key);
        }
    }
    if let [first, second, ..] = given[..] {
        return Some(has_both("`compilation`", first, second));
    }
    let (key, extensions) = block.entry("vm_extensions")?;
    if extensions.items().is_empty() || block.get("vm_type").or(block.get("vm_resources")).is_some()
    {
        return None;
    }
    let message = "`compilation` has `vm_extensions`, but neither `vm_type` nor `vm_resources`";
    Some(
        key.finding(Rule::MissingKey, message)
            .with_help("add one of them, or remove the extensions"),
    )
}

fn uncovered_az(cloud: &CloudConfig, block: &Node) -> Option<Diagnostic> {
    let name = Name::at(block, "network")?;
    let network = cloud.network(&name)?;
    if network.kind == NetworkKind::Vip || network.has_unknown_azs() {
        return None;
    }
    let covered = network.azs();
    let finding = match az_of(block) {
        None if network.needs_an_az() => {
            let message =
                format!("`compilation` needs `az`, since the subnets of network `{name}` have one");
            name.finding(Rule::CloudConfigMismatch, message)
        }
        Some(az)
            if az.is_known() && !covered.contains(&&az) && cloud.entry("azs", &az).is_some() =>
        {
            let message =
                format!("`compilation` is in AZ `{az}`, where network `{name}` has no subnet");
            az.finding(Rule::CloudConfigMismatch, message)
        }
        _ => return None,
    };
    Some(
        finding
            .with_related(network.name.span(), "the network")
            .with_help(format!("its subnets are in: {}", wording::names(covered))),
    )
}
