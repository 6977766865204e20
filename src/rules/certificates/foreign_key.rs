//! A certificate of one variable beside the key of another.

use super::slots::{self, Content, Slot};
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::variables::key_mismatch::is_key_of_another;
use crate::rules::walk::{InputRule, JobVisit};

#[derive(Default)]
pub struct ForeignKey;

impl InputRule for ForeignKey {
    fn visit_job(&mut self, job: &JobVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let slots = slots::of(job);
        for key in &slots {
            if !matches!(key.content, Content::Key) {
                continue;
            }
            let mut partners = Vec::new();
            for slot in &slots {
                if slot.is_beside(key)
                    && !slot.certificates().is_empty()
                    && slot.is_for_a_ca() == key.is_for_a_ca()
                {
                    partners.push(slot);
                }
            }
            if let Some(first) = partners.first()
                && partners.iter().all(|partner| is_foreign(key, partner))
            {
                // As `key_mismatch` words it, so that the two fold where both can tell.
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

fn is_foreign(key: &Slot<'_>, certificate: &Slot<'_>) -> bool {
    if key.variable.is_some() && key.variable == certificate.variable {
        return false;
    }
    // What is yet to be generated shares a key with nothing else. `((x.ca))` may be any variable's.
    if key.declaration.is_some() || certificate.declaration.is_some() {
        return !certificate.node.key_text().ends_with(".ca))");
    }
    is_key_of_another(&key.node, &certificate.node)
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::with_certificates;

    #[test]
    fn each_key_is_held_against_the_certificate_of_its_name() {
        let pairs = "tls: {a_cert: ((web.certificate)), a_key: ((web.private_key)), \
                     b_cert: ((user.certificate)), b_key: ((user.private_key)), b_ca: ((ca.certificate))}";
        assert_eq!(with_certificates("key-mismatch", pairs), ["", ""]);
        let crossed = pairs.replace("user.private_key", "web.private_key");
        let message = "the private key does not belong to the certificate beside it";
        assert_eq!(with_certificates("key-mismatch", &crossed), [message; 2]);
    }

    #[test]
    fn a_lone_pair_is_reported_once() {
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
