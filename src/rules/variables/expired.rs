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
                for (which, date) in expired_in(node) {
                    let message = format!("{} expired on {date}", tree.describe(&which));
                    let finding = node.finding(Rule::CertificateExpired, message);
                    findings.push(tree.with_topic(finding.with_help("renew it")));
                }
            });
        }
    }
}

/// Each expired certificate, by its position if there are several, with its date. A variable's value
/// is checked where it is set, not at each reference.
fn expired_in(node: &Node) -> Vec<(String, String)> {
    let mut expired = Vec::new();
    if node.origin.is_some() || !holds_certificate(node) {
        return expired;
    }
    let bundle = pem_text::certificates(&node.key_text());
    for (position, certificate) in bundle.iter().enumerate() {
        let which = match bundle.len() {
            1 => "a certificate".to_owned(),
            count => format!("certificate {} in the bundle of {count}", position + 1),
        };
        expired.extend(pem_text::expiry_date(certificate).map(|date| (which, date)));
    }
    expired
}

#[cfg(test)]
mod tests {
    use crate::inputs::Inputs;
    use crate::rules::testing::{NONE, in_manifest, with_vars, without_groups};
    use crate::test_support::messages;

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
    fn in_a_bundle_its_position_is_given() {
        let bundle = [include_str!("../../../fixtures/values/ca.pem"), EXPIRED].concat();
        let manifest = without_groups(&format!("tags: {{a: {bundle:?}}}"));
        let found = messages("certificate-expired", &Inputs::from_text("m.yml", manifest));
        assert!(
            matches!(&found[..], [only] if only.starts_with("certificate 2 in the bundle of 2 "))
        );
    }

    #[test]
    fn what_is_unresolved_or_no_certificate_passes() {
        let manifest = without_groups("tags: {a: ((ca))}");
        assert_eq!(in_manifest(&manifest), NONE);
        assert_eq!(with_vars("ca: BEGIN CERTIFICATE", &manifest), NONE);
    }
}
