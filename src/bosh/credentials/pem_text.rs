//! Certificates and keys in PEM text, read leniently unless said otherwise.

use std::time::SystemTime;

use base64::prelude::{BASE64_STANDARD, Engine};
use pem::{EncodeConfig, LineEnding, Pem};
use rsa::pkcs1::{DecodeRsaPrivateKey, RsaPrivateKeyRef, RsaPublicKeyRef};
use rsa::pkcs8::{DecodePrivateKey, PrivateKeyInfoRef};
use x509_cert::certificate::{CertificateInner, Raw};
use x509_cert::der::Decode;

/// The `Raw` profile accepts what RFC 5280 forbids but real CAs issue, such as long serial numbers.
pub type Certificate = CertificateInner<Raw>;

pub fn encode(label: &str, der: &[u8]) -> String {
    let config = EncodeConfig::new().set_line_ending(LineEnding::LF);
    pem::encode_config(&Pem::new(label, der), config)
}

/// The DER bytes of each block whose label ends with `label`.
pub fn blocks(text: &str, label: &str) -> Vec<Vec<u8>> {
    let all = pem::parse_many(text).unwrap_or_default();
    all.into_iter()
        .filter(|block| block.tag().ends_with(label))
        .map(Pem::into_contents)
        .collect()
}

pub fn certificates(text: &str) -> Vec<Certificate> {
    blocks(text, "CERTIFICATE")
        .iter()
        .filter_map(|der| Certificate::from_der(der).ok())
        .collect()
}

/// Whether OpenSSL finds certificates here, none damaged. Each marker must be on its own line.
pub fn openssl_loads(text: &str) -> bool {
    let mut count = 0;
    let mut lines = text.lines().map(str::trim_end);
    while lines.any(|line| line == "-----BEGIN CERTIFICATE-----") {
        let mut body = String::new();
        let mut end = None;
        for line in lines.by_ref() {
            if line.starts_with("-----END ") {
                end = Some(line);
                break;
            }
            body.extend(line.split_whitespace());
        }
        let der = BASE64_STANDARD.decode(body).unwrap_or_default();
        if end != Some("-----END CERTIFICATE-----") || Certificate::from_der(&der).is_err() {
            return false;
        }
        count += 1;
    }
    count > 0
}

pub fn private_key(text: &str) -> Option<rsa::PrivateKey> {
    let der = blocks(text, "PRIVATE KEY").into_iter().next()?;
    rsa::PrivateKey::from_pkcs1_der(&der)
        .ok()
        .or_else(|| rsa::PrivateKey::from_pkcs8_der(&der).ok())
}

/// The date on which a certificate expired, if that is past.
pub fn expiry_date(certificate: &Certificate) -> Option<String> {
    let end = certificate.tbs_certificate().validity().not_after;
    let date = end.to_date_time();
    (end.to_system_time() < SystemTime::now())
        .then(|| format!("{}-{:02}-{:02}", date.year(), date.month(), date.day()))
}

/// Whether the key is the certificate's. `None` unless both are RSA.
pub fn key_matches(certificate: &Certificate, key_text: &str) -> Option<bool> {
    let info = certificate.tbs_certificate().subject_public_key_info();
    let public = RsaPublicKeyRef::from_der(info.subject_public_key.raw_bytes()).ok()?;
    let der = blocks(key_text, "PRIVATE KEY").into_iter().next()?;
    let pkcs1 = PrivateKeyInfoRef::from_der(&der)
        .map_or(der.as_slice(), |info| info.private_key.as_bytes());
    Some(RsaPrivateKeyRef::from_der(pkcs1).ok()?.modulus == public.modulus)
}

#[cfg(test)]
mod tests {
    use super::openssl_loads;
    use crate::bosh::credentials::made_up;

    #[test]
    fn openssl_wants_whole_blocks_on_their_own_lines() {
        let made = made_up::certificate("a");
        let pem = made.get("certificate").unwrap().as_str().unwrap();
        assert!(openssl_loads(&format!("subject: a\n{pem}{pem}")));
        assert!(openssl_loads(&pem.replace('\n', "\r\n")));
        assert!(!openssl_loads(&pem.replace('\n', " ")));
        assert!(!openssl_loads(&format!("{}{pem}", pem.trim_end())));
        assert!(!openssl_loads(&format!("{pem}{}", &pem[..100])));
    }
}
