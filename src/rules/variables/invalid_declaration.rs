//! Entries of `variables` that the Director cannot generate.

use crate::bosh::manifest::Name;
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::Subject;
use crate::rules::walk::Check;
use crate::yaml::Node;

const TYPES: [&str; 7] = [
    "password",
    "certificate",
    "rsa",
    "ssh",
    "user",
    "value",
    "json",
];

#[derive(Default)]
pub struct InvalidDeclaration;

impl Check for InvalidDeclaration {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        for entry in subject.world.deployment.root.items_of("variables") {
            if let Some(finding) = fault(subject, entry) {
                findings.push(finding);
            }
        }
    }
}

fn fault(subject: &Subject<'_>, entry: &Node) -> Option<Diagnostic> {
    let name = Name::at(entry, "name")?;
    let kind = Name::at(entry, "type")?;
    if !kind.is_known() {
        return None;
    }
    if !TYPES.contains(&kind.as_str()) && subject.variables.get(name.as_str()).is_none() {
        let message = format!("variable `{name}` has the unknown type `{kind}`");
        return Some(
            kind.finding(Rule::InvalidValue, message)
                .with_help(format!("the types are {}", TYPES.join(", ")))
                .suggesting(kind.as_str(), TYPES),
        );
    }
    let (key, links) = entry.entry("consumes")?;
    if kind.as_str() != "certificate" && links.entries().next().is_some() {
        let message = format!("`{name}` cannot consume a link, since it is no certificate");
        return Some(key.finding(Rule::RefusedKey, message));
    }
    None
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::{NONE, in_manifest, with_vars, without_groups};

    fn declared(keys: &str) -> String {
        without_groups(&format!("variables: [{{name: a, {keys}}}]"))
    }

    #[test]
    fn a_variable_without_a_value_needs_a_known_type() {
        assert_eq!(in_manifest(&declared("type: pin")), ["invalid-value:1"]);
        assert_eq!(with_vars("a: 1", &declared("type: pin")), NONE);
        assert_eq!(in_manifest(&declared("type: password")), NONE);
        assert_eq!(in_manifest(&declared("type: ((kind))")), NONE);
    }

    #[test]
    fn a_password_consumes_no_link() {
        let manifest = declared("type: password, consumes: {common_name: {from: db}}");
        assert!(in_manifest(&manifest).contains(&"refused-key:1".to_owned()));
    }
}
