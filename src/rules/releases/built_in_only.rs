//! A manifest that names a kubo release, and relies on what only the built-in jobs have.

use crate::bosh::manifest::Name;
use crate::bosh::plan::properties;
use crate::diagnostic::{Diagnostic, Rule, wording};
use crate::rules::walk::{InputRule, JobVisit};
use crate::yaml::Node;

const HELP: &str = "deploy the release that `jobsmith release export` writes; or, if kubo's own \
    job is meant, check against it with --release";

type Version = [u64; 3];

/// From this version on, kubo has the free map `cloud-config` in place of most properties.
const FREE_MAP_SINCE: Version = [0, 23, 3];
const NEVER: Version = [u64::MAX; 3];

/// Each property that kubo 0.13.0 lacks, with the version that added it. An entry also covers the
/// names below it, and the first match counts.
const ADDED_IN: &[(&str, Version)] = &[
    ("cloud-config", FREE_MAP_SINCE),
    ("cloud-provider.consumers", NEVER),
    ("cloud-provider.overrides", NEVER),
    ("cloud-provider.aws.cluster-id", NEVER),
    ("cloud-provider.aws", [0, 15, 0]),
    ("cloud-provider.azure.use-managed-identity", NEVER),
    ("cloud-provider.azure.user-assigned-identity-id", NEVER),
    ("cloud-provider.azure.vm-type", NEVER),
    ("cloud-provider.azure", [0, 23, 0]),
    ("cloud-provider.gce.multizone", NEVER),
    ("cloud-provider.gce.network-project-id", NEVER),
    ("cloud-provider.gce.regional", NEVER),
    ("cloud-provider.gce.subnetwork-name", [0, 22, 0]),
    ("cloud-provider.openstack.application-credential-id", NEVER),
    (
        "cloud-provider.openstack.application-credential-name",
        NEVER,
    ),
    (
        "cloud-provider.openstack.application-credential-secret",
        NEVER,
    ),
    ("cloud-provider.openstack.ignore-volume-az", [0, 14, 0]),
    ("cloud-provider.vsphere.ca-file", NEVER),
    ("cloud-provider.vsphere.cluster-id", NEVER),
    ("cloud-provider.vsphere.secret-name", NEVER),
    ("cloud-provider.vsphere.secret-namespace", NEVER),
    ("cloud-provider.vsphere.thumbprint", NEVER),
    ("cloud-provider.vsphere.resourcepool-path", [0, 17, 0]),
];

const READ_BESIDE_FREE_MAP: [&str; 6] = [
    "cloud-config",
    "cloud-provider.type",
    "cloud-provider.aws.access_key_id",
    "cloud-provider.aws.secret_access_key",
    "cloud-provider.gce.service_key",
    "cloud-provider.openstack.ca-file",
];

#[derive(Default)]
pub struct BuiltInOnly;

impl InputRule for BuiltInOnly {
    fn visit_job(&mut self, job: &JobVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let Some(release) = &job.planned.entry.release else {
            return;
        };
        // A job whose release is not supplied has a spec only if a built-in job replaces it.
        if !release.as_str().starts_with("kubo")
            || job.subject.plan_input.release(release).is_some()
        {
            return;
        }
        if job.spec.name == "cloud-provider" {
            findings.extend(ignored_properties(job, release));
        } else {
            let message = format!(
                "release `{release}` has no job `{}`; only jobsmith has it",
                job.spec.name
            );
            let finding = job.planned.entry.name.finding(Rule::BuiltInOnly, message);
            findings.push(finding.with_help(HELP));
        }
    }
}

fn ignored_properties(job: &JobVisit<'_>, release: &Name) -> Option<Diagnostic> {
    let given = &job.planned.given;
    let version = job.planned.release.get("version").and_then(version_of);
    let mut ignored = Vec::new();
    for name in job.spec.properties.keys() {
        if let Some(key) = properties::key_of(given, name)
            && properties::given_value(given, name).is_some()
            && kubo_lacks(name, version)
        {
            ignored.push((name, key));
        }
    }
    let (_, first) = ignored.first()?;
    let which = match job.subject.plan_input.deployment.release_version(release) {
        Some(listed) if version.is_some() => format!("`{release}` {listed}"),
        _ => format!("`{release}`"),
    };
    let names = wording::names(ignored.iter().map(|(name, _)| name));
    let message = format!("release {which} ignores what only jobsmith's job reads: {names}");
    Some(first.finding(Rule::BuiltInOnly, message).with_help(HELP))
}

