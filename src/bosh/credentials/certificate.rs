//! Issues certificates with the fields that the bosh CLI gives them.

use std::net::IpAddr;
use std::time::{Duration, SystemTime};

use rsa::PrivateKey;
use rsa::pkcs1v15::SigningKey;
use rsa::traits::PublicKeyParts;
use sha1::{Digest, Sha1};
use x509_cert::attr::AttributeTypeAndValue;
use x509_cert::builder::profile::BuilderProfile;
use x509_cert::builder::{Builder, CertificateBuilder};
use x509_cert::der::asn1::{Ia5String, OctetString, PrintableStringRef};
use x509_cert::der::oid::ObjectIdentifier;
use x509_cert::der::oid::db::{rfc4519, rfc5280};
use x509_cert::der::{Any, Decode, Encode, Tag};
use x509_cert::ext::Extension;
use x509_cert::ext::pkix::name::GeneralName;
use x509_cert::ext::pkix::{
    AuthorityKeyIdentifier, BasicConstraints, ExtendedKeyUsage, KeyUsage, KeyUsages,
    SubjectAltName, SubjectKeyIdentifier,
};
use x509_cert::name::{Name, RdnSequence};
use x509_cert::serial_number::SerialNumber;
use x509_cert::spki::{SubjectPublicKeyInfo, SubjectPublicKeyInfoRef};
use x509_cert::time::{Time, Validity};
use x509_cert::{TbsCertificate, builder};

use super::keys::{self, EncodeResult};
use super::pem_text::{self, Certificate};
use crate::yaml::Node;

#[derive(Default)]
pub struct CertificateRequest {
    pub common_name: Option<String>,
    pub organization: String,
    pub alternative_names: Vec<String>,
    pub is_ca: bool,
    /// The variable that signs. Without one, the certificate signs itself.
    pub ca: Option<String>,
    pub usages: Vec<String>,
    pub days: u64,
    pub key_bits: usize,
}

pub struct Authority {
    der: Vec<u8>,
    certificate: Certificate,
    key: PrivateKey,
}

impl Authority {
    /// Reads a variable that has `certificate` and `private_key`.
    pub fn from_value(value: &Node) -> Result<Self, &'static str> {
        let key_text = text_of(value, "private_key");
        let blocks = pem_text::blocks(text_of(value, "certificate"), "CERTIFICATE");
        let der = blocks.into_iter().next().unwrap_or_default();
        let certificate =
            Certificate::from_der(&der).or(Err("has no `certificate` in PEM form"))?;
        let key = pem_text::private_key(key_text).ok_or("has no RSA `private_key` in PEM form")?;
        if pem_text::key_matches(&certificate, key_text) != Some(true) {
            return Err("has a `private_key` that does not belong to its `certificate`");
        }
        Ok(Self {
            der,
            certificate,
            key,
        })
    }
}

fn text_of<'a>(value: &'a Node, key: &str) -> &'a str {
    value.get(key).and_then(Node::as_str).unwrap_or_default()
}

