//! The properties of a job that hold a certificate or a key, and what their names tell.

use std::sync::Arc;

use super::facts::{self, CertificateCache, CertificateFacts};
use crate::base::words::Words;
use crate::bosh::interpolate::whole_reference;
use crate::bosh::manifest::Deployment;
use crate::bosh::plan::properties;
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::walk::JobVisit;
use crate::yaml::{Node, Origin, Value, key_name};

const CA_WORDS: &[&str] = &["ca", "cas", "cacert", "cacerts", "cafile"];
const TRUST_WORDS: &[&str] = &["trusted", "root", "roots", "issuer"];

/// The words in which the names of one set differ, as in `client_cert` and `client_key`.
const ROLE_WORDS: &[&str] = &[
    "ca",
    "cacert",
    "cert",
    "certs",
    "certificate",
    "crt",
    "chain",
    "key",
    "private",
    "public",
    "pem",
];

pub struct PemProperty<'a> {
    /// The dotted name, with list positions: `tls.certs.0`.
    pub name: String,
    pub node: Node,
    pub description: &'a str,
    /// The variable that gives the value.
    pub variable: Option<String>,
    /// The variable's entry in `variables`, if its value is yet to be generated.
    pub declaration: Option<&'a Node>,
    pub content: PemContent,
}

pub enum PemContent {
    Key,
    /// Never empty.
    Certificates(Arc<[CertificateFacts]>),
}

pub fn of<'a>(job: &JobVisit<'a>) -> Vec<PemProperty<'a>> {
    let mut collector = Collector {
        deployment: &job.subject.plan_input.deployment,
        cache: &job.subject.certificates,
        description: "",
        found: Vec::new(),
    };
    if !job.has_instances() {
        return collector.found;
    }
    let mut given = properties::PropertyFinder::new(&job.planned.given);
    for (name, property) in &job.spec.properties {
        if let Some(value) = given.given_value(name) {
            collector.description = &property.description;
            collector.descend(name, &value);
        }
    }
    collector.found
}

struct Collector<'a> {
    cache: &'a CertificateCache,
    deployment: &'a Deployment,
    description: &'a str,
    found: Vec<PemProperty<'a>>,
}

impl<'a> Collector<'a> {
    fn descend(&mut self, name: &str, node: &Node) {
        for (key, value) in node.entries() {
            self.descend(&format!("{name}.{}", key_name::path_step(key)), value);
        }
        for (index, item) in node.items().iter().enumerate() {
            self.descend(&format!("{name}.{index}"), item);
        }
        let pem = match &node.value {
            Value::Str(text) => self.of_text(name, node, text),
            Value::Unknown(text) => self.of_reference(name, node, text),
            _ => None,
        };
        self.found.extend(pem);
    }

    fn of_text(&self, name: &str, node: &Node, text: &Arc<str>) -> Option<PemProperty<'a>> {
        let content = if text.contains("BEGIN CERTIFICATE") {
            PemContent::Certificates(self.cache.facts_of(text)?)
        } else if text.contains("PRIVATE KEY-----") {
            PemContent::Key
        } else {
            return None;
        };
        let variable = match node.origin.as_deref() {
            Some(Origin::Whole(filling)) => Some(filling.variable().to_owned()),
            _ => None,
        };
        Some(PemProperty {
            name: name.to_owned(),
            node: node.clone(),
            description: self.description,
            variable,
            declaration: None,
            content,
        })
    }

    fn of_reference(&self, name: &str, node: &Node, text: &str) -> Option<PemProperty<'a>> {
        let reference = whole_reference(text.trim_end())?.name;
        let (variable, part) = reference.split_once('.').unwrap_or((reference, ""));
        let entry = facts::declaration(self.deployment, variable)?;
        let described = match part {
            "private_key" => None,
            "" | "certificate" => Some(entry),
            "ca" => Some(facts::declaration(self.deployment, facts::signer(entry)?)?),
            _ => return None,
        };
        let content = match described {
            Some(entry) => {
                let facts = CertificateFacts::of_declaration(self.deployment, entry)?;
                PemContent::Certificates(Arc::new([facts]))
            }
            None => PemContent::Key,
        };
        Some(PemProperty {
            // With `((tls))` the job gets all parts, and the certificate is below the property.
            name: if part.is_empty() {
                format!("{name}.certificate")
            } else {
                name.to_owned()
            },
            node: node.clone(),
            description: self.description,
            variable: Some(variable.to_owned()),
            declaration: Some(entry),
            content,
        })
    }
}

impl PemProperty<'_> {
    pub fn certificates(&self) -> &[CertificateFacts] {
        match &self.content {
            PemContent::Certificates(all) => all,
            PemContent::Key => &[],
        }
    }

    /// The first certificate, if the job presents it as its own: it is no CA, and has its key.
    pub fn own_certificate(&self, all: &[PemProperty<'_>]) -> Option<&CertificateFacts> {
        let first = self.certificates().first().filter(|first| !first.is_ca)?;
        let is_whole = whole_reference(&self.node.key_text())
            .is_some_and(|found| found.name == found.variable());
        let has_key = is_whole
            || self.node.key_text().contains("PRIVATE KEY-----")
            || all
                .iter()
                .any(|other| matches!(other.content, PemContent::Key) && other.is_sibling_of(self));
        (has_key && !self.is_for_trust()).then_some(first)
    }

    /// The words of the last key in the name: `tls.ca_certs.0` gives ca and certs.
    fn key_words(&self) -> Words {
        Words::of_key(
            self.name
                .trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'),
        )
    }

    pub fn is_for_a_ca(&self) -> bool {
        self.key_words().has(CA_WORDS)
    }

    pub fn is_for_trust(&self) -> bool {
        self.is_for_a_ca() || self.key_words().has(TRUST_WORDS)
    }

    /// Whether the names differ only in the role, as `tls.cert` and `tls.private_key` do.
    pub fn is_sibling_of(&self, other: &Self) -> bool {
        let [own, theirs] =
            [self, other].map(|pem| pem.name.rsplit_once('.').unwrap_or(("", &pem.name)));
        own.0 == theirs.0
            && Words::of(own.1).without(ROLE_WORDS) == Words::of(theirs.1).without(ROLE_WORDS)
    }

    /// The name in backticks, for a message.
    pub fn phrase(&self) -> String {
        key_name::path_phrase(&self.name, &self.node)
    }

    pub fn finding(&self, rule: Rule, message: String) -> Diagnostic {
        let finding = self.node.finding(rule, message).with_property(&self.name);
        match self.declaration.and_then(|entry| entry.get("name")) {
            Some(name) => finding.with_related(&name.span, "declared here"),
            None => finding,
        }
    }
}