/// `[0, 13, 0]`, for `v0.13` and for `0.13.0+dev.1`. None for `latest`.
fn version_of(written: &Node) -> Option<Version> {
    let text = written.spelling()?;
    let numbers = text.trim_start_matches('v').split(['+', '-']).next()?;
    let mut version = [0; 3];
    for (part, number) in version.iter_mut().zip(numbers.split('.')) {
        *part = number.parse().ok()?;
    }
    Some(version)
}

/// If the version is unknown, true only for a property that no version of kubo has.
fn kubo_lacks(name: &str, version: Option<Version>) -> bool {
    let entry = ADDED_IN
        .iter()
        .find(|(parent, _)| properties::is_within(name, parent));
    let since = entry.map_or([0; 3], |(_, since)| *since);
    match version {
        None => since == NEVER,
        Some(version) if version >= FREE_MAP_SINCE => !READ_BESIDE_FREE_MAP.contains(&name),
        Some(version) => version < since,
    }
}

#[cfg(test)]
mod tests {
    use crate::inputs::Inputs;
    use crate::test_support::{Folder, messages};

    fn manifest(release: &str, version: &str, job: &str) -> String {
        format!(
            "releases: [{{name: {release}, version: {version}}}]\n\
             instance_groups: [{{name: g, jobs: [{{release: {release}, name: {job}}}]}}]"
        )
    }

    fn notes(inputs: &Inputs) -> Vec<String> {
        messages("built-in-only", inputs)
    }

    /// Which of `multizone`, `subnetwork-name`, `project-id` and `service_key` the note names.
    fn named(release: &str, version: &str) -> Vec<&'static str> {
        let job = "cloud-provider, properties: {cloud-provider: {type: gce, gce: {project-id: p, \
            network-name: n, subnetwork-name: s, multizone: true, service_key: '{}'}}}";
        let notes = notes(&Inputs::from_text("m.yml", manifest(release, version, job)));
        let mut names = vec!["multizone", "subnetwork-name", "project-id", "service_key"];
        names.retain(|name| notes.concat().contains(name));
        names
    }

    #[test]
    fn the_note_depends_on_the_kubo_version() {
        assert_eq!(named("kubo", "0.13.0"), ["multizone", "subnetwork-name"]);
        assert_eq!(named("kubo", "0.22.0+dev.1"), ["multizone"]);
        assert_eq!(named("kubo", "latest"), ["multizone"]);
        assert_eq!(named("kubo", "((version))"), ["multizone"]);
        assert_eq!(
            named("kubo", "0.44.0"),
            ["multizone", "subnetwork-name", "project-id"]
        );
        assert_eq!(named("cloud-provider", "0.13.0"), [""; 0]);
    }

    #[test]
    fn kubo_has_no_provider_id_unless_its_release_is_supplied() {
        let manifest = manifest("kubo", "0.13.0", "provider-id");
        let inputs = Inputs::from_text("m.yml", manifest).no_templates();
        assert_eq!(notes(&inputs).len(), 1);

        let folder = Folder::new();
        folder.job("provider-id", "", &[]);
        let supplied = inputs.release(Some("kubo"), folder.path("r"));
        assert_eq!(notes(&supplied), [""; 0]);
    }

    #[test]
    fn a_name_and_a_version_from_variables_stay_hidden() {
        let job =
            "cloud-provider, properties: {cloud-provider: {type: gce, gce: {multizone: true}}}";
        let inputs = Inputs::from_text("m.yml", manifest("((n))", "((v))", job))
            .var("n", "kubo-SECRET")
            .var("v", "0.17.9");
        let notes = notes(&inputs);
        assert!(
            notes[0].starts_with("release `((n))` ((v)) ignores"),
            "{notes:?}"
        );
    }
}
