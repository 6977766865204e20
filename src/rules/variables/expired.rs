//! Certificates that have expired.

use super::{CredentialTree, holds_certificate};
use crate::bosh::credentials::pem_text;
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::Subject;
use crate::rules::walk::InputRule;
use crate::yaml::Node;

#[derive(Default)]
pub struct Expired;

impl InputRule for Expired {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        for tree in CredentialTree::all(subject) {
            tree.root.walk(&mut |node| {
                if let Some(date) = first_expiry(node) {
                    let message = format!("{} expired on {date}", tree.describe("a certificate"));
                    let finding = node.finding(Rule::CertificateExpired, message);
                    findings.push(tree.with_topic(finding.with_help("renew it")));
                }
            });
        }
    }
}

/// A variable's value is checked where it is set, not at each reference.
fn first_expiry(node: &Node) -> Option<String> {
    if node.origin.is_some() || !holds_certificate(node) {
        return None;
    }
    let chain = pem_text::certificates(&node.key_text());
    chain.iter().filter_map(pem_text::expiry_date).min()
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::{NONE, in_manifest, with_vars, without_groups};

    const EXPIRED: &str = include_str!("../../../fixtures/expired.pem");

    #[test]
    fn a_certificate_is_reported_once_where_it_is_written() {
        let inline = without_groups(&format!("tags: {{a: {EXPIRED:?}}}"));
        assert_eq!(in_manifest(&inline), ["certificate-expired:1"]);
        let used_twice = without_groups("tags: {a: ((ca)), b: ((ca))}");
        let vars = format!("\nca: {EXPIRED:?}");
        assert_eq!(with_vars(&vars, &used_twice), ["certificate-expired:2"]);
    }

    #[test]
    fn what_is_unresolved_or_no_certificate_passes() {
        let manifest = without_groups("tags: {a: ((ca))}");
        assert_eq!(in_manifest(&manifest), NONE);
        assert_eq!(with_vars("ca: BEGIN CERTIFICATE", &manifest), NONE);
    }
}
