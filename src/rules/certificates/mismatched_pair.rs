//! A job that gets a certificate and a private key that are not a pair.

use super::pem_properties::{self, PemContent, PemProperty};
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::variables::key_mismatch::is_key_of_another;
use crate::rules::walk::{InputRule, JobVisit};

#[derive(Default)]
pub struct MismatchedPair;

impl InputRule for MismatchedPair {
    fn visit_job(&mut self, job: &JobVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let all = pem_properties::of(job);
        for key in &all {
            if !matches!(key.content, PemContent::Key) {
                continue;
            }
            let mut partners = Vec::new();
            for pem in &all {
                if pem.is_sibling_of(key)
                    && !pem.certificates().is_empty()
                    && pem.is_for_a_ca() == key.is_for_a_ca()
                {
                    partners.push(pem);
                }
            }
            if let Some(first) = partners.first()
                && partners.iter().all(|partner| is_mismatch(key, partner))
            {
                // `key_mismatch` has the same message, so a fault that both find shows once.
                let message = "the private key does not belong to the certificate beside it";
                findings.push(
                    key.finding(Rule::KeyMismatch, message.to_owned())
                        .with_related(&first.node.span, "the certificate")
                        .with_help("take both from the same pair"),
                );
            }
        }
    }
}

fn is_mismatch(key: &PemProperty<'_>, certificate: &PemProperty<'_>) -> bool {
    if key.variable.is_some() && key.variable == certificate.variable {
        return false;
    }
    // A variable that is yet to be generated gets a new key, which fits no other certificate. But
    // `((x.ca))` is the certificate of some other variable, maybe the key's.
    if key.declaration.is_some() || certificate.declaration.is_some() {
        return !certificate.node.key_text().ends_with(".ca))");
    }
    is_key_of_another(&key.node, &certificate.node)
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::with_certificates;

    #[test]
    fn each_key_is_compared_with_the_certificate_of_its_name() {
        let pairs = "tls: {a_cert: ((web.certificate)), a_key: ((web.private_key)), \
                     b_cert: ((user.certificate)), b_key: ((user.private_key)), b_ca: ((ca.certificate))}";
        assert_eq!(with_certificates("key-mismatch", pairs), ["", ""]);
        let crossed = pairs.replace("user.private_key", "web.private_key");
        let message = "the private key does not belong to the certificate beside it";
        assert_eq!(with_certificates("key-mismatch", &crossed), [message; 2]);
    }

    #[test]
    fn a_single_pair_is_reported_once() {
        let found = with_certificates(
            "key-mismatch",
            "tls: {cert: ((web.certificate)), key: ((user.private_key))}",
        );
        assert_eq!(
            found.map(|text| text.matches("private key").count()),
            [1, 1]
        );
    }
}
