//! A certificate's value that does not fit its declaration or its own `ca`. A vars store never
//! renews one.

use std::net::IpAddr;

use x509_cert::ext::pkix::SubjectAltName;
use x509_cert::ext::pkix::name::GeneralName;

use super::{CredentialTree, entries};
use crate::bosh::credentials::pem_text;
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::Subject;
use crate::rules::certificates::wrong_ca::may_have_signed;
use crate::rules::walk::InputRule;
use crate::yaml::{Node, Value};

#[derive(Default)]
pub struct StoredCertificate;

impl InputRule for StoredCertificate {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        for tree in CredentialTree::all(subject) {
            let (Some(name), Some(certificate)) = (tree.variable, tree.root.get("certificate"))
            else {
                continue;
            };
            let mut found = Vec::from_iter(foreign_ca(subject, name, tree.root, certificate));
            // CredHub renews one by itself, if variables converge.
            if subject.variables.is_resolved_by_cli(name)
                && let Some(entry) = entries(subject)
                    .find(|entry| entry.get("name").and_then(Node::as_str) == Some(name))
            {
                found.extend(lacking_name(name, entry, certificate));
            }
            findings.extend(found.into_iter().map(|finding| tree.with_topic(finding)));
        }
    }
}

fn foreign_ca(
    subject: &Subject<'_>,
    name: &str,
    value: &Node,
    certificate: &Node,
) -> Option<Diagnostic> {
    let ca = value.get("ca")?;
    let [authorities, chain] = [ca, certificate].map(|node| match &node.value {
        Value::Str(text) => subject.certificates.facts_of(text),
        _ => None,
    });
    let (authorities, chain) = (authorities?, chain?);
    // A CA's own `ca` is often itself.
    if chain[0].is_ca || chain[0].is_self_signed() || may_have_signed(&authorities, &chain) {
        return None;
    }
    let finding = ca.finding(
        Rule::CertificateUnfit,
        format!("the `ca` of `{name}` did not sign its certificate"),
    );
    Some(finding.with_help("remove the variable from the store, so that it is generated again"))
}

fn lacking_name(name: &str, entry: &Node, certificate: &Node) -> Option<Diagnostic> {
    let chain = pem_text::certificates(&certificate.key_text());
    let extension = chain
        .first()?
        .tbs_certificate()
        .get_extension::<SubjectAltName>()
        .ok()?;
    let own = extension.map(|(_, names)| names.0).unwrap_or_default();
    let mut declared = entry.get("options")?.items_of("alternative_names").iter();
    let lacking = declared.find(|wanted| {
        wanted
            .as_str()
            .is_some_and(|text| !own.iter().any(|one| covers(one, text)))
    })?;
    let message = format!("the stored certificate of `{name}` lacks this name");
    let finding = lacking
        .finding(Rule::CertificateUnfit, message)
        .with_related(&certificate.span, "the certificate");
    Some(finding.with_help("remove the variable from the store, so that it is generated again"))
}

fn covers(own: &GeneralName, wanted: &str) -> bool {
    match (own, wanted.parse::<IpAddr>()) {
        (GeneralName::IpAddress(bytes), Ok(IpAddr::V4(address))) => {
            bytes.as_bytes() == address.octets()
        }
        (GeneralName::IpAddress(bytes), Ok(IpAddr::V6(address))) => {
            bytes.as_bytes() == address.octets()
        }
        (GeneralName::DnsName(name), _) => {
            let wildcard = wanted
                .split_once('.')
                .map(|(_, parent)| format!("*.{parent}"));
            [Some(wanted), wildcard.as_deref()]
                .into_iter()
                .flatten()
                .any(|form| form.eq_ignore_ascii_case(name.as_str()))
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::{NONE, with_vars, without_groups};
    use crate::test_support::{generated_store, parse};

    #[test]
    fn the_stored_ca_must_have_signed_the_certificate() {
        let variables = "variables:
- {name: a, type: certificate, options: {is_ca: true, common_name: a, key_length: 2048}}
- {name: b, type: certificate, options: {is_ca: true, common_name: b, key_length: 2048}}
- {name: web, type: certificate, options: {ca: a, alternative_names: [web], key_length: 2048}}";
        let store = generated_store(variables);
        let unfit = |vars: &str| {
            let mut found = with_vars(vars, &without_groups(variables));
            found.retain(|finding| finding.starts_with("certificate-unfit"));
            found
        };
        assert_eq!(unfit(&store), NONE);
        let mut values = parse(&store).to_json();
        values["web"]["ca"] = values["b"]["certificate"].clone();
        assert_eq!(unfit(&values.to_string()).len(), 1);
    }
}
