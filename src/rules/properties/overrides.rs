//! `cloud-provider.overrides`: what it does to each file, and the names in it that change nothing.

use super::free_config;
use crate::bosh::plan::properties::given_value;
use crate::diagnostic::{Diagnostic, Rule, wording};
use crate::readers::Readers;
use crate::readers::consumers::{Consumers, JOB, file_name};
use crate::readers::data::Syntax;
use crate::render::formats::overrides;
use crate::rules::walk::{InputRule, JobVisit};
use crate::yaml::{Node, edit, key_name};

pub const PROPERTY: &str = "cloud-provider.overrides";

/// The overrides of one file.
#[derive(Default)]
pub struct FileOverrides {
    /// Such as `cloud-provider.overrides.azure.json`.
    pub name: String,
    /// Where to point at the file as a whole.
    pub place: Node,
    /// Null if the file has none.
    map: Node,
    /// An unresolved variable may hold overrides of this file.
    pub is_partial: bool,
}

impl FileOverrides {
    pub fn of(bound: &Node, destination: &str) -> Self {
        let all = given_value(bound, PROPERTY).unwrap_or_default();
        let name = file_name(destination);
        let mut own = Self {
            name: format!("{PROPERTY}.{name}"),
            is_partial: all.is_unknown() || all.entries().any(|(key, _)| key.is_unknown()),
            ..Self::default()
        };
        if let Some((key, map)) = all.entry(name) {
            own.is_partial |= map.is_unknown();
            if map.entries().next().is_some() {
                own.place = map.or_key(key).clone();
                own.map = map.clone();
            }
        }
        own
    }

    pub fn is_empty(&self) -> bool {
        self.map.is_null()
    }

    /// The file's tree with the overrides' own nodes in it, so that a fault has their place.
    pub fn apply(&self, tree: &Node, readers: &Readers) -> Node {
        if self.is_empty() {
            return tree.clone();
        }
        if readers.syntax == Syntax::Yaml {
            let ignores_case = readers.list[0].format(Syntax::Yaml).ignores_case;
            return overrides::merge(tree, &self.map, ignores_case);
        }
        free_config::as_written(&overrides::merge(tree, &self.map, true))
    }

    /// Whether the overrides have the key at this path, or a list that holds it.
    pub fn has(&self, keys: &[Node]) -> bool {
        let mut node = &self.map;
        for key in keys {
            match node.as_map() {
                Some(map) if map.contains_key(key) => node = &map[key],
                _ => return node.as_list().is_some(),
            }
        }
        !node.is_null()
    }
}

#[derive(Default)]
pub struct UnreadOverrides;

impl InputRule for UnreadOverrides {
    fn visit_job(&mut self, job: &JobVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let bound = &job.planned.properties;
        if job.spec.name != JOB || !job.has_instances() {
            return;
        }
        let (Some(all), Some(consumers)) = (given_value(bound, PROPERTY), Consumers::of(bound))
        else {
            return;
        };
        let read = Vec::from_iter(consumers.files().into_iter().map(file_name));
        for (key, map) in all.entries() {
            if !key.is_unknown() && !map.is_null() && !read.contains(&&*key.key_text()) {
                findings.push(unread(key, &read));
            }
        }
    }
}

fn unread(key: &Node, read: &[&str]) -> Diagnostic {
    let name = format!("{PROPERTY}.{}", key_name::path_step(key));
    let message = format!(
        "`{PROPERTY}` has {}, which is no file that this job's consumers read",
        key_name::phrase(key)
    );
    let help = format!(
        "with this `type` and these `consumers`, only {} can have overrides",
        wording::names(read)
    );
    let mut finding = key.finding(Rule::MisleadingProperty, message);
    // As in `config/azure.json`.
    let bare = file_name(&key.key_text()).to_owned();
    if read.contains(&bare.as_str()) {
        finding = finding.with_fix(edit::rename(key, &bare));
    }
    finding.with_help(help).with_property(name)
}

#[cfg(test)]
mod tests {
    use crate::inputs::Inputs;
    use crate::rules::testing::{NONE, in_manifest, with_job};
    use crate::test_support::messages;

