//! Addons without `jobs`, which the Director takes and which do nothing.

use crate::diagnostic::{Diagnostic, Rule, Severity};
use crate::rules::Subject;
use crate::rules::walk::InputRule;

#[derive(Default)]
pub struct IdleAddon;

impl InputRule for IdleAddon {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        for addon in &subject.plan_input.deployment.addons {
            if addon.node.get("jobs").is_none() {
                let message = format!("addon `{}` has no `jobs`, so it adds nothing", addon.name);
                let finding = addon
                    .name
                    .finding(Rule::MissingKey, message)
                    .with_severity(Severity::Warning);
                findings.push(finding.with_help(
                    "list each job under `jobs`, with its `name`, `release` and `properties`",
                ));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::{NONE, in_manifest, without_groups};

    #[test]
    fn an_addon_needs_jobs_to_do_anything() {
        let found = |addon: &str| in_manifest(&without_groups(&format!("addons: [{addon}]")));
        assert_eq!(found("{name: a}"), ["missing-key:1"]);
        assert_eq!(found("{name: a, jobs: []}"), NONE);
    }
}
