//! Stand-ins: made-up values for unresolved variables, the same in every run.

use std::sync::LazyLock;
use std::time::UNIX_EPOCH;

use rand::SeedableRng;
use rsa::PrivateKey;
use sha2::{Digest, Sha256};

use super::certificate::{self, Authority, CertificateRequest};
use super::keys;
use crate::base::memo::Memo;
use crate::bosh::interpolate::rotation::{self, Rotation};
use crate::bosh::interpolate::{Declaration, references, whole_reference};
use crate::yaml::{Map, Node, Value};

/// Every stand-in uses this short key from a fixed seed. It is quick to make, and plainly insecure.
static KEY: LazyLock<PrivateKey> =
    LazyLock::new(|| keys::generate(&mut rand::rngs::ChaCha8Rng::seed_from_u64(0), 1024));

static RSA: LazyLock<Option<Node>> = LazyLock::new(|| keys::rsa_value(&KEY).ok());
static SSH: LazyLock<Option<Node>> = LazyLock::new(|| keys::ssh_value(&KEY).ok());

static ROOT: LazyLock<Option<Authority>> = LazyLock::new(|| {
    let request = CertificateRequest {
        is_ca: true,
        ..request_for("stand-in-root")
    };
    Authority::from_value(&issue(&request, None)?).ok()
});

/// A key with one of these words gets a number, and a key with one of `LIST_WORDS` a list.
const NUMBER_WORDS: &[&str] = &[
    "instances",
    "count",
    "size",
    "disk",
    "canaries",
    "flight",
    "time",
    "timeout",
];
const LIST_WORDS: &[&str] = &[
    "azs",
    "ips",
    "servers",
    "addresses",
    "hosts",
    "domains",
    "names",
    "extensions",
];

#[derive(Default)]
pub struct StandIns {
    certificates: Memo<String, Node>,
    rotation: Rotation,
}

impl StandIns {
    pub fn with_rotation(rotation: Rotation) -> Self {
        Self {
            rotation,
            ..Self::default()
        }
    }

    /// `stand_in` with the span of `unknown`. It is altered if `unknown` uses a rotated variable.
    pub fn in_place_of(&self, unknown: &Node, stand_in: Value) -> Node {
        let stand_in = unknown.with_value(stand_in);
        if self.rotation.affects(unknown) {
            rotation::altered(&stand_in)
        } else {
            stand_in
        }
    }

    /// A stand-in of the declared type.
    pub fn declared(&self, declaration: &Declaration) -> Option<Node> {
        let name = &declaration.name;
        match declaration.kind.as_str() {
            "password" => Some(label(name).into()),
            "certificate" => Some(self.certificate(name)),
            "rsa" => RSA.clone(),
            "ssh" => SSH.clone(),
            "user" => Some(Node::map(
                ["username", "password", "password_hash"]
                    .map(|key| (key, label(&format!("{name}.{key}")).into())),
            )),
            _ => None,
        }
    }

    /// Replaces what is still unknown below `node`, guessing each shape from the key and the
    /// variable's name.
    pub fn replace(&self, key: &str, node: &Node) -> Node {
        match &node.value {
            Value::Unknown(text) => match whole_reference(text) {
                Some(reference) => self.in_place_of(node, self.guess(key, reference.name).value),
                None => self.in_place_of(node, filled_text(text).into()),
            },
            Value::List(items) => {
                let singular = key.trim_end_matches('s');
                let items = items.iter().map(|item| self.replace(singular, item));
                node.with_value(items.collect::<Vec<_>>())
            }
            Value::Map(map) => {
                let mut replaced = Map::with_capacity(map.len());
                for (key, value) in map.iter() {
                    replaced.insert(self.replace("", key), self.replace(&key.key_text(), value));
                }
                node.with_value(replaced)
            }
            _ => node.clone(),
        }
    }

    fn guess(&self, key: &str, name: &str) -> Node {
        let (variable, part) = name.rsplit_once('.').unwrap_or((name, ""));
        let hints = Hints { key, name };
        if matches!(part, "ca" | "certificate" | "private_key") {
            self.pem(variable, part)
        } else if hints.mention(&["private", "pem"]) && hints.mention(&["key"]) {
            self.pem(variable, "private_key")
        } else if hints.mention(&["public"]) && hints.mention(&["key"]) {
            let pair = RSA.clone().unwrap_or_default();
            pair.get("public_key").cloned().unwrap_or_default()
        } else if hints.mention(&["ca", "cacert", "cert", "certificate"])
            && !hints.mention(&["key", "skip", "password"])
        {
            self.pem(variable, "certificate")
        } else if has_word(key, &["tls", "ssl"]) && key.len() == 3 {
            self.certificate(variable)
        } else if has_word(key, &["port"]) {
            8443_usize.into()
        } else if has_word(key, NUMBER_WORDS) && !key.ends_with("type") {
            1_usize.into()
        } else if has_word(key, LIST_WORDS) {
            Node::list([text_for(key.trim_end_matches('s'), name)])
        } else {
            text_for(key, name).into()
        }
    }

    fn pem(&self, variable: &str, part: &str) -> Node {
        let certificate = self.certificate(variable);
        certificate.get(part).cloned().unwrap_or_default()
    }

    fn certificate(&self, name: &str) -> Node {
        self.certificates.get(name.to_owned(), || {
            issue(&request_for(&label(name)), ROOT.as_ref()).unwrap_or_default()
        })
    }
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

/// `((env))-web` becomes `stand-in-env-web`.
fn filled_text(written: &str) -> String {
    let mut text = written.to_owned();
    for reference in references(written) {
        text = text.replace(reference.written, &text_for("", reference.name));
    }
    text
}

fn text_for(key: &str, name: &str) -> String {
    let hints = Hints { key, name };
    if hints.mention(&["url", "uri", "endpoint"]) {
        format!("https://{}.example", label(name))
    } else if hints.mention(&["cidr", "range"]) {
        "198.51.100.0/24".to_owned()
    } else if hints.mention(&["ip", "ips"]) {
        format!("198.51.100.{}", Sha256::digest(name)[0] % 254 + 1)
    } else if hints.mention(&["domain", "host", "hostname"]) {
        format!("{}.example", label(name))
    } else {
        label(name)
    }
}

/// The two names in `key: ((name))`.
struct Hints<'a> {
    key: &'a str,
    name: &'a str,
}

impl Hints<'_> {
    fn mention(&self, words: &[&str]) -> bool {
        has_word(self.key, words) || has_word(self.name, words)
    }
}

fn has_word(name: &str, words: &[&str]) -> bool {
    name.split(|c: char| !c.is_alphanumeric())
        .any(|part| words.iter().any(|word| part.eq_ignore_ascii_case(word)))
}

/// `stand-in-NAME`, which is valid as a password, a DNS label or a user name.
fn label(name: &str) -> String {
    let name = name.trim_start_matches('/');
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    format!("stand-in-{name}")
}
