//! What the cloud's readers make of a file that the `cloud-provider` job, ours or kubo's, renders
//! from its typed properties and their overrides.

use crate::base::source::{Exposure, Source};
use crate::bosh::plan::properties::given_value;
use crate::bosh::release::{Engine, Job};
use crate::diagnostic::{Diagnostic, Topic};
use crate::readers::consumers::{Consumers, JOB};
use crate::readers::data::Syntax;
use crate::readers::{Fault, ini};
use crate::rules::properties::built_in_mismatch::BuiltInJob;
use crate::rules::properties::overrides::{self, FileOverrides};
use crate::rules::properties::{free_config, schema};
use crate::rules::walk::{FileVisit, OutputRule};
use crate::yaml::{self, Dialect, Node, Value};

pub struct ProviderFile;

impl OutputRule for ProviderFile {
    fn visit_file(&self, file: &FileVisit<'_>, findings: &mut Vec<Diagnostic>) {
        if file.spec.name != JOB || file.text.trim().is_empty() {
            return;
        }
        let (spec, bound): (&Job, Node) = match BuiltInJob::counterpart_of(file.planned) {
            Some(built_in) => (built_in.spec, built_in.properties),
            None if file.spec.engine == Engine::Jinja => {
                (file.spec, file.planned.properties.clone())
            }
            None => return,
        };
        let mut overrides = FileOverrides::default();
        if file.spec.properties.contains_key(overrides::PROPERTY) {
            overrides = FileOverrides::of(&bound, &file.template.destination);
        }
        let faults = faults(file, &bound, &overrides).unwrap_or_default();
        if faults.is_empty() {
            return;
        }
        // The job's schema has said most of this, and in terms of the properties.
        let said = schema::violations(file.planned, spec, &bound);
        if said.iter().any(Diagnostic::is_error) {
            return;
        }
        for fault in &faults {
            let finding = if overrides.has(&fault.keys) {
                Some(free_config::finding(
                    fault,
                    &overrides.name,
                    &overrides.place,
                ))
            } else {
                finding(file, &bound, fault)
            };
            if let Some(finding) = finding
                && (finding.is_error()
                    || !said.iter().any(|it| it.property() == finding.property()))
            {
                findings.push(finding);
            }
        }
    }

    fn visit_unfinished_file(&self, file: &FileVisit<'_>, findings: &mut Vec<Diagnostic>) {
        self.visit_file(file, findings);
    }
}

/// None if another rule has the file: one that does not parse, or one from `cloud-config`.
fn faults(file: &FileVisit<'_>, bound: &Node, overrides: &FileOverrides) -> Option<Vec<Fault>> {
    let destination = file.template.destination.as_str();
    let consumers = Consumers::of(bound)?;
    if consumers.takes_map(destination) || !consumers.reads(destination) {
        return None;
    }
    let readers = consumers.readers_of(destination)?;
    let source = Source::new(destination, &*file.text, Exposure::Hidden);
    let tree = match readers.syntax {
        Syntax::Ini => Some(ini::read(&source)).filter(ini::Ini::is_whole)?.tree,
        Syntax::Yaml => yaml::parse(&source, Dialect::Go, &mut Vec::new()).ok()?,
    };
    let tree = overrides.apply(&with_unknowns(file, &tree), &readers);
    let mut faults = readers.check(&tree, overrides.is_partial);
    // The job's schema has the rules of the old built-in providers, which differ from today's. It
    // does not see the overrides, so a section that they change gets the whole check.
    if consumers.is_built_in() && consumers.cloud != "vsphere" {
        faults.retain(|fault| overrides.has(fault.keys.get(..1).unwrap_or_default()));
        faults.extend(readers.check(&tree, true));
    }
    Some(faults)
}

fn cloud(bound: &Node) -> String {
    let cloud = given_value(bound, "cloud-provider.type").unwrap_or_default();
    cloud.key_text().into_owned()
}

/// In an unfinished file, any value that the manifest does not give may be a stand-in.
fn with_unknowns(file: &FileVisit<'_>, node: &Node) -> Node {
    if node.is_collection() {
        return node.map_children(Node::clone, |inner| with_unknowns(file, inner));
    }
    let text = node.key_text();
    let mut given = file.values.iter();
    if file.is_fully_known || text.is_empty() || given.any(|value| value.text() == text) {
        return node.clone();
    }
    node.with_value(Value::Unknown(text.into()))
}

