//! Properties of a supplied ERB job, such as kubo's `cloud-provider`, that break the schema of the
//! built-in job of its name.

use crate::bosh::plan::properties;
use crate::bosh::release::{BUILT_IN, Engine, Job};
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::properties::schema;
use crate::rules::walk::{Check, JobVisit};
use crate::yaml::Node;

#[derive(Default)]
pub struct BuiltInMismatch;

impl Check for BuiltInMismatch {
    fn visit_job(&mut self, job: &JobVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let Some(twin) = Twin::of(job) else { return };
        for finding in schema::violations(job.planned, twin.spec, &twin.properties) {
            if concerns(&finding, job.spec) {
                findings.push(finding);
            }
        }
    }
}

/// Whether the supplied job has the property that is at fault.
fn concerns(finding: &Diagnostic, supplied: &Job) -> bool {
    let name = finding.property().unwrap_or_default();
    if finding.kind() == Rule::PropertyMissing {
        return supplied.properties.contains_key(name);
    }
    let mut declared = supplied.properties.keys();
    declared.any(|parent| properties::is_within(name, parent))
}

/// The built-in job that has the name of a supplied ERB job, and some of its properties.
pub struct Twin {
    pub spec: &'static Job,
    /// What the manifest gives the supplied job, bound to the built-in one.
    pub properties: Node,
}

impl Twin {
    /// None for a group without instances, where nothing is rendered.
    pub fn of(job: &JobVisit<'_>) -> Option<Self> {
        if job.spec.engine != Engine::Erb || !job.has_instances() {
            return None;
        }
        let Some(Ok(spec)) = BUILT_IN.job(&job.spec.name) else {
            return None;
        };
        let mut names = spec.properties.keys();
        if !names.any(|name| job.spec.properties.contains_key(name)) {
            return None;
        }
        Some(Self {
            spec,
            properties: properties::bind(spec, &job.planned.given, None, &mut Vec::new()),
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::{NONE, with_job};
    use crate::test_support::{Folder, findings};

    /// A supplied `cloud-provider` that declares only the type.
    fn of_type(kind: &str) -> Vec<String> {
        let folder = Folder::new();
        folder.job(
            "cloud-provider",
            "properties: {cloud-provider.type: {}}",
            &[],
        );
        let manifest = with_job(&format!("properties: {{cloud-provider: {{type: {kind}}}}}"));
        let manifest = manifest.replace("name: j", "name: cloud-provider");
        findings(&folder.inputs(&manifest).no_templates())
    }

    #[test]
    fn the_built_in_schema_applies_to_what_the_supplied_job_declares() {
        assert_eq!(of_type("gcp"), ["property-invalid:4"]);
        assert_eq!(of_type("gce"), NONE);
        assert_eq!(of_type("((kind))"), NONE);
    }
}
