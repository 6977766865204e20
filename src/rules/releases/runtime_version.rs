//! Releases of a runtime config whose version is not exact, or is not the manifest's.

use crate::bosh::manifest::Name;
use crate::diagnostic::{Diagnostic, Rule, Topic};
use crate::rules::Subject;
use crate::rules::walk::Check;
use crate::yaml::Node;

#[derive(Default)]
pub struct RuntimeVersion;

impl Check for RuntimeVersion {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        let deployment = &subject.world.deployment;
        for config in &deployment.runtime_configs {
            for release in config.items_of("releases") {
                if let Some(name) = Name::at(release, "name")
                    && let Some(version) = Name::at(release, "version")
                    && version.is_known()
                    && let Some(finding) = fault(&deployment.root, &name, &version)
                {
                    findings.push(finding.about(Topic::Release(name.to_string())));
                }
            }
        }
    }
}

fn fault(manifest: &Node, name: &Name, version: &Name) -> Option<Diagnostic> {
    if is_latest(version) {
        let message = format!("a runtime config must give an exact version of release `{name}`");
        return Some(version.finding(Rule::InvalidValue, message));
    }
    let mut entries = manifest.items_of("releases").iter();
    let entry = entries.find(|entry| Name::at(entry, "name").as_ref() == Some(name))?;
    let ours = Name::at(entry, "version")?;
    if !ours.is_known() || ours == *version || is_latest(&ours) {
        return None;
    }
    let message =
        format!("release `{name}` is `{ours}` here, but `{version}` in the runtime config");
    Some(
        ours.finding(Rule::ConflictingKeys, message)
            .with_related(version.span(), "the runtime config's")
            .with_help("use one version in both"),
    )
}

fn is_latest(version: &Name) -> bool {
    version.as_str().ends_with("latest")
}

#[cfg(test)]
mod tests {
    use crate::inputs::Inputs;
    use crate::rules::testing::{NONE, without_groups};
    use crate::test_support::{Folder, findings};

    fn versions(in_manifest: &str, in_config: &str) -> Vec<String> {
        let folder = Folder::new();
        let manifest = without_groups(&format!("releases: [{{name: a, version: {in_manifest}}}]"));
        let config = format!("releases:\n- {{name: a, version: {in_config}}}");
        let path = folder.write("runtime.yml", &config);
        findings(&Inputs::from_text("m.yml", manifest).runtime_config(path))
    }

    #[test]
    fn the_version_is_exact_and_the_same_in_both() {
        assert_eq!(versions("1", "latest"), ["invalid-value:2"]);
        assert_eq!(versions("1", "2"), ["conflicting-keys:1"]);
        assert_eq!(versions("1", "1"), NONE);
    }

    #[test]
    fn a_version_that_is_open_may_be_the_same() {
        assert_eq!(versions("latest", "2"), NONE);
        assert_eq!(versions("((version))", "2"), NONE);
        assert_eq!(versions("1", "((version))"), NONE);
    }
}
