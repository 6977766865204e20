//! What a certificate is good for, and who signed it.

use std::sync::Arc;

use x509_cert::der::Encode;
use x509_cert::der::oid::db::rfc5280;
use x509_cert::ext::pkix::{
    AuthorityKeyIdentifier, BasicConstraints, ExtendedKeyUsage, SubjectAltName,
    SubjectKeyIdentifier,
};

use crate::base::memo::Memo;
use crate::bosh::credentials::pem_text::{self, Certificate};
use crate::bosh::manifest::Deployment;
use crate::yaml::Node;

pub struct Traits {
    pub is_ca: bool,
    pub serves_clients: bool,
    pub serves_servers: bool,
    /// It names its usages. Without any, a vars store makes it for servers, and CredHub for all.
    pub has_usages: bool,
    pub has_alternative_names: bool,
    pub subject: Party,
    /// The signer, and then as many of that one's signers as are known.
    pub issuers: Vec<Party>,
}

#[derive(Clone)]
pub enum Party {
    Variable(String),
    Named {
        name: Vec<u8>,
        key_id: Option<Vec<u8>>,
    },
}

impl Party {
    /// None if one is known by its value and the other by its declaration.
    pub fn is(&self, other: &Self) -> Option<bool> {
        match (self, other) {
            (Self::Variable(own), Self::Variable(theirs)) => Some(own == theirs),
            (
                Self::Named { name, key_id },
                Self::Named {
                    name: theirs,
                    key_id: their_id,
                },
            ) => Some(
                name == theirs && (key_id.is_none() || their_id.is_none() || key_id == their_id),
            ),
            _ => None,
        }
    }
}

/// Many jobs get one certificate, and several rules look at it.
#[derive(Default)]
pub struct Known(Memo<Arc<str>, Option<Arc<[Traits]>>>);

impl Known {
    /// Of each certificate in PEM text. None if there is none, or one cannot be read.
    pub fn traits_of(&self, text: &Arc<str>) -> Option<Arc<[Traits]>> {
        self.0.get(Arc::clone(text), || {
            let all: Option<Arc<[Traits]>> = pem_text::certificates(text)
                .iter()
                .map(Traits::of_value)
                .collect();
            all.filter(|all| !all.is_empty())
        })
    }
}

impl Traits {
    fn of_value(certificate: &Certificate) -> Option<Self> {
        let fields = certificate.tbs_certificate();
        let usages = fields
            .get_extension::<ExtendedKeyUsage>()
            .ok()?
            .map(|(_, usages)| usages.0);
        let allows = |usage| {
            usages.as_ref().is_none_or(|all| {
                all.contains(&usage) || all.contains(&rfc5280::ANY_EXTENDED_KEY_USAGE)
            })
        };
        let own_id = fields
            .get_extension::<SubjectKeyIdentifier>()
            .ok()?
            .map(|(_, id)| id.0);
        let signer_id = fields
            .get_extension::<AuthorityKeyIdentifier>()
            .ok()?
            .and_then(|(_, id)| id.key_identifier);
        let [subject, issuer] =
            [(fields.subject(), own_id), (fields.issuer(), signer_id)].map(|(name, id)| {
                Party::Named {
                    name: name.to_der().unwrap_or_default(),
                    key_id: id.map(|id| id.as_bytes().to_vec()),
                }
            });
        Some(Self {
            is_ca: fields
                .get_extension::<BasicConstraints>()
                .ok()?
                .is_some_and(|(_, basic)| basic.ca),
            serves_clients: allows(rfc5280::ID_KP_CLIENT_AUTH),
            serves_servers: allows(rfc5280::ID_KP_SERVER_AUTH),
            has_usages: usages.is_some(),
            has_alternative_names: fields.get_extension::<SubjectAltName>().ok()?.is_some(),
            subject,
            issuers: vec![issuer],
        })
    }

    /// None where a variable leaves an option open that matters here.
    pub fn of_declaration(deployment: &Deployment, entry: &Node) -> Option<Self> {
        let options = entry
            .get("options")
            .filter(|options| options.as_map().is_some())?;
        let mut deciding = ["is_ca", "ca", "extended_key_usage"]
            .into_iter()
            .filter_map(|key| options.get(key));
        if deciding.any(|option| !option.unknowns().is_empty()) {
            return None;
        }
        let usages: Vec<&str> = options
            .items_of("extended_key_usage")
            .iter()
            .filter_map(Node::as_str)
            .collect();
        let names = options.given("alternative_names");
        // With no usage to go by, an empty list of names counts as a choice.
        let common_name = options
            .get("common_name")
            .map(Node::key_text)
            .unwrap_or_default();
        let is_for_a_host = names.is_none() && common_name.contains('.');
        Some(Self {
            is_ca: options.get("is_ca").and_then(Node::as_bool) == Some(true),
            serves_clients: usages.contains(&"client_auth"),
            serves_servers: usages.contains(&"server_auth") || (usages.is_empty() && is_for_a_host),
            has_usages: !usages.is_empty(),
            has_alternative_names: names
                .is_some_and(|names| names.is_unknown() || !names.items().is_empty())
                || entry
                    .get("consumes")
                    .is_some_and(|links| links.get("alternative_name").is_some()),
            subject: Party::Variable(entry.get("name")?.as_str()?.to_owned()),
            issuers: signers(deployment, entry),
        })
    }

    pub fn is_self_signed(&self) -> bool {
        self.issuers
            .first()
            .and_then(|issuer| issuer.is(&self.subject))
            == Some(true)
    }
}

pub fn declaration<'a>(deployment: &'a Deployment, name: &str) -> Option<&'a Node> {
    let mut entries = deployment
        .files()
        .flat_map(|file| file.items_of("variables"));
    let entry = entries.find(|entry| entry.get("name").and_then(Node::as_str) == Some(name))?;
    (entry.get("type")?.as_str() == Some("certificate")).then_some(entry)
}

/// The variable itself, for one that names no `ca`.
pub fn signer(entry: &Node) -> Option<&str> {
    let ca = entry.get("options").and_then(|options| options.given("ca"));
    ca.or(entry.get("name"))?.as_str()
}

fn signers(deployment: &Deployment, entry: &Node) -> Vec<Party> {
    let mut names: Vec<&str> = Vec::new();
    let mut next = signer(entry);
    while let Some(name) = next.filter(|name| !names.contains(name)) {
        names.push(name);
        next = declaration(deployment, name).and_then(signer);
    }
    names
        .into_iter()
        .map(|name| Party::Variable(name.to_owned()))
        .collect()
}
