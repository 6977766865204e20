//! `--stand-ins`: fakes for unresolved variables, the same in every run.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};
use std::time::UNIX_EPOCH;

use rand::SeedableRng;
use rsa::PrivateKey;
use sha2::{Digest, Sha256};

use super::certificate::{self, Authority, Request};
use super::keys;
use crate::bosh::interpolate::{Declaration, references, whole_reference};
use crate::yaml::{Map, Node, Value};

/// One short, public key serves every fake: it is quick to make, and plainly unfit for use.
static KEY: LazyLock<PrivateKey> =
    LazyLock::new(|| keys::generate(&mut rand::rngs::ChaCha8Rng::seed_from_u64(0), 1024));

static ROOT: LazyLock<Option<Authority>> =
    LazyLock::new(|| Authority::from_value(&issue("stand-in-root", true, None)?).ok());

#[derive(Default)]
pub struct StandIns {
    certificates: Mutex<HashMap<String, Node>>,
}

impl StandIns {
    /// A fake of the declared type.
    pub fn declared(&self, declaration: &Declaration) -> Option<Node> {
        let name = &declaration.name;
        match declaration.kind.as_str() {
            "password" => Some(word(name).into()),
            "certificate" => Some(self.certificate(name)),
            "rsa" => keys::rsa_value(&KEY).ok(),
            "ssh" => keys::ssh_value(&KEY).ok(),
            "user" => Some(Node::map(
                ["username", "password", "password_hash"]
                    .map(|key| (key, word(&format!("{name}.{key}")).into())),
            )),
            _ => None,
        }
    }

    /// Replaces what is still unknown below `node`, guessing each shape from the key and the variable's name.
    pub fn replace(&self, key: &str, node: &Node) -> Node {
        match &node.value {
            Value::Unknown(text) => node.with_value(match whole_reference(text) {
                Some(reference) => self.guess(key, reference.name).value,
                None => references(text)
                    .fold(text.to_string(), |text, part| {
                        text.replace(part.written, &text_for("", part.name))
                    })
                    .into(),
            }),
            Value::List(items) => node.with_value(
                items
                    .iter()
                    .map(|item| self.replace(key.trim_end_matches('s'), item))
                    .collect::<Vec<_>>(),
            ),
            Value::Map(map) => node.with_value(
                map.iter()
                    .map(|(key, value)| {
                        (self.replace("", key), self.replace(&key.key_text(), value))
                    })
                    .collect::<Map>(),
            ),
            _ => node.clone(),
        }
    }

    fn guess(&self, key: &str, name: &str) -> Node {
        let (variable, part) = name.rsplit_once('.').unwrap_or((name, ""));
        let pem = |part: &str| {
            self.certificate(variable)
                .get(part)
                .cloned()
                .unwrap_or_default()
        };
        let mentions = |words: &[&str]| has_word(key, words) || has_word(name, words);
        match part {
            "ca" | "certificate" | "private_key" => pem(part),
            _ if mentions(&["private", "pem"]) && mentions(&["key"]) => pem("private_key"),
            _ if mentions(&["public"]) && mentions(&["key"]) => keys::rsa_value(&KEY)
                .ok()
                .and_then(|pair| pair.get("public_key").cloned())
                .unwrap_or_default(),
            _ if mentions(&["ca", "cacert", "cert", "certificate"])
                && !mentions(&["key", "skip", "password"]) =>
            {
                pem("certificate")
            }
            _ if has_word(key, &["tls", "ssl"]) && key.len() == 3 => self.certificate(variable),
            _ if has_word(key, &["port"]) => 8443_usize.into(),
            _ if has_word(
                key,
                &[
                    "instances",
                    "count",
                    "size",
                    "disk",
                    "canaries",
                    "flight",
                    "time",
                    "timeout",
                ],
            ) && !key.ends_with("type") =>
            {
                1_usize.into()
            }
            _ if has_word(
                key,
                &[
                    "azs",
                    "ips",
                    "servers",
                    "addresses",
                    "hosts",
                    "domains",
                    "names",
                    "extensions",
                ],
            ) =>
            {
                Node::list([text_for(key.trim_end_matches('s'), name)])
            }
            _ => text_for(key, name).into(),
        }
    }

    fn certificate(&self, name: &str) -> Node {
        let mut made = self
            .certificates
            .lock()
            .unwrap_or_else(std::sync::PoisonError::into_inner);
        made.entry(name.to_owned())
            .or_insert_with(|| issue(&word(name), false, ROOT.as_ref()).unwrap_or_default())
            .clone()
    }
}

fn issue(name: &str, is_ca: bool, signer: Option<&Authority>) -> Option<Node> {
    let request = Request {
        common_name: Some(name.to_owned()),
        organization: "stand-in".to_owned(),
        alternative_names: vec![format!("{name}.example")],
        is_ca,
        days: 73_000,
        ..Request::default()
    };
    certificate::issue(&request, &KEY, signer, 1, UNIX_EPOCH).ok()
}

fn text_for(key: &str, name: &str) -> String {
    let mentions = |words: &[&str]| has_word(key, words) || has_word(name, words);
    let number = Sha256::digest(name)[0] % 254 + 1;
    match () {
        () if mentions(&["url", "uri", "endpoint"]) => format!("https://{}.example", word(name)),
        () if mentions(&["cidr", "range"]) => "198.51.100.0/24".to_owned(),
        () if mentions(&["ip", "ips"]) => format!("198.51.100.{number}"),
        () if mentions(&["domain", "host", "hostname"]) => format!("{}.example", word(name)),
        () => word(name),
    }
}

fn has_word(name: &str, words: &[&str]) -> bool {
    name.split(|c: char| !c.is_alphanumeric())
        .any(|part| words.iter().any(|word| part.eq_ignore_ascii_case(word)))
}

/// Fits a password, a DNS label or a user name, and says what it stands for.
fn word(name: &str) -> String {
    format!(
        "stand-in-{}",
        name.trim_start_matches('/')
            .replace(|c: char| !c.is_ascii_alphanumeric(), "-")
    )
}
