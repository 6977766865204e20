//! Variables with no value and no declaration, whose name is a near miss of a declared one.

use std::collections::HashSet;

use crate::diagnostic::{Diagnostic, Rule, Topic, wording};
use crate::rules::Subject;
use crate::rules::variables::declarations;
use crate::rules::walk::InputRule;

/// Shorter names and words are often one letter apart by design.
const SHORTEST_NAME: usize = 6;
const SHORTEST_WORD: usize = 3;

#[derive(Default)]
pub struct Misspelt;

impl InputRule for Misspelt {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        let declarations = declarations(subject);
        // CredHub ignores letter case in names.
        let declared: HashSet<String> = declarations
            .iter()
            .map(|one| one.name.to_lowercase())
            .collect();
        let missing = subject.documents.iter().flat_map(|filled| &filled.missing);
        let undeclared = missing.filter(|(name, _)| !declared.contains(&name.to_lowercase()));
        for (name, span) in undeclared.take(wording::MAX_SUGGESTIONS) {
            if let Some(meant) = declarations
                .iter()
                .find(|one| is_near_miss(name, &one.name))
            {
                let message = format!(
                    "variable `{name}` has no value and is not declared, but `{}` is",
                    meant.name
                );
                findings.push(
                    Diagnostic::new(Rule::MisspeltVariable, span, message)
                        .with_related(&meant.span, "declared here")
                        .with_help(format!("did you mean `{}`?", meant.name))
                        .about(Topic::Variable(name.clone())),
                );
            }
        }
    }
}

/// Whether the names are one typo apart. `db_key_2` and `db_key_b` are not typos of `db_key_1`.
fn is_near_miss(name: &str, declared: &str) -> bool {
    if name.len() < SHORTEST_NAME || name.starts_with('/') != declared.starts_with('/') {
        return false;
    }
    let [ours, theirs] = [name, declared].map(|text| text.replace('-', "_"));
    if ours.len().abs_diff(theirs.len()) > 1 || strsim::osa_distance(&ours, &theirs) > 1 {
        return false;
    }
    for (our, their) in ours.split('_').zip(theirs.split('_')) {
        if our != their {
            let is_numbered =
                our.trim_matches(char::is_numeric) == their.trim_matches(char::is_numeric);
            return !is_numbered && our.len().max(their.len()) >= SHORTEST_WORD;
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::is_near_miss;
    use crate::rules::testing::{NONE, with_vars, without_groups};

    #[test]
    fn a_typo_differs_from_a_related_name() {
        for typo in ["web-tls", "web_tlss", "webtls"] {
            assert!(is_near_miss(typo, "web_tls"), "{typo}");
        }
        for (sibling, declared) in [
            ("db_key_2", "db_key_1"),
            ("secret2", "secret"),
            ("cc_secret", "cf_secret"),
            ("api_tls", "web_tls"),
        ] {
            assert!(!is_near_miss(sibling, declared), "{sibling}");
        }
    }

    #[test]
    fn a_variable_that_has_a_value_is_no_typo() {
        let manifest =
            without_groups("variables: [{name: password, type: password}]\ntags: {a: ((pasword))}");
        assert_eq!(with_vars("pasword: x", &manifest), NONE);
    }
}
