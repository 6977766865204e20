//! Keys that the Director refuses, such as those of a version 1 manifest.

use crate::bosh::manifest::shape::Need;
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::walk::{Check, SettingVisit};

#[derive(Default)]
pub struct RefusedKey;

impl Check for RefusedKey {
    fn visit_setting(&mut self, setting: &SettingVisit<'_>, findings: &mut Vec<Diagnostic>) {
        for (key, _) in setting.node.entries() {
            if let Some(field) = setting.field(key)
                && let Need::Refused(instead) = field.need
            {
                let message = format!("the Director refuses `{}` in {}", field.name, setting.what);
                findings.push(
                    key.finding(Rule::RefusedKey, message)
                        .with_help(instead)
                        .about(setting.topic(key)),
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::{NONE, in_manifest, without_groups};

    #[test]
    fn a_manifest_cannot_hold_what_belongs_in_a_cloud_config() {
        let manifest = without_groups("resource_pools: []");
        assert_eq!(in_manifest(&manifest), ["refused-key:1"]);
        assert_eq!(in_manifest(&without_groups("releases: []")), NONE);
    }
}
