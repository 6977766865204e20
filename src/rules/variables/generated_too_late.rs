//! Declared variables in `tags` or in another's `options`. The Director fills those in before it
//! generates any variable, so the first deploy fails.

use super::{declarations, entries};
use crate::bosh::interpolate::references;
use crate::diagnostic::{Diagnostic, Rule, Severity, Topic};
use crate::rules::Subject;
use crate::rules::walk::InputRule;

#[derive(Default)]
pub struct GeneratedTooLate;

impl InputRule for GeneratedTooLate {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        let declared = declarations(subject);
        let options = entries(subject).filter_map(|entry| entry.entry("options"));
        let tags = subject
            .plan_input
            .deployment
            .files()
            .filter_map(|file| file.entry("tags"));
        for (key, node) in options.chain(tags) {
            for unknown in node.unknowns() {
                let text = unknown.key_text();
                for name in references(&text).map(|reference| reference.variable()) {
                    if declared.iter().any(|one| one.name == name) {
                        let message = format!(
                            "`{}` is filled in before variable `{name}` is generated, so a first deploy fails",
                            key.key_text()
                        );
                        let finding = unknown
                            .finding(Rule::VariableInvalid, message)
                            .with_severity(Severity::Warning);
                        findings.push(
                            finding
                                .with_help("give it a value, or generate it in an earlier deploy")
                                .about(Topic::Variable(name.to_owned())),
                        );
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::{in_manifest, without_groups};

    #[test]
    fn tags_cannot_use_a_variable_of_this_deploy() {
        let keys = "variables: [{name: v, type: password}]\ntags: {owner: ((v))}";
        assert_eq!(in_manifest(&without_groups(keys)), ["variable-invalid:2"]);
    }
}
