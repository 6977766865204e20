//! Supplied releases of another version than the manifest names.

use super::listed_names;
use crate::bosh::release::version_fits;
use crate::diagnostic::{Diagnostic, Rule, Topic};
use crate::rules::Subject;
use crate::rules::walk::InputRule;

#[derive(Default)]
pub struct VersionMismatch;

impl InputRule for VersionMismatch {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        let plan_input = subject.plan_input;
        for name in listed_names(&plan_input.deployment) {
            if let Some(release) = plan_input.release(&name)
                && let Some(actual) = &release.version
                && let Some(wanted) = plan_input.deployment.release_version(&name)
                && wanted.is_known()
                && !version_fits(wanted.as_str(), actual)
            {
                let message = format!(
                    "the manifest names version `{wanted}` of `{name}`, \
                     but {} is version `{actual}`",
                    release.path.display()
                );
                findings.push(
                    wanted
                        .finding(Rule::ReleaseMismatch, message)
                        .with_help("supply that version, or the files may differ from a deploy's")
                        .about(Topic::Release(name.to_string())),
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::inputs::Inputs;
    use crate::rules::testing::{NONE, tarball, without_groups};
    use crate::test_support::{Folder, findings};

    fn wanting(version: &str) -> Vec<String> {
        let folder = Folder::new();
        let manifest = without_groups(&format!("releases: [{{name: a, version: {version}}}]"));
        findings(&Inputs::from_text("m.yml", manifest).release(None, tarball(&folder, "a", "x")))
    }

    #[test]
    fn another_version_or_series_is_reported() {
        assert_eq!(wanting("2"), ["release-mismatch:1"]);
        assert_eq!(wanting("2.latest"), ["release-mismatch:1"]);
    }

    #[test]
    fn a_version_that_may_be_the_supplied_one_passes() {
        for version in ["1", "latest", "create", "((version))"] {
            assert_eq!(wanting(version), NONE, "{version}");
        }
    }
}
