//! The places in a job's properties that hold a certificate or a key, and what their names say.

use std::sync::Arc;

use super::traits::{self, Known, Traits};
use crate::bosh::interpolate::whole_reference;
use crate::bosh::manifest::Deployment;
use crate::bosh::plan::properties;
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::walk::JobVisit;
use crate::rules::words::Words;
use crate::yaml::{Node, Origin, Value, key_name};

const AUTHORITY: &[&str] = &["ca", "cas", "cacert", "cacerts", "cafile"];
const TRUST: &[&str] = &["trusted", "root", "roots", "issuer"];

/// What tells the members of a set apart, as in `client_cert` and `client_key`.
const ROLES: &[&str] = &[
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

pub struct Slot<'a> {
    /// Dotted, with the positions in lists.
    pub name: String,
    pub node: Node,
    pub description: &'a str,
    /// The variable that it comes from.
    pub variable: Option<String>,
    /// That variable's entry, if its value is yet to be generated.
    pub declaration: Option<&'a Node>,
    pub content: Content,
}

pub enum Content {
    Key,
    /// One or more.
    Certificates(Arc<[Traits]>),
}

pub fn of<'a>(job: &JobVisit<'a>) -> Vec<Slot<'a>> {
    let mut gatherer = Gatherer {
        deployment: &job.subject.world.deployment,
        known: &job.subject.certificates,
        description: "",
        slots: Vec::new(),
    };
    if !job.has_instances() {
        return gatherer.slots;
    }
    let mut given = properties::Finder::new(&job.planned.given);
    for (name, property) in &job.spec.properties {
        if let Some(value) = given.given_value(name) {
            gatherer.description = &property.description;
            gatherer.descend(name, &value);
        }
    }
    gatherer.slots
}

struct Gatherer<'a> {
    known: &'a Known,
    deployment: &'a Deployment,
    description: &'a str,
    slots: Vec<Slot<'a>>,
}

impl<'a> Gatherer<'a> {
    fn descend(&mut self, name: &str, node: &Node) {
        for (key, value) in node.entries() {
            self.descend(&format!("{name}.{}", key_name::step(key)), value);
        }
        for (index, item) in node.items().iter().enumerate() {
            self.descend(&format!("{name}.{index}"), item);
        }
        let slot = match &node.value {
            Value::Str(text) => self.of_text(name, node, text),
            Value::Unknown(text) => self.of_reference(name, node, text),
            _ => None,
        };
        self.slots.extend(slot);
    }

    fn of_text(&self, name: &str, node: &Node, text: &Arc<str>) -> Option<Slot<'a>> {
        let content = if text.contains("BEGIN CERTIFICATE") {
            Content::Certificates(self.known.traits_of(text)?)
        } else if text.contains("PRIVATE KEY-----") {
            Content::Key
        } else {
            return None;
        };
        let variable = match node.origin.as_deref() {
            Some(Origin::Whole(filling)) => Some(filling.variable().to_owned()),
            _ => None,
        };
        Some(Slot {
            name: name.to_owned(),
            node: node.clone(),
            description: self.description,
            variable,
            declaration: None,
            content,
        })
    }

    fn of_reference(&self, name: &str, node: &Node, text: &str) -> Option<Slot<'a>> {
        let reference = whole_reference(text.trim_end())?.name;
        let (variable, part) = reference.split_once('.').unwrap_or((reference, ""));
        let entry = traits::declaration(self.deployment, variable)?;
        let described = match part {
            "private_key" => None,
            "" | "certificate" => Some(entry),
            "ca" => Some(traits::declaration(
                self.deployment,
                traits::signer(entry)?,
            )?),
            _ => return None,
        };
        let content = match described {
            Some(entry) => {
                Content::Certificates(Arc::new([Traits::of_declaration(self.deployment, entry)?]))
            }
            None => Content::Key,
        };
        Some(Slot {
            // The job gets all the parts.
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

impl Slot<'_> {
    pub fn certificates(&self) -> &[Traits] {
        match &self.content {
            Content::Certificates(all) => all,
            Content::Key => &[],
        }
    }

    /// The first certificate, if the job presents it as its own: it is no CA, and has its key.
    pub fn leaf(&self, all: &[Slot<'_>]) -> Option<&Traits> {
        let first = self.certificates().first().filter(|first| !first.is_ca)?;
        let is_whole = whole_reference(&self.node.key_text())
            .is_some_and(|found| found.name == found.variable());
        let has_key = is_whole
            || self.node.key_text().contains("PRIVATE KEY-----")
            || all
                .iter()
                .any(|other| matches!(other.content, Content::Key) && other.is_beside(self));
        (has_key && !self.is_for_trust()).then_some(first)
    }

    /// The key that the value stands under, or its list's.
    fn key_words(&self) -> Words {
        Words::of_key(
            self.name
                .trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'),
        )
    }

    pub fn is_for_a_ca(&self) -> bool {
        self.key_words().has(AUTHORITY)
    }

    pub fn is_for_trust(&self) -> bool {
        self.is_for_a_ca() || self.key_words().has(TRUST)
    }

    /// Whether the names differ only in the role, as `tls.cert` and `tls.private_key` do.
    pub fn is_beside(&self, other: &Self) -> bool {
        let [own, theirs] =
            [self, other].map(|slot| slot.name.rsplit_once('.').unwrap_or(("", &slot.name)));
        own.0 == theirs.0 && Words::of(own.1).without(ROLES) == Words::of(theirs.1).without(ROLES)
    }

    /// "`tls.cert`".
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
