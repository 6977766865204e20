//! Certificates whose `ca` names a declared variable that cannot sign them.

use std::collections::HashMap;

use crate::bosh::credentials::credhub_options::{is_on, option, text_option};
use crate::bosh::manifest::Name;
use crate::diagnostic::{Diagnostic, Rule, Topic};
use crate::rules::Subject;
use crate::rules::variables::entries;
use crate::rules::walk::InputRule;
use crate::yaml::Node;

#[derive(Default)]
pub struct InvalidSigner;

impl InputRule for InvalidSigner {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        let mut by_name = HashMap::new();
        for (position, entry) in entries(subject).enumerate() {
            let name = entry.get("name").and_then(Node::as_str);
            by_name.entry(name).or_insert((position, entry));
        }
        for (position, entry) in entries(subject).enumerate() {
            if let Some(name) = Name::at(entry, "name")
                && let Some(ca) = text_option(entry, "ca").and_then(Name::of)
                && let Some(&(signer_position, signer)) = by_name.get(&Some(ca.as_str()))
                && ca.is_known()
                && subject.variables.get(name.as_str()).is_none()
                && subject.variables.get(ca.as_str()).is_none()
                && let Some(fault) = fault(subject, signer, signer_position == position)
            {
                let message = format!("`{name}` is signed by `{ca}`, which {fault}");
                findings.push(
                    ca.finding(Rule::VariableInvalid, message)
                        .with_related(&signer.span, "declared here")
                        .with_help("name another certificate, with `is_ca: true`")
                        .about(Topic::Variable(name.to_string())),
                );
            }
        }
    }
}

fn fault(subject: &Subject<'_>, signer: &Node, signs_itself: bool) -> Option<&'static str> {
    if signs_itself {
        return Some("does not exist before it is made");
    }
    if !signer
        .get("type")?
        .as_str()?
        .eq_ignore_ascii_case("certificate")
    {
        return Some("is no certificate");
    }
    // A store signs with any certificate.
    let flag = option(signer, "is_ca");
    let is_unresolved = signer
        .get("options")
        .into_iter()
        .chain(flag)
        .any(Node::is_unknown);
    if subject.variables.has_store || is_unresolved || is_on(flag) {
        return None;
    }
    Some("is no CA")
}
