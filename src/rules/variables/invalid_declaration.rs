//! Entries of `variables` that cannot be generated: by the store if there is one, else by CredHub.

use crate::bosh::credentials::GenerationSpec;
use crate::bosh::credentials::credhub_options::{self, MAX_COMMON_NAME_LENGTH, Refusal};
use crate::bosh::interpolate::Declaration;
use crate::bosh::manifest::Name;
use crate::diagnostic::{Diagnostic, Rule, Topic};
use crate::rules::Subject;
use crate::rules::variables::entries;
use crate::rules::walk::InputRule;
use crate::yaml::Node;

const TYPES: [&str; 5] = ["password", "certificate", "rsa", "ssh", "user"];
const UPDATE_MODES: [&str; 3] = ["no-overwrite", "converge", "overwrite"];
const LONGEST_NAME: usize = 1024;

#[derive(Default)]
pub struct InvalidDeclaration;

impl InputRule for InvalidDeclaration {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        for entry in entries(subject) {
            let (Some(name), Some(kind)) = (Name::at(entry, "name"), Name::at(entry, "type"))
            else {
                continue;
            };
            if !name.is_known() || !kind.is_known() {
                continue;
            }
            let declared = DeclaredVariable { entry, name, kind };
            if !subject.variables.is_resolved_by_cli(declared.name.as_str()) {
                declared.check_for_credhub(subject, findings);
            } else if subject.variables.get(declared.name.as_str()).is_none() {
                findings.extend(declared.refusal_of_the_store());
            }
        }
    }
}

struct DeclaredVariable<'a> {
    entry: &'a Node,
    name: Name,
    kind: Name,
}

impl DeclaredVariable<'_> {
    fn refusal_of_the_store(&self) -> Option<Diagnostic> {
        let options = self.entry.get("options").cloned().unwrap_or_default();
        if !options.unknowns().is_empty() {
            return None;
        }
        // The message quotes the type, and a value from a variable may be secret.
        if self.kind.node.origin.is_some() {
            return None;
        }
        let declaration = Declaration {
            name: self.name.to_string(),
            kind: self.kind.to_string(),
            options,
            span: self.name.span().clone(),
        };
        GenerationSpec::of(&declaration).err()
    }

    fn check_for_credhub(&self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        findings.extend(self.invalid_name());
        findings.extend(self.invalid_mode());
        let kind = self.kind.as_str().to_lowercase();
        if !TYPES.contains(&kind.as_str()) {
            return findings.push(self.invalid_type());
        }
        findings.extend(self.misplaced_link());
        for refusal in credhub_options::refusals(self.entry, &kind) {
            findings.push(self.refused(refusal));
        }
        findings.extend(self.long_common_name(subject));
    }

    fn refused(&self, Refusal { at, why, help }: Refusal<'_>) -> Diagnostic {
        let message = format!("CredHub cannot generate `{}`: {why}", self.name);
        at.finding(Rule::VariableInvalid, message).with_help(help)
    }

    fn invalid_name(&self) -> Option<Diagnostic> {
        let text = self.name.as_str();
        let is_plain = text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "_-/".contains(c));
        if is_plain && !text.contains("//") && !text.ends_with('/') && text.len() <= LONGEST_NAME {
            return None;
        }
        let message = format!("`{}` cannot be the name of a variable", self.name);
        let help = format!(
            "use up to {LONGEST_NAME} letters, digits, `_` and `-`, with single slashes \
             between them"
        );
        Some(
            self.name
                .finding(Rule::VariableInvalid, message)
                .with_help(help),
        )
    }

    fn invalid_mode(&self) -> Option<Diagnostic> {
        let mode = Name::at(self.entry, "update_mode")?;
        if !mode.is_known() || UPDATE_MODES.contains(&mode.as_str()) {
            return None;
        }
        let message = format!(
            "`update_mode` must be one of {}, not `{mode}`",
            UPDATE_MODES.join(", ")
        );
        Some(
            mode.finding(Rule::InvalidValue, message)
                .suggesting(mode.as_str(), UPDATE_MODES),
        )
    }

    fn invalid_type(&self) -> Diagnostic {
        let Self { name, kind, .. } = self;
        let message = format!("variable `{name}` has the type `{kind}`, which cannot be generated");
        kind.finding(Rule::InvalidValue, message)
            .with_help(format!(
                "use one of {}, or give its value",
                TYPES.join(", ")
            ))
            .suggesting(kind.as_str(), TYPES)
    }

    fn misplaced_link(&self) -> Option<Diagnostic> {
        let (key, links) = self.entry.entry("consumes")?;
        if self.kind.as_str() == "certificate" || links.entries().next().is_none() {
            return None;
        }
        let message = format!(
            "`{}` cannot consume a link, since it is no certificate",
            self.name
        );
        Some(
            key.finding(Rule::RefusedKey, message)
                .with_help("remove `consumes`"),
        )
    }

    fn long_common_name(&self, subject: &Subject<'_>) -> Option<Diagnostic> {
        let mut links = subject.plan.variable_links.iter();
        let link = links
            .find(|link| link.variable == self.name && link.key.as_str() == Some("common_name"))?;
        if link.name_length? <= MAX_COMMON_NAME_LENGTH
            || credhub_options::option(self.entry, "common_name").is_some()
        {
            return None;
        }
        let refusal = Refusal {
            at: &link.key,
            why: format!(
                "the link's address is longer than a common name's {MAX_COMMON_NAME_LENGTH} characters"
            ),
            help: "consume it as `alternative_name`, and set `common_name` in `options`".to_owned(),
        };
        Some(
            self.refused(refusal)
                .about(Topic::Variable(self.name.to_string())),
        )
    }
}

