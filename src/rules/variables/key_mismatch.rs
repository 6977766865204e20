//! Private keys that do not belong to the certificate beside them.

use super::{CredentialTree, holds_certificate};
use crate::bosh::credentials::pem_text;
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::Subject;
use crate::rules::walk::InputRule;
use crate::yaml::Node;

#[derive(Default)]
pub struct KeyMismatch;

impl InputRule for KeyMismatch {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        for tree in CredentialTree::all(subject) {
            tree.root.walk(&mut |node| {
                if let Some(finding) = mismatch(&tree, node) {
                    findings.push(tree.with_topic(finding));
                }
            });
        }
    }
}

/// Reports the only private key of a map if it fits none of the map's certificates. CAs do not
/// count.
fn mismatch(tree: &CredentialTree<'_>, map: &Node) -> Option<Diagnostic> {
    let key = only_private_key(map)?;
    let mut certificates = Vec::new();
    for (name, value) in map.entries() {
        if holds_certificate(value) && !is_ca_name(name) {
            certificates.push(value);
        }
    }
    let first = certificates.first()?;
    if !certificates.iter().all(|other| is_mismatch(key, other)) {
        return None;
    }
    let message = format!(
        "{} does not belong to the certificate beside it",
        tree.describe("the private key")
    );
    Some(
        key.finding(Rule::KeyMismatch, message)
            .with_related(&first.span, "the certificate")
            .with_help("take both from the same pair"),
    )
}

fn only_private_key(map: &Node) -> Option<&Node> {
    let mut keys = Vec::new();
    for (_, value) in map.entries() {
        if let Some(text) = value.as_str()
            && text.contains("PRIVATE KEY-----")
        {
            keys.push(value);
        }
    }
    match keys[..] {
        [key] => Some(key),
        _ => None,
    }
}

fn is_ca_name(name: &Node) -> bool {
    name.key_text()
        .to_lowercase()
        .split(['_', '-'])
        .any(|word| matches!(word, "ca" | "cas" | "cacert" | "trusted" | "root"))
}

fn is_mismatch(key: &Node, certificate: &Node) -> bool {
    // A pair from one variable is judged where that variable is set.
    if variable_of(key).is_some() && variable_of(key) == variable_of(certificate) {
        return false;
    }
    is_key_of_another(key, certificate)
}

/// Whether the key is known not to belong to the first certificate of the chain.
pub fn is_key_of_another(key: &Node, certificate: &Node) -> bool {
    match pem_text::certificates(&certificate.key_text()).first() {
        Some(leaf) => pem_text::key_matches(leaf, &key.key_text()) == Some(false),
        None => false,
    }
}

fn variable_of(node: &Node) -> Option<&str> {
    Some(node.origin.as_ref()?.fillings().first()?.variable())
}

#[cfg(test)]
mod tests {
    use crate::inputs::Inputs;
    use crate::rules::testing::{NONE, without_groups};
    use crate::test_support::{Folder, findings, generated_store};

    const PAIRS: &str = "variables:
- {name: a, type: certificate, options: {is_ca: true, key_length: 2048}}
- {name: b, type: certificate, options: {is_ca: true, key_length: 2048}}";

    fn tagged(folder: &Folder, tags: &str) -> Vec<String> {
        let manifest = without_groups(&format!("tags: {{{tags}}}\n{PAIRS}"));
        findings(&Inputs::from_text("m.yml", manifest).vars_store(folder.path("store.yml")))
    }

    #[test]
    fn a_key_must_fit_the_certificate_beside_it_unless_that_is_a_ca() {
        let folder = Folder::new();
        folder.write("store.yml", &generated_store(PAIRS));

        let crossed = "cert: ((a.certificate)), key: ((b.private_key))";
        assert_eq!(tagged(&folder, crossed), ["key-mismatch:1"]);
        assert_eq!(tagged(&folder, &crossed.replace("((b", "((a")), NONE);
        assert_eq!(tagged(&folder, &crossed.replace("((b", "((other")), NONE);
        assert_eq!(tagged(&folder, &crossed.replace("cert:", "ca:")), NONE);
    }
}
