//! Checks a supplied ERB job, such as kubo's `cloud-provider`, by the rules of the built-in job of
//! the same name. Also finds values that only the built-in job accepts.

use crate::bosh::plan::{PlannedJob, properties};
use crate::bosh::release::{BUILT_IN, Engine, Job};
use crate::diagnostic::{Diagnostic, Rule};
use crate::readers::consumers::FREE_MAP;
use crate::rules::properties::{free_config, schema};
use crate::rules::walk::{InputRule, JobVisit};
use crate::yaml::{Node, key_name};

const TENANT_ID: &str = "cloud-provider.openstack.tenant-id";

#[derive(Default)]
pub struct BuiltInMismatch;

impl InputRule for BuiltInMismatch {
    fn visit_job(&mut self, job: &JobVisit<'_>, findings: &mut Vec<Diagnostic>) {
        if !job.has_instances() {
            return;
        }
        let Some(built_in) = BuiltInJob::counterpart_of(job.planned) else {
            return;
        };
        let mut faults = schema::violations(job.planned, built_in.spec, &built_in.properties);
        faults.extend(free_config::check(&built_in.properties, false));
        if !is_export(job.spec) {
            refuse_lists(&built_in.properties, &mut faults);
            require_tenant_id(job, &built_in.properties, &mut faults);
        }
        for finding in faults {
            if is_about_a_property_of(&finding, job.spec) {
                findings.push(finding);
            }
        }
    }
}

/// An export's template stops at the first property that it lacks, so `render` names them all.
#[derive(Default)]
pub struct MissingInExport;

impl InputRule for MissingInExport {
    fn visit_job(&mut self, job: &JobVisit<'_>, findings: &mut Vec<Diagnostic>) {
        if job.has_instances()
            && is_export(job.spec)
            && let Some(built_in) = BuiltInJob::counterpart_of(job.planned)
        {
            let mut faults = schema::violations(job.planned, built_in.spec, &built_in.properties);
            faults.retain(|it| {
                it.kind() == Rule::PropertyMissing && is_about_a_property_of(it, job.spec)
            });
            findings.extend(faults);
        }
    }
}

/// An export of the built-in job has `consumers`, and kubo's job has not.
fn is_export(job: &Job) -> bool {
    job.properties.contains_key("cloud-provider.consumers")
}

/// Kubo's templates raise on a list, so this finding replaces any other on the same key.
fn refuse_lists(bound: &Node, faults: &mut Vec<Diagnostic>) {
    let cloud = properties::given_value(bound, "cloud-provider.type").unwrap_or_default();
    if cloud.is_unknown() || cloud.as_str() == Some("azure") {
        return;
    }
    for (header, body) in bound.entries_of(FREE_MAP) {
        for (key, value) in body.entries() {
            if value.as_list().is_none() {
                continue;
            }
            let steps = [key_name::path_step(header), key_name::path_step(key)];
            let name = format!("{}.{}", FREE_MAP, steps.join("."));
            faults.retain(|fault| fault.property() != Some(&name));
            let subject = key_name::path_phrase(&name, key);
            let message = format!("{subject} is a list, which kubo's templates refuse");
            let finding = value
                .or_key(key)
                .finding(Rule::PropertyInvalid, message)
                .with_help("give one value, or use the built-in job, which repeats the key");
            faults.push(finding.with_property(name));
        }
    }
}

/// Kubo's templates read `tenant-id` even where `tenant-name` or a trust makes it needless.
fn require_tenant_id(job: &JobVisit<'_>, bound: &Node, faults: &mut Vec<Diagnostic>) {
    let cloud = properties::given_value(bound, "cloud-provider.type").unwrap_or_default();
    if cloud.as_str() != Some("openstack")
        || properties::given_value(&job.planned.properties, TENANT_ID).is_some()
        || faults.iter().any(|it| it.property() == Some(TENANT_ID))
    {
        return;
    }
    let path: Vec<String> = TENANT_ID.split('.').map(str::to_owned).collect();
    let message = format!("`{TENANT_ID}` is required by kubo's templates");
    let finding = schema::place(job.planned, &path)
        .finding(Rule::PropertyMissing, message)
        .with_help("set it to \"\" to choose the project by `tenant-name`");
    faults.push(finding.with_property(TENANT_ID));
}

