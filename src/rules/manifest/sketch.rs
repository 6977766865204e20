//! A manifest that has only what rendering needs.

use crate::bosh::manifest::Deployment;
use crate::diagnostic::{Diagnostic, Rule, Topic};
use crate::rules::Subject;
use crate::rules::walk::InputRule;

#[derive(Default)]
pub struct Sketch;

impl InputRule for Sketch {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        check(&subject.world.deployment, findings);
    }
}

fn check(deployment: &Deployment, findings: &mut Vec<Diagnostic>) {
    if deployment.is_sketch {
        let message =
            "with neither `stemcells` nor `update`, this manifest renders but cannot be deployed";
        findings.push(
            Diagnostic::new(Rule::Sketch, &deployment.root.span, message)
                .about(Topic::Path("/".to_owned())),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_support::parse;

    fn notes(manifest: &str) -> usize {
        let mut findings = Vec::new();
        check(&Deployment::new(parse(manifest), Vec::new()), &mut findings);
        findings.len()
    }

    #[test]
    fn either_key_makes_a_manifest_one_to_deploy() {
        assert_eq!(notes("name: shop"), 1);
        assert_eq!(notes("stemcells: []"), 0);
        assert_eq!(notes("update: {}"), 0);
    }
}
