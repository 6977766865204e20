//! The coarse shape of a value. A template treats two values of one shape alike.

use std::net::IpAddr;

use ipnet::IpNet;

use crate::yaml::Value;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueShape {
    Word,
    Host,
    Url,
    Integer,
    Port,
    Digits,
    Float,
    Bytes,
    Symbol,
    Certificate,
    Ca,
    PrivateKey,
    PublicKey,
    Ipv4,
    Ipv6,
    Cidr,
}

impl ValueShape {
    /// None for a value that has no stand-in: null, a boolean or empty text.
    pub fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Int(_) => Some(Self::Integer),
            Value::Float(_) => Some(Self::Float),
            Value::Bytes(_) => Some(Self::Bytes),
            Value::Symbol(_) => Some(Self::Symbol),
            Value::Str(text) if !text.is_empty() => Some(Self::of_text(text.trim())),
            _ => None,
        }
    }

    fn of_text(text: &str) -> Self {
        if let Some(rest) = text.strip_prefix("-----BEGIN ") {
            let label = rest.split('-').next().unwrap_or_default();
            return match label.rsplit(' ').nth(1) {
                Some("PRIVATE") => Self::PrivateKey,
                Some("PUBLIC") => Self::PublicKey,
                _ => Self::Certificate,
            };
        }
        match text.parse() {
            Ok(IpAddr::V4(_)) => Self::Ipv4,
            Ok(IpAddr::V6(_)) => Self::Ipv6,
            _ if text.parse::<IpNet>().is_ok() => Self::Cidr,
            _ if text.parse::<u128>().is_ok() => Self::Digits,
            _ if text.contains("://") => Self::Url,
            _ => Self::Word,
        }
    }

    /// The likely shape of `key: ((name))`.
    pub(super) fn guess(key: &str, name: &str) -> Self {
        let hints = Hints { key, name };
        let part = name.rsplit_once('.').map_or("", |(_, part)| part);
        if part == "ca" {
            Self::Ca
        } else if part == "certificate" {
            Self::Certificate
        } else if part == "private_key"
            || (hints.mention(&["private", "pem"]) && hints.mention(&["key"]))
        {
            Self::PrivateKey
        } else if hints.mention(&["public"]) && hints.mention(&["key"]) {
            Self::PublicKey
        } else if hints.mention(&["ca", "cacert", "cert", "certificate"])
            && !hints.mention(&["key", "skip", "password"])
        {
            Self::Certificate
        } else if has_word(key, &["port"]) {
            Self::Port
        } else if has_word(key, NUMBER_WORDS) && !key.ends_with("type") {
            Self::Integer
        } else {
            Self::guess_text(key, name)
        }
    }

    /// The same, for a value that must be text on one line.
    pub(super) fn guess_text(key: &str, name: &str) -> Self {
        let hints = Hints { key, name };
        if hints.mention(&["url", "uri", "endpoint"]) {
            Self::Url
        } else if hints.mention(&["cidr", "range"]) {
            Self::Cidr
        } else if hints.mention(&["ip", "ips"]) {
            Self::Ipv4
        } else if hints.mention(&["domain", "host", "hostname"]) {
            Self::Host
        } else {
            Self::Word
        }
    }
}

/// Whether the value of this key is likely a list.
pub fn is_list(key: &str) -> bool {
    has_word(key, LIST_WORDS)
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
