//! An addon of the manifest that filters by `deployments`.

use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::Subject;
use crate::rules::walk::InputRule;

#[derive(Default)]
pub struct DeploymentFilter;

impl InputRule for DeploymentFilter {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        for addon in subject.plan_input.deployment.root.items_of("addons") {
            for side in ["include", "exclude"] {
                if let Some(filter) = addon.get(side)
                    && let Some((key, list)) = filter.entry("deployments")
                    && !list.items().is_empty()
                {
                    let message = "only an addon of a runtime config may filter by `deployments`";
                    findings.push(
                        key.finding(Rule::RefusedKey, message)
                            .with_help("remove the rule"),
                    );
                }
            }
        }
    }
}
