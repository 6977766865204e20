//! What the cloud's readers make of the `cloud-provider` job's free maps, `cloud-config` and
//! `overrides`. They have the keys of the file, so they are checked as they stand, unknown values
//! included.

use super::overrides::FileOverrides;
use crate::bosh::release::Engine;
use crate::diagnostic::{Diagnostic, Rule};
use crate::readers::consumers::{Consumers, FREE_MAP, INI_FILE, JOB};
use crate::readers::data::Syntax;
use crate::readers::{Fault, FaultKind};
use crate::rules::walk::{InputRule, JobVisit};
use crate::yaml::{Node, key_name};

/// Each key by itself, which `render` checks too.
#[derive(Default)]
pub struct FreeConfigKeys;

/// Also the keys together, such as a login.
#[derive(Default)]
pub struct FreeConfig;

impl InputRule for FreeConfigKeys {
    fn visit_job(&mut self, job: &JobVisit<'_>, findings: &mut Vec<Diagnostic>) {
        if is_built_in(job) {
            findings.extend(check(&job.planned.properties, true));
        }
    }
}

impl InputRule for FreeConfig {
    fn visit_job(&mut self, job: &JobVisit<'_>, findings: &mut Vec<Diagnostic>) {
        if is_built_in(job) {
            findings.extend(check(&job.planned.properties, false));
        }
    }
}

/// An ERB job of this name is left to `built_in_mismatch`, which never stops a render.
fn is_built_in(job: &JobVisit<'_>) -> bool {
    job.spec.name == JOB && job.spec.engine != Engine::Erb && job.has_instances()
}

pub fn check(bound: &Node, only_keys: bool) -> Vec<Diagnostic> {
    let Some(consumers) = Consumers::of(bound) else {
        return Vec::new();
    };
    let mut destinations = consumers.files();
    if !destinations.contains(&INI_FILE) {
        destinations.push(INI_FILE);
    }
    let mut findings = Vec::new();
    for destination in destinations {
        findings.extend(check_file(bound, &consumers, destination, only_keys));
    }
    findings
}

/// Overrides of typed properties are a part of the file, so `provider_file` checks their keys together.
fn check_file(
    bound: &Node,
    consumers: &Consumers,
    destination: &str,
    only_keys: bool,
) -> Vec<Diagnostic> {
    let mut overrides = FileOverrides::default();
    if consumers.reads(destination) {
        overrides = FileOverrides::of(bound, destination);
    }
    let (key, map) = match bound.entry(FREE_MAP) {
        Some((key, map)) if consumers.takes_map(destination) => (key.clone(), map.clone()),
        _ => Default::default(),
    };
    let has_map = map.as_map().is_some();
    let Some(readers) = consumers.readers_of(destination) else {
        return Vec::new();
    };
    if !has_map && overrides.is_empty() {
        return Vec::new();
    }
    let mut tree = if has_map {
        map.clone()
    } else {
        Node::default()
    };
    if readers.syntax == Syntax::Ini {
        tree = as_written(&tree);
    }
    let is_partial = only_keys || !has_map || overrides.is_partial;
    let mut findings = Vec::new();
    for fault in readers.check(&overrides.apply(&tree, &readers), is_partial) {
        // `render` stops only at a malformed value. What else the reader refuses is a lint.
        if only_keys && fault.kind == FaultKind::Refused {
            continue;
        }
        if overrides.has(&fault.keys) {
            findings.push(finding(&fault, &overrides.name, &overrides.place));
        } else {
            findings.push(finding(&fault, FREE_MAP, map.or_key(&key)));
        }
    }
    findings
}

/// The template writes a null as `key=`, which is not a name alone.
pub fn as_written(node: &Node) -> Node {
    if node.is_null() {
        return node.with_value("");
    }
    node.map_children(Node::clone, as_written)
}

pub fn rule_of(kind: FaultKind) -> Rule {
    match kind {
        FaultKind::Malformed | FaultKind::Refused => Rule::PropertyInvalid,
        FaultKind::Misread => Rule::MisleadingProperty,
        FaultKind::UnknownKey => Rule::UnknownIniKey,
    }
}

