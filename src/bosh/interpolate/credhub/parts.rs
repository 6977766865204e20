//! The parts of a value that the Director gets and an export may leave out.

use std::collections::HashMap;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};
use sha2::{Digest, Sha256};

use super::read::{Credential, Kind};
use crate::yaml::{Node, Value};

const CA: &str = "ca";
const CA_NAME: &str = "ca_name";
const FINGERPRINT: &str = "public_key_fingerprint";
/// A password hash has a random salt, and so cannot be recomputed.
const PASSWORD_HASH: &str = "password_hash";
pub const PARTS: [&str; 3] = [CA, FINGERPRINT, PASSWORD_HASH];

/// Adds the missing parts that can be computed from the exports: a `ca` and an SSH fingerprint.
pub fn rebuild(credentials: &mut HashMap<String, Credential>) {
    let mut found = Vec::new();
    for (name, credential) in credentials.iter() {
        let part = match missing_part(credential) {
            Some(CA) => signer(&credential.value, credentials),
            Some(FINGERPRINT) => fingerprint(&credential.value),
            _ => None,
        };
        if let Some(part) = part {
            found.push((name.clone(), part));
        }
    }
    for (name, part) in found {
        if let Some(credential) = credentials.get_mut(&name) {
            credential.value = with_part(credential, part);
        }
    }
}

/// The value of the variable `name`. A part that it still lacks is the unknown `((name.part))`.
pub fn with_unknown_parts(name: &str, credential: &Credential) -> Node {
    let Some(key) = missing_part(credential) else {
        return credential.value.clone();
    };
    let unknown = Value::Unknown(format!("(({name}.{key}))").into());
    with_part(credential, Node::new(unknown, &credential.value.span))
}

/// Whether `node` has an unknown part in it that is written `((name))`.
pub fn has_missing_part(node: &Node, name: &str) -> bool {
    let Some(origin) = &node.origin else {
        return false;
    };
    let mut fillings = origin.fillings().iter();
    fillings.any(|filling| {
        filling.value.is_unknown() && filling.value.key_text() == format!("(({name}))")
    })
}

fn missing_part(Credential { kind, value, .. }: &Credential) -> Option<&'static str> {
    let key = match kind {
        Kind::Certificate if value.get_non_null(CA_NAME).is_some() => CA,
        Kind::Ssh if value.get_non_null("public_key").is_some() => FINGERPRINT,
        Kind::User => PASSWORD_HASH,
        _ => return None,
    };
    value.get_non_null(key).is_none().then_some(key)
}

/// The value with `part` for what it lacks, and without `ca_name`, which only an export has.
fn with_part(credential: &Credential, part: Node) -> Node {
    let mut value = credential.value.clone();
    if let Some(key) = missing_part(credential)
        && let Some(parts) = value.as_map_mut()
    {
        parts.shift_remove(CA_NAME);
        parts.insert(Node::new(key, &credential.value.span), part);
    }
    value
}

fn signer(certificate: &Node, credentials: &HashMap<String, Credential>) -> Option<Node> {
    let name = certificate.get(CA_NAME)?.as_str()?.to_lowercase();
    let signer = credentials.get(&format!("/{}", name.trim_start_matches('/')))?;
    signer.value.get_non_null("certificate").cloned()
}

/// CredHub's fingerprint is OpenSSH's SHA-256, without `SHA256:`. A vars store has an MD5 instead.
fn fingerprint(ssh: &Node) -> Option<Node> {
    let public_key = ssh.get("public_key")?;
    let encoded = public_key.as_str()?.split_whitespace().nth(1)?;
    let digest = Sha256::digest(STANDARD.decode(encoded).ok()?);
    Some(public_key.with_value(STANDARD_NO_PAD.encode(digest)))
}
