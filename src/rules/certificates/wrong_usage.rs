//! A client's certificate without client_auth, and a server's without an alternative name.

use super::slots::{self, Slot};
use super::traits::Traits;
use crate::diagnostic::{Diagnostic, Rule, Topic};
use crate::rules::walk::{InputRule, JobVisit};
use crate::rules::words::Words;

/// A certificate with one of these in its name signs or encrypts, and no host is matched with it.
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
        let slots = slots::of(job);
        for slot in &slots {
            let Some(leaf) = slot.leaf(&slots) else {
                continue;
            };
            let words = Words::of(&slot.name);
            if words.has(NOT_FOR_TLS) {
                continue;
            }
            if is_a_client_s(slot) {
                findings.extend(lacks_client_auth(slot, leaf));
            } else if leaf.serves_servers
                && !leaf.has_alternative_names
                && (!leaf.serves_clients || words.has(&["server"]))
            {
                findings.push(lacks_names(slot));
            }
        }
    }
}

fn is_a_client_s(slot: &Slot<'_>) -> bool {
    let mut steps = slot.name.rsplit('.').take(2);
    let description = slot.description.to_lowercase();
    let is_named_so = steps.any(|step| Words::of(step).has(&["client"]))
        || description.starts_with("client cert");
    is_named_so && !Words::of(&slot.name).has(&["server"])
}

fn lacks_client_auth(slot: &Slot<'_>, leaf: &Traits) -> Option<Diagnostic> {
    if leaf.serves_clients {
        return None;
    }
    let mut message = format!(
        "{} is for a client, but its certificate lacks client_auth",
        slot.phrase()
    );
    if !leaf.has_usages {
        message += " if a vars store generates it";
    }
    Some(
        slot.finding(Rule::CertificateUnfit, message)
            .with_help("declare it with `extended_key_usage: [client_auth]`"),
    )
}

/// One finding for a variable, however many jobs serve with it.
fn lacks_names(slot: &Slot<'_>) -> Diagnostic {
    let consequence = "has no alternative name, and current TLS clients match no other";
    let help = "declare it with `alternative_names`";
    if let Some(variable) = &slot.variable
        && let Some(name) = slot.declaration.and_then(|entry| entry.get("name"))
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
    slot.finding(
        Rule::CertificateUnfit,
        format!("the server certificate in {} {consequence}", slot.phrase()),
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
