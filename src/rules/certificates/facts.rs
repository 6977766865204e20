//! What a certificate may be used for and who signed it, from its value or its declaration.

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

pub struct CertificateFacts {
    pub is_ca: bool,
    pub allows_client_auth: bool,
    pub allows_server_auth: bool,
    /// Whether it lists extended key usages. If a declaration has none, a vars store makes a server
    /// certificate, and CredHub one for every use.
    pub has_usages: bool,
    pub has_alternative_names: bool,
    pub subject: CertificateId,
    /// The signer, then the signer's signer, and so on as far as they are known.
    pub issuers: Vec<CertificateId>,
}

/// Identifies a certificate: by its variable if it is only declared, else by its X.509 name.
#[derive(Clone)]
pub enum CertificateId {
    Variable(String),
    Named {
        name: Vec<u8>,
        key_id: Option<Vec<u8>>,
    },
}

impl CertificateId {
    /// None if one is known by its value and the other by its declaration.
    pub fn is_same_as(&self, other: &Self) -> Option<bool> {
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

/// Parses each PEM text once, since many jobs get one certificate and several rules look at it.
#[derive(Default)]
pub struct CertificateCache(Memo<Arc<str>, Option<Arc<[CertificateFacts]>>>);

impl CertificateCache {
    /// The facts of each certificate in PEM text. None if it has none, or an unreadable one.
    pub fn facts_of(&self, text: &Arc<str>) -> Option<Arc<[CertificateFacts]>> {
        self.0.get(Arc::clone(text), || {
            let all: Option<Arc<[CertificateFacts]>> = pem_text::certificates(text)
                .iter()
                .map(CertificateFacts::of_value)
                .collect();
            all.filter(|all| !all.is_empty())
        })
    }
}

impl CertificateFacts {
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
                CertificateId::Named {
                    name: name.to_der().unwrap_or_default(),
                    key_id: id.map(|id| id.as_bytes().to_vec()),
                }
            });
        Some(Self {
            is_ca: fields
                .get_extension::<BasicConstraints>()
                .ok()?
                .is_some_and(|(_, basic)| basic.ca),
            allows_client_auth: allows(rfc5280::ID_KP_CLIENT_AUTH),
            allows_server_auth: allows(rfc5280::ID_KP_SERVER_AUTH),
            has_usages: usages.is_some(),
            has_alternative_names: fields.get_extension::<SubjectAltName>().ok()?.is_some(),
            subject,
            issuers: vec![issuer],
        })
    }

    /// None if `is_ca`, `ca` or `extended_key_usage` holds an unresolved variable.
    pub fn of_declaration(deployment: &Deployment, entry: &Node) -> Option<Self> {
        let options = entry
            .get("options")
            .filter(|options| options.as_map().is_some())?;
        let mut relevant = ["is_ca", "ca", "extended_key_usage"]
            .into_iter()
            .filter_map(|key| options.get(key));
        if relevant.any(|option| !option.unknowns().is_empty()) {
            return None;
        }
        let usages: Vec<&str> = options
            .items_of("extended_key_usage")
            .iter()
            .filter_map(Node::as_str)
            .collect();
        let names = options.get_non_null("alternative_names");
        // Without usages, a common name with a dot suggests a server. An empty list of alternative
        // names shows that the author wants none.
        let common_name = options
            .get("common_name")
            .map(Node::key_text)
            .unwrap_or_default();
        let is_for_a_host = names.is_none() && common_name.contains('.');
        Some(Self {
            is_ca: options.get("is_ca").and_then(Node::as_bool) == Some(true),
            allows_client_auth: usages.contains(&"client_auth"),
            allows_server_auth: usages.contains(&"server_auth")
                || (usages.is_empty() && is_for_a_host),
            has_usages: !usages.is_empty(),
            has_alternative_names: names
                .is_some_and(|names| names.is_unknown() || !names.items().is_empty())
                || entry
                    .get("consumes")
                    .is_some_and(|links| links.get("alternative_name").is_some()),
            subject: CertificateId::Variable(entry.get("name")?.as_str()?.to_owned()),
            issuers: signers(deployment, entry),
        })
    }

    pub fn is_self_signed(&self) -> bool {
        self.issuers
            .first()
            .and_then(|issuer| issuer.is_same_as(&self.subject))
            == Some(true)
    }
}

/// The entry of `variables` with this name, if it declares a certificate.
pub fn declaration<'a>(deployment: &'a Deployment, name: &str) -> Option<&'a Node> {
    let mut entries = deployment
        .files()
        .flat_map(|file| file.items_of("variables"));
    // This runs for every reference, and comparing a few keys is faster than hashing one.
    let is_name =
        |(key, value): (&Node, &Node)| value.as_str() == Some(name) && key.as_str() == Some("name");
    let entry = entries.find(|entry| entry.entries().any(is_name))?;
    (entry.get("type")?.as_str() == Some("certificate")).then_some(entry)
}

/// The name of the variable that signs `entry`: its `ca`, or else its own name.
pub fn signer(entry: &Node) -> Option<&str> {
    let ca = entry
        .get("options")
        .and_then(|options| options.get_non_null("ca"));
    ca.or(entry.get("name"))?.as_str()
}

fn signers(deployment: &Deployment, entry: &Node) -> Vec<CertificateId> {
    let mut names: Vec<&str> = Vec::new();
    let mut next = signer(entry);
    while let Some(name) = next.filter(|name| !names.contains(name)) {
        names.push(name);
        next = declaration(deployment, name).and_then(signer);
    }
    names
        .into_iter()
        .map(|name| CertificateId::Variable(name.to_owned()))
        .collect()
}