    const OPENSTACK: &str = "type: openstack, openstack: {auth-url: 'https://k/v3',
        application-credential-id: i, application-credential-secret: ((secret))}";
    const VSPHERE: &str = "type: vsphere, consumers: [controller-manager],
        vsphere: {server: vc, datacenter: d}";

    /// The overrides are on line 6.
    fn manifest(provider: &str, overrides: &str) -> String {
        let keys = format!(
            "properties: {{cloud-provider: {{{provider},\n        overrides: {overrides}}}}}"
        );
        with_job(&keys).replace("name: j", "name: cloud-provider")
    }

    fn found(provider: &str, overrides: &str) -> Vec<String> {
        in_manifest(&manifest(provider, overrides))
    }

    #[test]
    fn a_key_is_checked_by_the_reader_and_reported_once_at_its_place() {
        let with = |entry: &str| format!("{{cloud-provider.ini: {{LoadBalancer: {{{entry}}}}}}}");
        assert_eq!(found(OPENSTACK, &with("monitor-delay: 5s")), NONE);
        assert_eq!(found(OPENSTACK, &with("monitor-delay: ((d))")), NONE);
        let typo = found(OPENSTACK, &with("monitor-dealy: 5s"));
        assert_eq!(typo, ["unknown-ini-key:6"]);
        let inputs = Inputs::from_text("m.yml", manifest(OPENSTACK, &with("monitor-delay: 5")));
        assert_eq!(
            messages("property-invalid", &inputs),
            [
                "`cloud-provider.overrides.cloud-provider.ini.LoadBalancer.monitor-delay` must be a \
              duration with a unit, such as 30s"
            ]
        );
    }

    #[test]
    fn keys_are_checked_together_with_the_typed_ones() {
        let monitor = "{cloud-provider.ini: {LoadBalancer: {create-monitor: true}}}";
        assert_eq!(found(OPENSTACK, monitor), ["property-invalid:6"]);
        let removed = "{cloud-provider.ini: {global: {Application-Credential-Secret: null}}}";
        assert_eq!(found(OPENSTACK, removed).len(), 1);
        assert_eq!(
            found(OPENSTACK, "{cloud-provider.ini: {Global: null}}").len(),
            1
        );
    }

    #[test]
    fn a_login_may_come_from_the_overrides_and_must_then_be_whole() {
        let secret = "{vsphere.yaml: {global: {secretName: s, secretNamespace: ns}}}";
        assert_eq!(found(VSPHERE, secret), NONE);
        let half = found(VSPHERE, "{vsphere.yaml: {global: {secretName: s}}}");
        assert!(half[0].starts_with("property-invalid"), "{half:?}");
        let other = found(VSPHERE, "{vsphere.yaml: {labels: {zone: z, region: r}}}");
        assert_eq!(other, ["property-missing:5"; 2]);
        let clouds = "{cloud-provider.ini: {Global: {use-clouds: true, cloud: c}}}";
        assert_eq!(found("type: openstack, consumers: [csi]", clouds), NONE);
    }

    #[test]
    fn nothing_is_reported_that_an_unresolved_variable_could_decide() {
        for overrides in [
            "((all))",
            "{vsphere.yaml: ((file))}",
            "{vsphere.yaml: {global: ((section))}}",
        ] {
            assert_eq!(found(VSPHERE, overrides), NONE, "{overrides}");
        }
    }

    #[test]
    fn overrides_of_a_file_that_nothing_reads_mislead() {
        for name in ["vsphere.yaml", "cloud.conf", "config/cloud-provider.ini"] {
            let overrides = format!("{{{name}: {{a: {{b: c}}}}}}");
            assert_eq!(found(OPENSTACK, &overrides), ["misleading-property:6"]);
        }
    }

    #[test]
    fn what_an_ini_file_cannot_hold_is_refused() {
        for overrides in [
            "[a]",
            "{cloud-provider.ini: a}",
            "{cloud-provider.ini: {Global: a}}",
            "{cloud-provider.ini: {Global: {region: {a: b}}}}",
            "{cloud-provider.ini: {'Global]': {}}}",
        ] {
            let found = found(OPENSTACK, overrides);
            assert_eq!(found[0], "property-invalid:6", "{overrides}");
        }
    }
}