/// `map` is the place of `property`, which has the fault's keys.
pub fn finding(fault: &Fault, property: &str, map: &Node) -> Diagnostic {
    let mut name = property.to_owned();
    for key in &fault.keys {
        name.extend([".", &key_name::path_step(key)]);
    }
    let key = fault.keys.last().unwrap_or(map);
    let message = format!("{} {}", key_name::path_phrase(&name, key), fault.predicate);
    let at = if fault.keys.is_empty() {
        map
    } else {
        &fault.at
    };
    let mut finding = at.finding(rule_of(fault.kind), message).with_property(name);
    // A guess would give away a key that came from a variable.
    let is_guess = fault.kind == FaultKind::UnknownKey && !key_name::is_public(key);
    if let Some(help) = fault.help.as_ref().filter(|_| !is_guess) {
        finding = finding.with_help(help).with_fix(fault.fix.clone());
    }
    finding
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::{NONE, in_manifest, with_job};

    fn found(provider: &str, map: &str) -> Vec<String> {
        let keys = format!("properties: {{cloud-provider: {{{provider}}}, cloud-config: {map}}}");
        in_manifest(&with_job(&keys).replace("name: j", "name: cloud-provider"))
    }

    fn openstack(login: &str, rest: &str) -> Vec<String> {
        let map = format!("{{Global: {{auth-url: 'https://k/v3', {login}}}, {rest}}}");
        found("type: openstack", &map)
    }

    const LOGIN: &str = "username: u, password: ((pw)), domain-id: d, tenant-id: t";

    #[test]
    fn what_the_reader_knows_passes_in_any_letter_case() {
        let gce = "{global: {Project-ID: p, node-tags: [a, b], multizone: 'On'}}";
        assert_eq!(found("type: gce", gce), NONE);
        assert_eq!(openstack(LOGIN, "BlockStorage: {bs-version: v3}"), NONE);
    }

    #[test]
    fn an_unknown_section_or_key_is_reported_once() {
        for map in ["{Globl: {a: b, c: d}}", "{Global: {region: r}}"] {
            assert_eq!(found("type: gce", map), ["unknown-ini-key:4"], "{map}");
        }
    }

    #[test]
    fn a_value_must_be_of_its_keys_type() {
        for entry in ["enabled: maybe", "enabled: null", "monitor-delay: [60]"] {
            let section = format!("LoadBalancer: {{{entry}}}");
            assert_eq!(
                openstack(LOGIN, &section),
                ["property-invalid:4"],
                "{entry}"
            );
        }
    }

    #[test]
    fn a_login_must_be_whole_even_if_its_values_are_unknown() {
        let without_domain = "username: ((user)), password: ((pw)), tenant-id: t";
        assert_eq!(openstack(without_domain, ""), ["property-invalid:4"]);
        let no_login = "{LoadBalancer: {enabled: true}}";
        assert_eq!(found("type: openstack", no_login), ["property-invalid:4"]);
        let from_secret = "{Global: {secret-name: s, secret-namespace: n1}}";
        assert_eq!(found("type: openstack", from_secret), NONE);
    }

    #[test]
    fn the_consumers_decide_who_reads_the_map() {
        let map = "{Global: {KubernetesClusterID: a, DisableStrictZoneCheck: true}}";
        assert_eq!(found("type: aws", map), NONE);
        let today = "type: aws, consumers: [controller-manager]";
        assert_eq!(found(today, map), ["unknown-ini-key:4"]);
    }

    #[test]
    fn both_vsphere_readers_get_the_map_if_no_server_is_typed() {
        let both = "type: vsphere, consumers: [controller-manager, csi]";
        let with = |global: &str| format!(r#"{{Global: {{{global}}}, VirtualCenter "vc": {{}}}}"#);
        let login = "user: a@b, password: p, cluster-id: c, ip-family: ipv4";
        assert_eq!(found(both, &with(login)), NONE);
        let secret = with("secret-name: s, secret-namespace: ns");
        assert_eq!(found(both, &secret), ["property-invalid:4"]);
    }

    #[test]
    fn some_checks_hold_only_for_some_consumers() {
        let monitor = "LoadBalancer: {create-monitor: true, monitor-delay: 5s}";
        assert_eq!(openstack(LOGIN, monitor), ["property-invalid:4"]);
        let map = format!("{{Global: {{auth-url: 'https://k/v3', {LOGIN}}}, {monitor}}}");
        let today = "type: openstack, consumers: [controller-manager]";
        assert_eq!(found(today, &map), NONE);

        let zone = "{Global: {zone: europe-west1-b}}";
        let controller = "type: gce, consumers: [controller-manager]";
        assert_eq!(found(controller, zone), ["misleading-property:4"]);
        let with_driver = "type: gce, consumers: [controller-manager, csi]";
        assert_eq!(found(with_driver, zone), NONE);
    }

    #[test]
    fn a_list_for_one_value_and_an_empty_tag_mislead() {
        for entry in ["project-id: [a, b]", "node-tags: ''"] {
            let map = format!("{{Global: {{{entry}}}}}");
            assert_eq!(
                found("type: gce", &map),
                ["misleading-property:4"],
                "{entry}"
            );
        }
    }

    #[test]
    fn unresolved_parts_and_clouds_without_a_known_reader_pass() {
        let unresolved = "{Global: {multizone: ((flag)), ((key)): 1}, ((section)): {a: b}}";
        assert_eq!(found("type: gce", unresolved), NONE);
        assert_eq!(found("type: openstack", "((map))"), NONE);
        assert_eq!(found("type: openstack", "{Global: ((login))}"), NONE);
        for cloud in ["type: external", "type: ((cloud))"] {
            assert_eq!(found(cloud, "{Globl: {multizone: maybe}}"), NONE);
        }
    }
}
