//! A manifest without `instance_groups`, which the Director takes for an empty deployment.

use super::missing_key::NamedMap;
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::Subject;
use crate::rules::walk::InputRule;

#[derive(Default)]
pub struct NoInstanceGroups;

impl InputRule for NoInstanceGroups {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        let root = &subject.plan_input.deployment.root;
        if root.get("instance_groups").is_some() || root.get("jobs").is_some() {
            return;
        }
        findings.push(
            NamedMap::manifest(root)
                .missing_key("instance_groups", &[])
                .with_rule(Rule::NoInstanceGroups)
                .with_suffix(", so deploying it would delete every VM"),
        );
    }
}
