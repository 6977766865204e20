//! Names of instance groups from which the Director cannot make a DNS label.

use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::walk::{Check, GroupVisit};

#[derive(Default)]
pub struct InvalidDnsName;

impl Check for InvalidDnsName {
    fn visit_group(&mut self, visit: &GroupVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let name = &visit.group.name;
        let label = name.dns_label();
        if name.is_known() && (label.is_empty() || label.trim_matches('-') != label) {
            let message = format!("instance group `{name}` has no valid name in DNS");
            findings.push(
                name.finding(Rule::InvalidValue, message)
                    .with_help("start and end it with a letter or a digit"),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::{NONE, in_manifest};

    fn named(name: &str) -> Vec<String> {
        in_manifest(&format!("instance_groups: [{{name: {name}, jobs: []}}]"))
    }

    #[test]
    fn a_name_starts_and_ends_with_a_letter_or_a_digit() {
        assert_eq!(named("web_"), ["invalid-value:1"]);
        assert_eq!(named("web_1"), NONE);
        assert_eq!(named("((env))_"), NONE);
    }
}
