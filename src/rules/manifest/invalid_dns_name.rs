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

#[cfg(test)]
mod tests {
    use crate::rules::testing::{NONE, in_cloud, in_manifest, without_groups};

    fn named(name: &str) -> Vec<String> {
        in_manifest(&format!("instance_groups: [{{name: {name}, jobs: []}}]"))
    }

    #[test]
    fn a_name_starts_and_ends_with_a_letter_or_a_digit() {
        assert_eq!(named("web_1"), NONE);
        assert_eq!(named("((env))_"), NONE);
    }

    #[test]
    fn deployment_and_network_names_are_checked_too() {
        assert_eq!(in_manifest(&without_groups("name: my_demo.1")), NONE);
        assert_eq!(in_manifest(&without_groups("name: ((env))-")), NONE);
        assert_eq!(
            in_cloud("networks: [{name: a_b, type: vip}, {name: A-b, type: vip}]"),
            ["duplicate-name:1"]
        );
    }
}
