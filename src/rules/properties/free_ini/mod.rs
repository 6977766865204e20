//! Sections, keys and values of `cloud-provider`'s free `cloud-config` map that the cloud's readers
//! do not know or cannot take. The job's schema has what no ini file can hold.

mod readers;
mod values;

use std::slice;

use crate::bosh::plan::properties::given_value;
use crate::bosh::release::Engine;
use crate::diagnostic::{Diagnostic, Rule, wording};
use crate::rules::walk::{InputRule, JobVisit};
use crate::yaml::{Node, key_name};
use readers::{Kind, Section, Subsections};

pub const PROPERTY: &str = "cloud-config";

#[derive(Default)]
pub struct FreeIni;

impl InputRule for FreeIni {
    fn visit_job(&mut self, job: &JobVisit<'_>, findings: &mut Vec<Diagnostic>) {
        // An ERB job of this name is left to `built_in_mismatch`, which never stops a render.
        if job.spec.name == "cloud-provider"
            && job.spec.engine != Engine::Erb
            && job.has_instances()
        {
            findings.extend(faults(&job.planned.properties));
        }
    }
}

/// `bound` are the properties as the built-in job declares them.
pub fn faults(bound: &Node) -> Vec<Diagnostic> {
    let cloud = given_value(bound, "cloud-provider.type").unwrap_or_default();
    let Some(sections) = cloud.as_str().and_then(readers::sections_of) else {
        return Vec::new();
    };
    let mut findings = Vec::new();
    for (header, body) in bound.entries_of(PROPERTY) {
        if body.as_map().is_some() || body.is_unknown() {
            check_section(sections, header, body, &mut findings);
        }
    }
    findings
}

/// A key of the map, with its dotted name as a finding may show it.
struct Place<'a> {
    key: &'a Node,
    name: String,
}

impl<'a> Place<'a> {
    fn below(parent: &str, key: &'a Node) -> Self {
        let name = format!("{parent}.{}", key_name::path_step(key));
        Self { key, name }
    }

    fn finding(&self, at: &Node, rule: Rule, fault: &str) -> Diagnostic {
        let subject = key_name::path_phrase(&self.name, self.key);
        at.finding(rule, format!("{subject} {fault}"))
            .with_property(&self.name)
    }

    /// A guess would give away a key that came from a variable, so such a key gets no help.
    fn unknown(&self, fault: &str, help: Option<String>) -> Diagnostic {
        let finding = self.finding(self.key, Rule::UnknownIniKey, fault);
        match help {
            Some(help) if key_name::is_public(self.key) => finding.with_help(help),
            _ => finding,
        }
    }
}

fn check_section(all: &[Section], header: &Node, body: &Node, findings: &mut Vec<Diagnostic>) {
    let text = header.key_text();
    let (name, subsection) = text.split_once(' ').unwrap_or((&text, ""));
    if name.contains("((") {
        return;
    }
    let place = Place::below(PROPERTY, header);
    let Some(section) = all.iter().find(|it| it.name.eq_ignore_ascii_case(name)) else {
        let fault = "is a section that none of this cloud's readers knows";
        findings.push(place.unknown(fault, Some(section_help(all, name))));
        return;
    };
    if subsection.starts_with('"') && section.subsections == Subsections::Dropped {
        let fault = "has a subsection, which none of this cloud's readers knows";
        findings.push(place.unknown(fault, Some(format!("write `{}` alone", section.name))));
        return;
    }
    for (key, value) in body.entries() {
        let Some(name) = key.as_str() else { continue };
        let entry = Place::below(&place.name, key);
        match section.kind_of(name) {
            Some(kind) => check_value(&entry, kind, value, findings),
            None => {
                let fault = "is a key that none of this cloud's readers knows in this section";
                findings.push(entry.unknown(fault, key_help(all, section, name)));
            }
        }
    }
}

fn section_help(all: &[Section], name: &str) -> String {
    let names = all.iter().map(|section| section.name);
    match wording::nearest(name, names.clone()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("the readers know {}", wording::names(names)),
    }
}

