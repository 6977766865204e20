//! Typed settings of the `cloud-provider` job that never reach a reader, since `cloud-config`
//! replaces them.

use super::overrides;
use crate::bosh::plan::properties::{given_value, is_within, key_of};
use crate::diagnostic::{Diagnostic, Rule, wording};
use crate::readers::consumers::{Consumers, FREE_MAP, JOB, file_name};
use crate::rules::walk::{InputRule, JobVisit};
use crate::yaml::Node;

/// These go to files of their own, whatever fills the ini.
const WRITTEN_ELSEWHERE: [&str; 4] = [
    "access_key_id",
    "secret_access_key",
    "service_key",
    "ca-file",
];

#[derive(Default)]
pub struct Discarded;

impl InputRule for Discarded {
    fn visit_job(&mut self, job: &JobVisit<'_>, findings: &mut Vec<Diagnostic>) {
        // Kubo's own job has no overrides to point to.
        if job.spec.properties.contains_key(overrides::PROPERTY) && job.has_instances() {
            findings.extend(finding(job));
        }
    }
}

fn finding(job: &JobVisit<'_>) -> Option<Diagnostic> {
    let given = &job.planned.given;
    let consumers = Consumers::of(&job.planned.properties)?;
    let file = consumers.files()[0];
    let map = given_value(given, FREE_MAP).filter(|map| map.as_map().is_some())?;
    if !consumers.takes_map(file) {
        return None;
    }
    let block = format!("{JOB}.{}", consumers.cloud);
    let mut discarded = Vec::new();
    for name in job.spec.properties.keys() {
        let short = name.rsplit('.').next().unwrap_or(name);
        if is_within(name, &block)
            && !WRITTEN_ELSEWHERE.contains(&short)
            && key_of(given, name).is_some()
            && given_value(given, name).is_some_and(|value| !is_repeated(short, &value, &map))
        {
            discarded.push(short);
        }
    }
    if discarded.is_empty() {
        return None;
    }
    let message = format!(
        "`{FREE_MAP}` replaces the settings under `{block}`, so the reader does not get {}",
        wording::names(discarded)
    );
    let help = format!(
        "to add keys to those settings, move the map to `{}`, under `{}`",
        overrides::PROPERTY,
        file_name(consumers.typed_file())
    );
    let finding = key_of(given, FREE_MAP)?.finding(Rule::MisleadingProperty, message);
    Some(finding.with_help(help).with_property(FREE_MAP))
}

/// Whether nothing is lost: the value is empty, or the map has it too. Many keys are `true`, so a
/// boolean counts only under its own name.
fn is_repeated(name: &str, value: &Node, map: &Node) -> bool {
    let mut is_found = value.as_str() == Some("");
    map.walk(&mut |node| {
        is_found |= match value.as_bool() {
            Some(_) => node.get(name).is_some(),
            None => node.text() == value.text(),
        };
    });
    is_found
}

#[cfg(test)]
mod tests {
    use crate::inputs::Inputs;
    use crate::rules::testing::with_job;
    use crate::test_support::messages;

    fn warnings(provider: &str, map: &str) -> Vec<String> {
        let keys = format!("properties: {{cloud-provider: {{{provider}}}, cloud-config: {map}}}");
        let manifest = with_job(&keys).replace("name: j", "name: cloud-provider");
        messages("misleading-property", &Inputs::from_text("m.yml", manifest))
    }

    #[test]
    fn the_warning_names_only_what_is_lost() {
        let gce = "type: gce, gce: {project-id: p, network-name: ((net)), multizone: true,
            service_key: '{}', subnetwork-name: ''}";
        assert_eq!(
            warnings(gce, "{Global: {project-id: p, regional: true}}"),
            [
                "`cloud-config` replaces the settings under `cloud-provider.gce`, so the reader \
              does not get `network-name`, `multizone`"
            ]
        );
        let whole = "{Global: {project-id: p, network-name: ((net)), multizone: true}}";
        assert_eq!(warnings(gce, whole), [""; 0]);
    }

    #[test]
    fn a_consumer_with_a_file_of_its_own_still_gets_the_typed_settings() {
        let map = r#"{VirtualCenter "b": {user: u@d, password: q}}"#;
        let typed =
            "type: vsphere, consumers: [csi], vsphere: {user: a@b, password: p, datacenter: d";
        assert_eq!(warnings(&format!("{typed}, server: a}}"), map), [""; 0]);
        assert_eq!(warnings(&format!("{typed}}}"), map).len(), 1);
    }
}
