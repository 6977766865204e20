//! Names that the Director refuses, or from which it cannot make a DNS label.

use crate::bosh::manifest::Name;
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::Subject;
use crate::rules::walk::{GroupVisit, InputRule, NetworkVisit};

#[derive(Default)]
pub struct InvalidDnsName;

impl InputRule for InvalidDnsName {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        if let Some(name) = Name::at(&subject.plan_input.deployment.root, "name") {
            findings
                .extend(invalid_character(&name).or_else(|| invalid_label("deployment", &name)));
        }
    }

    fn visit_network(&mut self, visit: &NetworkVisit<'_>, findings: &mut Vec<Diagnostic>) {
        findings.extend(invalid_label("network", &visit.network.name));
    }

    fn visit_group(&mut self, visit: &GroupVisit<'_>, findings: &mut Vec<Diagnostic>) {
        findings.extend(invalid_label("instance group", &visit.group.name));
    }
}

fn invalid_character(name: &Name) -> Option<Diagnostic> {
    let mut characters = name.as_str().chars();
    if !name.is_known() || characters.all(|c| c.is_ascii_alphanumeric() || "-_+.".contains(c)) {
        return None;
    }
    let message = format!("`{name}` cannot be the name of a deployment");
    Some(
        name.finding(Rule::InvalidValue, message)
            .with_help("use only letters, digits and `-_+.`"),
    )
}

fn invalid_label(noun: &str, name: &Name) -> Option<Diagnostic> {
    let label = name.dns_label();
    if !name.is_known() || (!label.is_empty() && label.trim_matches('-') == label) {
        return None;
    }
    let message = format!("{noun} `{name}` has no valid name in DNS");
    Some(
        name.finding(Rule::InvalidValue, message)
            .with_help("start and end it with a letter or a digit"),
    )
}