fn key_help(all: &[Section], section: &Section, key: &str) -> Option<String> {
    let mut homes = Vec::new();
    for other in all {
        if other.kind_of(key).is_some() {
            homes.push(format!("`{}`", other.name));
        }
    }
    if !homes.is_empty() {
        return Some(format!("it belongs in {}", homes.join(" or ")));
    }
    let meant = wording::nearest(key, section.keys())?;
    Some(format!("did you mean `{meant}`?"))
}

fn check_value(entry: &Place<'_>, kind: Kind, value: &Node, findings: &mut Vec<Diagnostic>) {
    let items = value.as_list().unwrap_or(slice::from_ref(value));
    if items.len() > 1 && kind != Kind::List {
        let fault = "takes one value, so only the last of this list counts";
        findings.push(entry.finding(value.or_key(entry.key), Rule::MisleadingProperty, fault));
    }
    for item in items {
        if item.is_unknown() || item.is_collection() {
            continue;
        }
        let text = item.text().unwrap_or_default();
        let at = item.or_key(entry.key);
        if let Some(demand) = values::unmet_demand(kind, &text) {
            let finding = entry.finding(at, Rule::PropertyInvalid, &format!("must be {demand}"));
            findings.push(finding.with_help("otherwise its reader refuses the whole file"));
        } else if text.is_empty() && entry.key.key_text().eq_ignore_ascii_case("node-tags") {
            let fault = "has an empty value, which Kubernetes takes for a tag";
            let finding = entry.finding(at, Rule::MisleadingProperty, fault);
            findings.push(finding.with_help("name the tag, or remove it"));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::{NONE, in_manifest, with_job};

    fn found(cloud: &str, map: &str) -> Vec<String> {
        let keys =
            format!("properties: {{cloud-provider: {{type: {cloud}}}, cloud-config: {map}}}");
        in_manifest(&with_job(&keys).replace("name: j", "name: cloud-provider"))
    }

    #[test]
    fn what_any_reader_of_the_cloud_knows_passes_in_any_letter_case() {
        let gce = "{global: {Project-ID: p, zone: z, node-tags: [a, b], multizone: 'On'}}";
        assert_eq!(found("gce", gce), NONE);
        let vsphere = r#"{'VirtualCenter "vc"': {user: u}, Disk: {scsicontrollertype: pvscsi}}"#;
        assert_eq!(found("vsphere", vsphere), NONE);
        assert_eq!(found("openstack", r#"{'Global "b"': {region: r}}"#), NONE);
    }

    #[test]
    fn an_unknown_section_or_key_is_reported_once() {
        for map in ["{Globl: {a: b, c: d}}", "{Global: {region: r}}"] {
            assert_eq!(found("gce", map), ["unknown-ini-key:4"], "{map}");
        }
    }

    #[test]
    fn a_value_must_be_of_its_keys_kind() {
        for entry in ["enabled: maybe", "enabled: null", "monitor-delay: [60]"] {
            let map = format!("{{LoadBalancer: {{{entry}}}}}");
            assert_eq!(found("openstack", &map), ["property-invalid:4"], "{entry}");
        }
    }

    #[test]
    fn a_list_for_one_value_and_an_empty_tag_mislead() {
        for entry in ["project-id: [a, b]", "node-tags: ''"] {
            let map = format!("{{Global: {{{entry}}}}}");
            assert_eq!(found("gce", &map), ["misleading-property:4"], "{entry}");
        }
    }

    #[test]
    fn unresolved_parts_and_clouds_without_a_known_reader_pass() {
        let unresolved = "{Global: {multizone: ((flag)), ((key)): 1}, ((section)): {a: b}}";
        assert_eq!(found("gce", unresolved), NONE);
        assert_eq!(found("gce", "((map))"), NONE);
        for cloud in ["external", "azure", "((cloud))"] {
            assert_eq!(found(cloud, "{Globl: {multizone: maybe}}"), NONE);
        }
    }
}
