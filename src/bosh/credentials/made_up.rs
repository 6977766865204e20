//! The keys and certificates of stand-ins, which are the same in every run.

use std::sync::LazyLock;
use std::time::UNIX_EPOCH;

use rand::SeedableRng;
use rsa::PrivateKey;

use super::certificate::{self, Authority, CertificateRequest};
use super::keys;
use crate::base::memo::Memo;
use crate::yaml::Node;

/// Every stand-in uses this short key from a fixed seed. It is quick to make, and plainly insecure.
static KEY: LazyLock<PrivateKey> =
    LazyLock::new(|| keys::generate(&mut rand::rngs::ChaCha8Rng::seed_from_u64(0), 1024));

pub static RSA: LazyLock<Option<Node>> = LazyLock::new(|| keys::rsa_value(&KEY).ok());
pub static SSH: LazyLock<Option<Node>> = LazyLock::new(|| keys::ssh_value(&KEY).ok());

static ROOT: LazyLock<Option<Authority>> = LazyLock::new(|| {
    let request = CertificateRequest {
        is_ca: true,
        ..request_for("stand-in-root")
    };
    Authority::from_value(&issue(&request, None)?).ok()
});

/// A certificate variable's value, with `name` as its common name.
pub fn certificate(name: &str) -> Node {
    // Both sides of a diff ask for the same certificates, and signing is slow.
    static ISSUED: LazyLock<Memo<String, Node>> = LazyLock::new(Memo::default);
    ISSUED.get(name.to_owned(), || {
        issue(&request_for(name), ROOT.as_ref()).unwrap_or_default()
    })
}

fn request_for(name: &str) -> CertificateRequest {
    CertificateRequest {
        common_name: Some(name.to_owned()),
        organization: "stand-in".to_owned(),
        alternative_names: vec![format!("{name}.example")],
        days: 73_000,
        ..CertificateRequest::default()
    }
}

fn issue(request: &CertificateRequest, signer: Option<&Authority>) -> Option<Node> {
    certificate::issue(request, &KEY, signer, 1, UNIX_EPOCH).ok()
}
