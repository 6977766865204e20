//! RSA keys, and the `rsa` and `ssh` values made of them.

use md5::{Digest, Md5};
use rsa::PrivateKey;
use rsa::pkcs1::EncodeRsaPrivateKey;
use rsa::pkcs8::EncodePublicKey;

use super::pem_text;
use crate::yaml::Node;

/// These errors are safe to show: they name a rule of the format, never a key's content.
pub type EncodeResult<T> = Result<T, Box<dyn std::error::Error>>;

pub fn generate(rng: &mut impl rand::CryptoRng, bits: usize) -> PrivateKey {
    PrivateKey::new_unchecked(rng, bits)
        .expect("the key sizes in use are large enough to have primes")
}

pub fn private_pem(key: &PrivateKey) -> EncodeResult<String> {
    let der = key.to_pkcs1_der()?;
    Ok(pem_text::encode("RSA PRIVATE KEY", der.as_bytes()))
}

pub fn rsa_value(key: &PrivateKey) -> EncodeResult<Node> {
    let der = key.as_public_key().to_public_key_der()?;
    let public = pem_text::encode("PUBLIC KEY", der.as_bytes());
    Ok(Node::map([
        ("private_key", private_pem(key)?.into()),
        ("public_key", public.into()),
    ]))
}

pub fn ssh_value(key: &PrivateKey) -> EncodeResult<Node> {
    let rsa = ssh_key::public::RsaPublicKey::try_from(key.as_public_key())?;
    let public = ssh_key::PublicKey::from(rsa);
    let fingerprint: Vec<String> = Md5::digest(public.to_bytes()?)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    Ok(Node::map([
        ("private_key", private_pem(key)?.into()),
        ("public_key", (public.to_openssh()? + "\n").into()),
        ("public_key_fingerprint", fingerprint.join(":").into()),
    ]))
}