#[cfg(test)]
mod tests {
    use crate::inputs::Inputs;
    use crate::rules::testing::{NONE, against_spec, in_manifest, with_vars, without_groups};
    use crate::test_support::{Folder, findings};

    fn declared(keys: &str) -> String {
        without_groups(&format!("variables: [{{name: a, {keys}}}]"))
    }

    #[test]
    fn a_variable_without_a_value_needs_a_known_type() {
        assert_eq!(with_vars("a: 1", &declared("type: pin")), NONE);
        assert_eq!(in_manifest(&declared("type: ((kind))")), NONE);
    }

    #[test]
    fn a_password_consumes_no_link() {
        let manifest = declared("type: password, consumes: {common_name: {from: db}}");
        assert!(in_manifest(&manifest).contains(&"refused-key:1".to_owned()));
    }

    #[test]
    fn the_director_refuses_some_names_and_credhub_some_modes() {
        let manifest = without_groups("variables: [{name: a/, type: rsa}]");
        assert_eq!(in_manifest(&manifest), ["variable-invalid:1"]);
        assert_eq!(
            in_manifest(&declared("type: RSA, update_mode: converge")),
            NONE
        );
        assert_eq!(
            in_manifest(&declared("type: rsa, update_mode: always")),
            ["invalid-value:1"]
        );
    }

    #[test]
    fn a_store_has_its_own_rules() {
        let folder = Folder::new();
        let stored = |keys| {
            findings(
                &Inputs::from_text("m.yml", declared(keys)).vars_store(folder.path("creds.yml")),
            )
        };
        let no_subject = "type: certificate, options: {is_ca: true}";
        assert_eq!(in_manifest(&declared(no_subject)), ["variable-invalid:1"]);
        assert_eq!(stored(no_subject), NONE);
        assert_eq!(stored("type: user"), ["variable-invalid:1"]);
    }

    #[test]
    fn a_link_address_may_be_too_long_for_a_common_name() {
        let in_group = |name: &str| {
            against_spec(
                "provides: [{name: l, type: address}]",
                &format!(
                    "variables: [{{name: a, type: certificate, options: {{is_ca: true}}, consumes: {{common_name: {{from: l}}}}}}]\n\
             instance_groups: [{{name: {name}, jobs: [{{name: j}}]}}]"
                ),
            )
        };
        // q-s0.GROUP.default.deployment.bosh
        assert_eq!(in_group(&"g".repeat(35)), NONE);
        assert_eq!(in_group(&"g".repeat(36)), ["variable-invalid:1"]);
    }
}