/// At the property that gave the value. None for a warning on what the template writes by itself.
fn finding(file: &FileVisit<'_>, bound: &Node, fault: &Fault) -> Option<Diagnostic> {
    let rule = free_config::rule_of(fault.kind);
    let key = fault.keys.last().map(Node::key_text).unwrap_or_default();
    let named = format!("cloud-provider.{}.{key}", cloud(bound));
    let written = fault.at.key_text();
    let by_name = given_value(&file.planned.given, &named).map(|node| (named, node));
    let by_value = file.values.iter().find(|value| value.text() == written);
    let source = by_name.or(by_value.map(|value| (value.name.clone(), value.node.clone())));
    let destination = &file.template.destination;
    let mut finding = match source {
        Some((name, node)) => {
            let message = format!("`{name}`, in {destination}, {}", fault.predicate);
            node.finding(rule, message).with_property(name)
        }
        None if fault.is_error() => {
            // A key may be a value, such as a vCenter's host.
            let part = if key.is_empty() {
                String::new()
            } else {
                format!("{} in ", file.shown(&key))
            };
            let message = format!("{part}{} {}", file.title(), fault.predicate);
            let finding = file.planned.entry.name.finding(rule, message);
            finding.about(Topic::Template(destination.clone()))
        }
        None => return None,
    };
    if let Some(help) = &fault.help {
        finding = finding.with_help(help);
    }
    Some(finding.with_related(&file.template.line_span(1), "this template writes it"))
}

#[cfg(test)]
mod tests {
    use crate::inputs::Inputs;
    use crate::rules::testing::{NONE, in_manifest, with_job};
    use crate::test_support::messages;

    fn manifest(provider: &str) -> String {
        let keys = format!("properties: {{cloud-provider: {{{provider}}}}}");
        with_job(&keys).replace("name: j", "name: cloud-provider")
    }

    fn vsphere(server: &str) -> String {
        manifest(&format!(
            "type: vsphere, consumers: [controller-manager], vsphere: {{user: u, password: ((pw)),
             server: '{server}', datacenter: d}}"
        ))
    }

    #[test]
    fn a_fault_is_reported_at_its_property_though_other_values_are_unknown() {
        assert_eq!(in_manifest(&vsphere("vc:443")), ["misleading-property:5"]);
        let inputs = Inputs::from_text("m.yml", vsphere("vc:443"));
        let message = messages("misleading-property", &inputs).concat();
        assert!(message.starts_with("`cloud-provider.vsphere.server`, in config/vsphere.yaml,"));
        assert_eq!(in_manifest(&vsphere("vc")), NONE);
        assert_eq!(in_manifest(&vsphere("((host)):443")), NONE);
    }

    #[test]
    fn what_only_the_reader_refuses_is_an_error_at_its_property() {
        let azure = "type: azure, consumers: [csi], azure: {subscription-id: s, location: l,
            resource-group-name: g, service-principal-id: i, service-principal-secret: p,
            tenant-id: <tenant>}";
        assert_eq!(in_manifest(&manifest(azure)), ["property-invalid:6"]);
        // The limit of 64 is on bytes.
        let csi = format!(
            "type: vsphere, consumers: [csi], vsphere: {{user: a@b, password: p, server: vc,
             datacenter: d, cluster-id: {}}}",
            "é".repeat(33)
        );
        assert_eq!(in_manifest(&manifest(&csi)), ["property-invalid:5"]);
    }

    #[test]
    fn a_removed_key_counts_only_if_the_manifest_sets_it_for_a_reader_of_today() {
        let found = |consumers: &str, more: &str| {
            in_manifest(&manifest(&format!(
                "type: openstack, consumers: {consumers}, openstack: {{auth-url: 'https://k/v3',
                 application-credential-id: i, application-credential-secret: s,
                 {more}}}"
            )))
        };
        assert_eq!(found("[csi]", ""), NONE);
        assert_eq!(found("[]", "bs-version: v3"), NONE);
        assert_eq!(found("[csi]", "bs-version: v3"), ["unknown-ini-key:6"]);
    }
}
