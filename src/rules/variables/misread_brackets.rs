//! Text such as `$((1+2))`. The bosh CLI leaves it alone, but the Director takes it for a variable
//! with a bad name.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::bosh::release::Engine;
use crate::diagnostic::{Diagnostic, Rule, Severity};
use crate::rules::Subject;
use crate::rules::walk::Check;
use crate::yaml::{self, Node};

static BRACKETS: LazyLock<Regex> = LazyLock::new(|| yaml::pattern(r"\(\((.*?)\)\)"));

#[derive(Default)]
pub struct MisreadBrackets;

impl Check for MisreadBrackets {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        let mut in_jinja_jobs = HashSet::new();
        for (_, planned) in subject.plan.jobs() {
            if planned.job().is_some_and(|job| job.engine == Engine::Jinja) {
                planned.given.walk(&mut |node| {
                    in_jinja_jobs.insert(node.span.key());
                });
            }
        }
        subject.world.deployment.root.walk(&mut |node| {
            if !holds_bad_name(node) {
                return;
            }
            // A value from a config server is not scanned again, and a Jinja job is not the
            // Director's to render.
            if node.origin.is_some() || in_jinja_jobs.contains(&node.span.key()) {
                findings.push(finding(node).with_severity(Severity::Warning));
            } else {
                findings.push(finding(node));
            }
        });
    }
}

fn finding(node: &Node) -> Diagnostic {
    let message = "the Director takes the double brackets in this value for a variable, \
                   and refuses its name";
    node.finding(Rule::VariableInvalid, message)
        .with_help("write a name without blanks, or avoid `((` in plain text")
}

fn holds_bad_name(node: &Node) -> bool {
    let Some(text) = node.text() else {
        return false;
    };
    text.contains("((")
        && BRACKETS
            .captures_iter(&text)
            .any(|found| !is_name(&found[1]))
}

fn is_name(name: &str) -> bool {
    !name.is_empty()
        && !name.contains("//")
        && !name.ends_with('/')
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_-./!".contains(&byte))
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::{NONE, in_manifest, without_groups};

    fn tagged(value: &str) -> Vec<String> {
        in_manifest(&without_groups(&format!("tags: {{a: '{value}'}}")))
    }

    #[test]
    fn double_brackets_must_hold_a_name() {
        assert_eq!(tagged("$((1+2))"), ["variable-invalid:1"]);
        assert_eq!(tagged("(1+(2))"), NONE);
        assert_eq!(tagged("((/shared/tls.ca))"), NONE);
    }
}
