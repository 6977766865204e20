//! Certificates that have expired, and keys that belong to another certificate.

use crate::bosh::credentials::pem_text;
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::Subject;
use crate::yaml::Node;

pub fn check(subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
    let used = subject.variables.iter().filter(|(name, ..)| {
        subject
            .documents
            .iter()
            .any(|filled| filled.has_value(name))
    });
    for (name, _, value) in used {
        visit(value, Some(name), findings);
    }
    visit(&subject.world.deployment.root, None, findings);
}

fn holds(node: &Node, label: &str) -> bool {
    node.as_str().is_some_and(|text| text.contains(label))
}

/// A variable's value is judged where it is set, so in the manifest only what is written there counts.
fn visit(root: &Node, variable: Option<&str>, findings: &mut Vec<Diagnostic>) {
    let of = variable
        .map(|name| format!(" of `{name}`"))
        .unwrap_or_default();
    root.walk(&mut |node| {
        if node.origin.is_none() && holds(node, "BEGIN CERTIFICATE") {
            let dates = pem_text::certificates(&node.key_text())
                .iter()
                .filter_map(pem_text::expiry_date)
                .min();
            findings.extend(dates.map(|date| {
                node.finding(
                    Rule::CertificateExpired,
                    format!("a certificate{of} expired on {date}"),
                )
                .with_help("renew it")
            }));
        }
        if let Some((key, certificate)) = mismatch(node) {
            let finding = key.finding(
                Rule::KeyMismatch,
                format!("the private key{of} does not belong to the certificate beside it"),
            );
            findings.push(
                finding
                    .with_related(&certificate.span, "the certificate")
                    .with_help("take both from the same pair"),
            );
        }
    });
}

/// The one private key of a map, if it fits none of the map's certificates, CAs apart.
fn mismatch(map: &Node) -> Option<(&Node, &Node)> {
    let [key] = map
        .entries()
        .map(|(_, value)| value)
        .filter(|value| holds(value, "PRIVATE KEY-----"))
        .collect::<Vec<_>>()[..]
    else {
        return None;
    };
    let is_authority = |name: &Node| {
        name.key_text()
            .to_lowercase()
            .split(['_', '-'])
            .any(|word| matches!(word, "ca" | "cas" | "cacert" | "trusted" | "root"))
    };
    let certificates: Vec<&Node> = map
        .entries()
        .filter(|(name, value)| !is_authority(name) && holds(value, "BEGIN CERTIFICATE"))
        .map(|(_, value)| value)
        .collect();
    let variable = |node: &'_ Node| {
        node.origin
            .as_ref()
            .and_then(|origin| Some(origin.fillings().first()?.variable().to_owned()))
    };
    let is_foreign = |certificate: &&Node| {
        let judged_already = variable(key).is_some() && variable(key) == variable(certificate);
        !judged_already
            && pem_text::certificates(&certificate.key_text())
                .first()
                .and_then(|first| pem_text::key_matches(first, &key.key_text()))
                == Some(false)
    };
    Some((
        key,
        *certificates
            .first()
            .filter(|_| certificates.iter().all(is_foreign))?,
    ))
}
