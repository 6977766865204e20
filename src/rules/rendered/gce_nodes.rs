//! Settings that Kubernetes on GCE needs, given where the cloud config puts the nodes and how BOSH
//! names their VMs.

use std::collections::BTreeSet;

use crate::bosh::manifest::CloudConfig;
use crate::bosh::plan::properties::given_value;
use crate::bosh::plan::{LinkResolution, PlannedJob};
use crate::diagnostic::{Diagnostic, Rule, wording};
use crate::readers::consumers::{Consumers, FREE_MAP, INI_FILE, JOB};
use crate::render::formats::gcfg;
use crate::rules::properties::overrides::FileOverrides;
use crate::rules::properties::schema;
use crate::rules::walk::{FileVisit, OutputRule};

/// A group with one of these jobs is taken to be nodes of the cluster.
const NODE_JOBS: [&str; 2] = ["kubelet", "provider-id"];

pub struct GceNodes;

impl OutputRule for GceNodes {
    fn visit_file(&self, file: &FileVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let Some(cloud) = &file.subject.plan_input.cloud else {
            return;
        };
        if file.spec.name != JOB || file.template.destination != INI_FILE {
            return;
        }
        let bound = &file.planned.properties;
        let Some(consumers) = Consumers::of(bound).filter(|it| it.cloud == "gce") else {
            return;
        };
        let is_only_driver = consumers.list.iter().all(|one| one.name == "csi");
        if is_only_driver || file.ini_entries().is_empty() || may_have_more_keys(file) {
            return;
        }
        if value_of(file, "node-tags").is_none() {
            let problem = "is not set, and BOSH's VM names give Kubernetes no tag to work with, \
                so it cannot open the firewall for a load balancer";
            let finding = finding(file, &consumers, ["worker-node-tag", "node-tags"], problem);
            findings.push(finding.with_help("set it to a network tag that all workers have"));
        }
        // Kubo's own job has no property for this.
        let release = file.planned.entry.release.as_ref();
        let is_kubo = release.is_some_and(|name| name.as_str().starts_with("kubo"));
        let zones = zones_of_nodes(file, cloud).len();
        if zones > 1 && !spans_zones(file) && !(is_kubo && consumers.is_built_in()) {
            let problem = format!(
                "is not on, though the nodes' AZs are in {}, so Kubernetes deletes the nodes \
                 outside its own zone",
                wording::count(zones, "zone")
            );
            let finding = finding(file, &consumers, ["multizone", "multizone"], &problem);
            findings.push(finding.with_help("set `multizone` or `regional` to true"));
        }
    }

    fn visit_unfinished_file(&self, file: &FileVisit<'_>, findings: &mut Vec<Diagnostic>) {
        self.visit_file(file, findings);
    }
}

/// Whether an unresolved variable stands for a flag, a key or a whole map.
fn may_have_more_keys(file: &FileVisit<'_>) -> bool {
    let bound = &file.planned.properties;
    let mut is_open = FileOverrides::of(bound, INI_FILE).is_partial;
    bound.walk(&mut |node| {
        for (key, value) in node.entries() {
            let name = key.key_text().to_ascii_lowercase();
            let decides = [FREE_MAP, "global", "multizone", "regional"].contains(&&*name);
            is_open |= key.is_unknown() || (decides && value.is_unknown());
        }
    });
    is_open
}

/// The last value of a key in `[Global]`.
fn value_of<'a>(file: &'a FileVisit<'_>, key: &str) -> Option<&'a str> {
    let mut entries = file.ini_entries().iter();
    let entry = entries.rfind(|entry| {
        entry.section.eq_ignore_ascii_case("global") && entry.key.eq_ignore_ascii_case(key)
    })?;
    entry.value.as_deref()
}

/// A value that is no boolean has a finding of its own.
fn spans_zones(file: &FileVisit<'_>) -> bool {
    let mut values = ["multizone", "regional"]
        .into_iter()
        .filter_map(|key| value_of(file, key));
    values.any(|value| gcfg::boolean(value) != Some(false))
}