/// The value of a certificate variable: `ca`, `certificate` and `private_key`.
pub fn issue(
    request: &CertificateRequest,
    key: &PrivateKey,
    signer: Option<&Authority>,
    serial: u128,
    start: SystemTime,
) -> EncodeResult<Node> {
    let duration = Duration::from_secs(request.days.saturating_mul(24 * 60 * 60));
    let end = start
        .checked_add(duration)
        .ok_or("`duration` is too long")?;
    let validity = Validity::new(
        Time::try_from(start)?,
        Time::try_from(end).or(Err("`duration` is too long"))?,
    );
    let subject = subject(request)?;
    let key_id = OctetString::new(Sha1::digest(key.n_bytes()).as_slice())?;
    let (issuer, issuer_key_id) = match signer.map(|signer| signer.certificate.tbs_certificate()) {
        Some(ca) => (
            ca.subject().clone(),
            ca.get_extension::<SubjectKeyIdentifier>()?
                .map(|(_, id)| id.0),
        ),
        None => (subject.clone(), Some(key_id.clone())),
    };
    let public_key = SubjectPublicKeyInfo::from_key(key.as_public_key())?;
    let mut builder = CertificateBuilder::new(
        BareProfile { subject, issuer },
        SerialNumber::new(&serial.to_be_bytes())?,
        validity,
        public_key,
    )?;

    let usage = if request.is_ca {
        KeyUsages::KeyCertSign | KeyUsages::CRLSign
    } else {
        KeyUsages::DigitalSignature | KeyUsages::KeyEncipherment
    };
    builder.add_extension((true, &KeyUsage(usage)))?;
    if !request.is_ca {
        builder.add_extension((false, &extended_usage(&request.usages)))?;
    }
    let constraints = BasicConstraints {
        ca: request.is_ca,
        path_len_constraint: None,
    };
    builder.add_extension((true, &constraints))?;
    builder.add_extension((false, &SubjectKeyIdentifier(key_id)))?;
    if issuer_key_id.is_some() {
        let authority = AuthorityKeyIdentifier {
            key_identifier: issuer_key_id,
            ..Default::default()
        };
        builder.add_extension((false, &authority))?;
    }
    if !request.is_ca && !request.alternative_names.is_empty() {
        builder.add_extension((false, &alternative_names(&request.alternative_names)?))?;
    }

    let signing_key =
        SigningKey::<sha2::Sha256>::new(signer.map_or(key, |signer| &signer.key).clone());
    let der = builder
        .build::<_, rsa::pkcs1v15::Signature>(&signing_key)?
        .to_der()?;
    let ca_der = signer.map_or(&der, |signer| &signer.der);
    Ok(Node::map([
        ("ca", pem_text::encode("CERTIFICATE", ca_der).into()),
        ("certificate", pem_text::encode("CERTIFICATE", &der).into()),
        ("private_key", keys::private_pem(key)?.into()),
    ]))
}

fn subject(request: &CertificateRequest) -> EncodeResult<Name> {
    let parts: [(ObjectIdentifier, Option<&str>); 3] = [
        (rfc4519::C, Some("US")),
        (rfc4519::O, Some(&request.organization)),
        (rfc4519::CN, request.common_name.as_deref()),
    ];
    let mut sequence = RdnSequence::default();
    for (oid, text) in parts {
        let Some(text) = text else {
            continue;
        };
        let tag = if PrintableStringRef::new(text).is_ok() {
            Tag::PrintableString
        } else {
            Tag::Utf8String
        };
        let value = Any::new(tag, text.as_bytes())?;
        sequence.push(vec![AttributeTypeAndValue { oid, value }].try_into()?);
    }
    Ok(Name::hazmat_from_rdn_sequence(sequence))
}

fn extended_usage(usages: &[String]) -> ExtendedKeyUsage {
    if usages.is_empty() {
        return ExtendedKeyUsage(vec![rfc5280::ID_KP_SERVER_AUTH]);
    }
    let oids = usages.iter().map(|usage| match usage.as_str() {
        "client_auth" => rfc5280::ID_KP_CLIENT_AUTH,
        _ => rfc5280::ID_KP_SERVER_AUTH,
    });
    ExtendedKeyUsage(oids.collect())
}

fn alternative_names(texts: &[String]) -> EncodeResult<SubjectAltName> {
    let mut names = Vec::new();
    for text in texts {
        if let Ok(address) = text.parse::<IpAddr>() {
            names.push(GeneralName::from(address.to_canonical()));
        } else {
            let name = Ia5String::new(text).or(Err("`alternative_names` must be ASCII"))?;
            names.push(GeneralName::DnsName(name));
        }
    }
    names.sort_by_key(|name| matches!(name, GeneralName::IpAddress(_)));
    Ok(SubjectAltName(names))
}

/// A profile that adds no extension of its own.
struct BareProfile {
    subject: Name,
    issuer: Name,
}

impl BuilderProfile for BareProfile {
    fn get_issuer(&self, _subject: &Name) -> Name {
        self.issuer.clone()
    }

    fn get_subject(&self) -> Name {
        self.subject.clone()
    }

    fn build_extensions(
        &self,
        _: SubjectPublicKeyInfoRef<'_>,
        _: SubjectPublicKeyInfoRef<'_>,
        _: &TbsCertificate,
    ) -> builder::Result<Vec<Extension>> {
        Ok(Vec::new())
    }
}
