//! A client's certificate without client_auth, and a server's without an alternative name.

use super::facts::CertificateFacts;
use super::pem_properties::{self, PemProperty};
use crate::base::words::Words;
use crate::diagnostic::{Diagnostic, Rule, Topic};
use crate::rules::walk::{InputRule, JobVisit};

/// These words in a name mark a certificate that signs or encrypts, and so needs no host name.
const NOT_FOR_TLS: &[&str] = &[
    "signing",
    "sign",
    "saml",
    "jwt",
    "encryption",
    "token",
    "account",
    "provider",
];

#[derive(Default)]
pub struct WrongUsage;

impl InputRule for WrongUsage {
    fn visit_job(&mut self, job: &JobVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let all = pem_properties::of(job);
        for pem in &all {
            let Some(leaf) = pem.own_certificate(&all) else {
                continue;
            };
            let words = Words::of(&pem.name);
            if words.has(NOT_FOR_TLS) {
                continue;
            }
            if is_for_a_client(pem) {
                findings.extend(lacks_client_auth(pem, leaf));
            } else if leaf.allows_server_auth
                && !leaf.has_alternative_names
                && (!leaf.allows_client_auth || words.has(&["server"]))
            {
                findings.push(lacks_names(pem));
            }
        }
    }
}

fn is_for_a_client(pem: &PemProperty<'_>) -> bool {
    let mut steps = pem.name.rsplit('.').take(2);
    let description = pem.description.to_lowercase();
    let is_named_client = steps.any(|step| Words::of(step).has(&["client"]))
        || description.starts_with("client cert");
    is_named_client && !Words::of(&pem.name).has(&["server"])
}

fn lacks_client_auth(pem: &PemProperty<'_>, leaf: &CertificateFacts) -> Option<Diagnostic> {
    if leaf.allows_client_auth {
        return None;
    }
    let mut message = format!(
        "{} is for a client, but its certificate lacks client_auth",
        pem.phrase()
    );
    if !leaf.has_usages {
        message += " if a vars store generates it";
    }
    Some(
        pem.finding(Rule::CertificateUnfit, message)
            .with_help("declare it with `extended_key_usage: [client_auth]`"),
    )
}

/// A declared variable is reported once, at its declaration, however many jobs use it.
fn lacks_names(pem: &PemProperty<'_>) -> Diagnostic {
    let consequence = "has no alternative name, and current TLS clients match no other";
    let help = "declare it with `alternative_names`";
    if let Some(variable) = &pem.variable
        && let Some(name) = pem.declaration.and_then(|entry| entry.get("name"))
    {
        let finding = name.finding(
            Rule::CertificateUnfit,
            format!("the server certificate `{variable}` {consequence}"),
        );
        return finding
            .with_help(help)
            .about(Topic::Variable(variable.clone()))
            .outside_jobs();
    }
    pem.finding(
        Rule::CertificateUnfit,
        format!("the server certificate in {} {consequence}", pem.phrase()),
    )
    .with_help(help)
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::with_certificates;

    fn finds(role: &str, variable: &str, expected: &str) -> [bool; 2] {
        let properties = format!(
            "tls: {{{role}_cert: (({variable}.certificate)), {role}_key: (({variable}.private_key))}}"
        );
        with_certificates("certificate-unfit", &properties).map(|found| found.contains(expected))
    }

    #[test]
    fn a_client_needs_client_auth() {
        assert_eq!(finds("client", "web", "client_auth"), [true; 2]);
        assert_eq!(finds("client", "user", "`"), [false; 2]);
    }

    #[test]
    fn a_server_needs_a_name() {
        assert_eq!(finds("server", "bare", "no alternative name"), [true; 2]);
        assert_eq!(finds("server", "web", "`"), [false; 2]);
        assert_eq!(finds("signing", "bare", "`"), [false; 2]);
    }
}
