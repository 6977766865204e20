//! Text such as `$((1+2))`. The bosh CLI leaves it alone, but the Director takes it for a variable
//! with a bad name.

use std::sync::LazyLock;

use regex::Regex;

use super::placeholders::{self, Placeholder};
use crate::diagnostic::{Diagnostic, Rule, Severity};
use crate::rules::Subject;
use crate::rules::walk::InputRule;
use crate::yaml::{self, Node};

static BRACKETS: LazyLock<Regex> = LazyLock::new(|| yaml::pattern(r"\(\((.*?)\)\)"));

#[derive(Default)]
pub struct MisreadBrackets;

impl InputRule for MisreadBrackets {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        let mut found = placeholders::all(subject);
        for file in subject
            .plan_input
            .cloud
            .iter()
            .flat_map(|cloud| &cloud.files)
        {
            outside_cloud_properties(file, &mut found);
        }
        for Placeholder { node, is_scanned } in found {
            if !holds_bad_name(node) {
                continue;
            }
            // The Director does not scan a value from its config server for variables, so brackets
            // that a variable brought in may be harmless.
            if is_scanned && node.origin.is_none() {
                findings.push(finding(node));
            } else {
                findings.push(finding(node).with_severity(Severity::Warning));
            }
        }
    }
}

/// Skips `cloud_properties`, which the Director interpolates only for the VMs that use them.
fn outside_cloud_properties<'a>(node: &'a Node, found: &mut Vec<Placeholder<'a>>) {
    if !node.is_collection() {
        return found.extend(placeholders::all_scanned(node));
    }
    for item in node.items() {
        outside_cloud_properties(item, found);
    }
    for (key, value) in node.entries() {
        if key.as_str() != Some("cloud_properties") {
            outside_cloud_properties(value, found);
        }
    }
}

fn finding(node: &Node) -> Diagnostic {
    let message = "the Director takes the double brackets in this value for a variable, \
                   and refuses its name";
    node.finding(Rule::VariableInvalid, message)
        .with_help("write `((name))`, `((/a/name))` or `((name.key))`, or avoid `((` in plain text")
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

fn is_name(written: &str) -> bool {
    let name = written.strip_prefix('!').unwrap_or(written);
    let (folders, last) = name.rsplit_once('/').unwrap_or(("", name));
    !name.contains("//")
        && !folders.contains('.')
        && !last.split('.').any(str::is_empty)
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_-./".contains(&byte))
}