fn zones_of_nodes(file: &FileVisit<'_>, cloud: &CloudConfig) -> BTreeSet<String> {
    let mut zones = BTreeSet::new();
    for (group, job) in file.subject.plan.jobs() {
        if group.instances.is_empty() || !is_node(job, file.planned) {
            continue;
        }
        for az in group
            .group
            .azs
            .iter()
            .filter_map(|az| cloud.entry("azs", az))
        {
            let zone = given_value(az, "cloud_properties.zone").unwrap_or_default();
            zones.extend(zone.as_str().map(str::to_owned));
        }
    }
    zones
}

fn is_node(job: &PlannedJob, provider: &PlannedJob) -> bool {
    let id = provider.identity.id;
    let has_link = job.links.values().any(
        |link| matches!(link.resolution, LinkResolution::Provider { job: Some(own), .. } if own == id),
    );
    job.identity.id == id || has_link || NODE_JOBS.contains(&job.entry.name.as_str())
}

/// At the typed property, or at the key of `cloud-config` if that fills the file.
fn finding(
    file: &FileVisit<'_>,
    consumers: &Consumers,
    [property, key]: [&str; 2],
    problem: &str,
) -> Diagnostic {
    let path = if consumers.takes_map(INI_FILE) {
        [FREE_MAP, "Global", key]
    } else {
        [JOB, "gce", property]
    };
    let name = path.join(".");
    schema::place(file.planned, &path.map(str::to_owned))
        .finding(Rule::MisleadingProperty, format!("`{name}` {problem}"))
        .with_property(name)
}

#[cfg(test)]
mod tests {
    use crate::inputs::Inputs;
    use crate::test_support::{Folder, messages};

    const CLOUD: &str = "azs:
- {name: b, cloud_properties: {zone: europe-west1-b}}
- {name: b2, cloud_properties: {zone: europe-west1-b}}
- {name: c, cloud_properties: {zone: europe-west1-c}}
- {name: open, cloud_properties: {zone: ((zone))}}";

    /// The properties that the warnings name. The workers run `worker_job` in `worker_az`.
    fn named(provider: &str, worker_job: &str, worker_az: &str) -> Vec<String> {
        let manifest = format!(
            "instance_groups:
- {{name: m, azs: [b], jobs: [{{name: cloud-provider, properties: {{cloud-provider: {{
    type: gce, {provider}}}}}}}]}}
- {{name: w, azs: [{worker_az}], jobs: [{{name: {worker_job}}}]}}"
        );
        let folder = Folder::new();
        folder.write("cloud.yml", CLOUD);
        let inputs = Inputs::from_text("m.yml", manifest).cloud_config(folder.path("cloud.yml"));
        let mut names = Vec::new();
        for message in messages("misleading-property", &inputs) {
            names.extend(message.split(['`', '.']).nth(3).map(str::to_owned));
        }
        names
    }

    #[test]
    fn only_nodes_in_two_known_zones_need_multizone() {
        let tagged = "consumers: [controller-manager], gce: {worker-node-tag: ((tag))}";
        assert_eq!(named(tagged, "kubelet", "c"), ["multizone"]);
        for (job, az) in [("kubelet", "b2"), ("kubelet", "open"), ("etcd", "c")] {
            assert_eq!(named(tagged, job, az), [""; 0], "{job} in {az}");
        }
    }

    #[test]
    fn a_setting_counts_wherever_it_comes_from() {
        let controller = "consumers: [controller-manager]";
        let off = format!("{controller}, gce: {{multizone: false}}");
        assert_eq!(
            named(&off, "kubelet", "c"),
            ["worker-node-tag", "multizone"]
        );
        for more in [
            "gce: {worker-node-tag: t, regional: true}",
            "gce: {worker-node-tag: t, multizone: ((flag))}",
            "overrides: {cloud-provider.ini: {global: {Node-Tags: [t], multizone: 'on'}}}",
            "overrides: ((overrides))",
        ] {
            let provider = format!("{controller}, {more}");
            assert_eq!(named(&provider, "kubelet", "c"), [""; 0], "{more}");
        }
        assert_eq!(named("consumers: [csi]", "kubelet", "c"), [""; 0]);
    }
}
