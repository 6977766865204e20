//! A manifest that has only what rendering needs.

use crate::diagnostic::{Diagnostic, Rule, Topic};
use crate::rules::Subject;
use crate::rules::walk::InputRule;

#[derive(Default)]
pub struct Sketch;

impl InputRule for Sketch {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        let deployment = &subject.plan_input.deployment;
        if deployment.is_sketch && deployment.values.is_none() && deployment.lone_config.is_none() {
            let message = "with neither `stemcells` nor `update`, this manifest renders but \
                           cannot be deployed";
            let finding = Diagnostic::new(Rule::Sketch, &deployment.root.span, message);
            findings.push(finding.about(Topic::Path("/".to_owned())));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::inputs::Inputs;
    use crate::test_support::messages;

    fn notes(manifest: &str) -> usize {
        messages("sketch", &Inputs::from_text("m.yml", manifest)).len()
    }

    #[test]
    fn either_key_makes_a_manifest_one_to_deploy() {
        assert_eq!(notes("name: shop"), 1);
        assert_eq!(notes("stemcells: []"), 0);
        assert_eq!(notes("update: {}"), 0);
    }
}
