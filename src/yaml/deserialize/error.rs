//! Deserialization errors that quote no value. serde's own messages would, and could leak a secret.

use std::fmt;

use serde::de::{self, Expected, Unexpected};

use crate::diagnostic::{Diagnostic, Rule, wording};
use crate::yaml::Node;
use crate::yaml::fragment::may_be_part_of_secret;
use crate::yaml::verbatim::Pair;

#[derive(Debug)]
pub enum ReadError {
    Message(String),
    UnknownField {
        name: String,
        known: &'static [&'static str],
    },
    /// The error already has the span of the innermost node, which the outer nodes must not change.
    Located(Diagnostic),
}

impl ReadError {
    /// The finding at `node`, whose `path` is like `deployments[0].name`.
    pub fn at(self, node: &Node, path: &str) -> Diagnostic {
        let message = match &self {
            Self::Located(finding) => return finding.clone(),
            other => other.to_string(),
        };
        let mut finding = node.finding(Rule::FileInvalid, message);
        if !path.is_empty() {
            finding = finding.with_prefix(&format!("{path}: "));
        }
        match self {
            Self::UnknownField { name, known } => finding.suggesting(&name, known.iter().copied()),
            _ => finding,
        }
    }

    /// The finding at a key of the map at `path`. It does not name a key that is a fragment.
    pub fn at_key(self, pair: &Pair, path: &str) -> Diagnostic {
        if let Self::UnknownField { known, .. } = self
            && may_be_part_of_secret(&pair.key)
        {
            return Self::Message(format!("unknown field, {}", expected(known)))
                .at(&pair.key, path)
                .with_help("quote a value that holds a comma, and put `: ` after each key");
        }
        self.at(&pair.key, path)
    }
}

fn expected(known: &[&str]) -> String {
    match known {
        [] => "there are no fields".to_owned(),
        [only] => format!("expected `{only}`"),
        [first, second] => format!("expected `{first}` or `{second}`"),
        _ => format!("expected one of `{}`", known.join("`, `")),
    }
}

fn kind(found: Unexpected<'_>) -> &'static str {
    match found {
        Unexpected::Unit => "null",
        Unexpected::Bool(_) => "boolean",
        Unexpected::Unsigned(_) | Unexpected::Signed(_) => "integer",
        Unexpected::Float(_) => "floating point",
        Unexpected::Char(_) | Unexpected::Str(_) => "string",
        Unexpected::Bytes(_) => "bytes",
        Unexpected::Seq => "sequence",
        Unexpected::Map => "map",
        _ => "value",
    }
}

impl de::Error for ReadError {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::Message(message.to_string())
    }

    fn invalid_type(found: Unexpected<'_>, wanted: &dyn Expected) -> Self {
        Self::Message(format!("invalid type: {}, expected {wanted}", kind(found)))
    }

    fn invalid_value(found: Unexpected<'_>, wanted: &dyn Expected) -> Self {
        Self::Message(format!("invalid value: {}, expected {wanted}", kind(found)))
    }

    fn unknown_variant(_: &str, known: &'static [&'static str]) -> Self {
        Self::Message(format!("expected one of {}", wording::names(known)))
    }

    fn unknown_field(name: &str, known: &'static [&'static str]) -> Self {
        Self::UnknownField {
            name: name.to_owned(),
            known,
        }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Message(message) => f.write_str(message),
            Self::UnknownField { name, known } => {
                write!(f, "unknown field `{name}`, {}", expected(known))
            }
            Self::Located(finding) => f.write_str(finding.message()),
        }
    }
}

impl std::error::Error for ReadError {}
