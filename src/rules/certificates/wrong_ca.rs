//! A leaf that is given as a CA, and a CA that did not sign the certificate beside it.

use super::facts::CertificateFacts;
use super::pem_properties::{self, PemProperty};
use crate::base::words::Words;
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::walk::{InputRule, JobVisit};

#[derive(Default)]
pub struct WrongCa;

impl InputRule for WrongCa {
    fn visit_job(&mut self, job: &JobVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let all = pem_properties::of(job);
        for ca in &all {
            let given = ca.certificates();
            if given.is_empty() || !ca.is_for_a_ca() {
                continue;
            }
            if given
                .iter()
                .all(|cert| !cert.is_ca && !cert.is_self_signed())
            {
                let message = format!(
                    "{} is for a CA, but gets a certificate that is none",
                    ca.phrase()
                );
                findings.push(
                    ca.finding(Rule::CertificateUnfit, message)
                        .with_help("give the CA that signed it, as in `((NAME.ca))`"),
                );
                continue;
            }
            for other in &all {
                if other.is_sibling_of(ca)
                    && other.own_certificate(&all).is_some()
                    && is_meant_to_sign(ca, other)
                    && !may_have_signed(given, other.certificates())
                {
                    let message = format!("{} did not sign {}", ca.phrase(), other.phrase());
                    findings.push(
                        ca.finding(Rule::CertificateUnfit, message)
                            .with_related(&other.node.span, "the certificate")
                            .with_help("give the certificate's own CA, as in `((NAME.ca))`"),
                    );
                }
            }
        }
    }
}

/// The CA beside a certificate may also be there to verify the other end.
fn is_meant_to_sign(ca: &PemProperty<'_>, certificate: &PemProperty<'_>) -> bool {
    let is_same_variable = ca.variable.is_some() && ca.variable == certificate.variable;
    is_same_variable || !Words::of(ca.description).has(PEER_WORDS)
}

const PEER_WORDS: &[&str] = &[
    "verify",
    "verifies",
    "verifying",
    "verification",
    "validate",
    "validating",
    "trust",
    "trusted",
    "peer",
    "peers",
];

pub fn may_have_signed(authorities: &[CertificateFacts], chain: &[CertificateFacts]) -> bool {
    let mut issuers = chain.iter().flat_map(|link| &link.issuers);
    issuers.any(|issuer| {
        authorities
            .iter()
            .any(|ca| ca.subject.is_same_as(issuer) != Some(false))
    })
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::with_certificates;

    fn check(ca: &str) -> [String; 2] {
        let properties = format!(
            "signed: {{ca: (({ca})), cert: ((web.certificate)), key: ((web.private_key))}}"
        );
        with_certificates("certificate-unfit", &properties)
    }

    #[test]
    fn the_signer_passes_by_either_name() {
        assert_eq!(check("web.ca"), ["", ""]);
        assert_eq!(check("ca.certificate"), ["", ""]);
    }

    #[test]
    fn a_leaf_or_another_ca_of_the_same_name_is_reported() {
        assert_eq!(
            check("web.certificate"),
            ["`signed.ca` is for a CA, but gets a certificate that is none"; 2]
        );
        assert_eq!(
            check("other_ca.ca"),
            ["`signed.ca` did not sign `signed.cert`"; 2]
        );
    }
}