/// Whether the supplied job declares the property that is at fault.
fn is_about_a_property_of(finding: &Diagnostic, supplied: &Job) -> bool {
    let name = finding.property().unwrap_or_default();
    if finding.kind() == Rule::PropertyMissing {
        return supplied.properties.contains_key(name);
    }
    let mut declared = supplied.properties.keys();
    declared.any(|parent| properties::is_within(name, parent))
}

/// The built-in job with the name of a supplied ERB job, if the two share a property.
pub struct BuiltInJob {
    pub spec: &'static Job,
    /// What the manifest gives the supplied job, bound to the built-in one.
    pub properties: Node,
}

impl BuiltInJob {
    pub fn counterpart_of(planned: &PlannedJob) -> Option<Self> {
        let supplied = planned.job().filter(|job| job.engine == Engine::Erb)?;
        let spec = BUILT_IN.job(&supplied.name)?.as_ref().ok()?;
        let mut names = spec.properties.keys();
        if !names.any(|name| supplied.properties.contains_key(name)) {
            return None;
        }
        Some(Self {
            spec,
            properties: properties::bind(spec, &planned.given, None, &mut Vec::new()),
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::{NONE, with_job};
    use crate::test_support::{Folder, findings};

    /// With a supplied `cloud-provider` that declares the type and the names in `declared`.
    fn supplied(declared: &str, properties: &str) -> Vec<String> {
        let folder = Folder::new();
        let spec = format!("properties: {{cloud-provider.type: {{}}, {declared}}}");
        folder.job("cloud-provider", &spec, &[]);
        let manifest = with_job(&format!("properties: {{{properties}}}"));
        let manifest = manifest.replace("name: j", "name: cloud-provider");
        findings(&folder.inputs(&manifest).no_templates())
    }

    fn of_type(kind: &str) -> Vec<String> {
        supplied("", &format!("cloud-provider: {{type: {kind}}}"))
    }

    #[test]
    fn the_built_in_schema_applies_to_what_the_supplied_job_declares() {
        assert_eq!(of_type("gcp"), ["property-invalid:4"]);
        assert_eq!(of_type("gce"), NONE);
        assert_eq!(of_type("((kind))"), NONE);
    }

    #[test]
    fn the_free_map_is_checked_and_only_an_export_takes_a_list() {
        let kubo = "cloud-config: {}";
        let export = "cloud-config: {}, cloud-provider.consumers: {}";
        for (declared, entry, expected) in [
            (kubo, "multizon: true", &["unknown-ini-key:4"][..]),
            (kubo, "project-id: [a, b]", &["property-invalid:4"]),
            (export, "project-id: [a, b]", &["misleading-property:4"]),
            (export, "node-tags: [a, b]", &NONE),
        ] {
            let map = format!("cloud-config: {{Global: {{{entry}}}}}");
            let properties = format!("cloud-provider: {{type: gce}}, {map}");
            assert_eq!(supplied(declared, &properties), expected, "{entry}");
        }
    }

    #[test]
    fn only_kubo_needs_a_tenant_id_beside_the_name() {
        let kubo = "cloud-provider.openstack.tenant-id: {}, \
                    cloud-provider.openstack.tenant-name: {}";
        let export = format!("{kubo}, cloud-provider.consumers: {{}}");
        let by_name = "cloud-provider: {type: openstack, openstack: {tenant-name: t}}";
        assert_eq!(supplied(kubo, by_name), ["property-missing:4"]);
        assert_eq!(supplied(&export, by_name), NONE);
        let with_empty_id = by_name.replace("name: t", "name: t, tenant-id: ''");
        assert_eq!(supplied(kubo, &with_empty_id), NONE);
    }
}
