//! What a variable's declaration asks to be generated, validated before any key is made.

use super::certificate::CertificateRequest;
use crate::base::limits;
use crate::bosh::interpolate::Declaration;
use crate::diagnostic::{Diagnostic, Rule};
use crate::yaml::{Node, key_name};

pub enum GenerationSpec {
    Password(usize),
    Rsa,
    Ssh,
    Certificate(CertificateRequest),
}

const CERTIFICATE_OPTIONS: &[&str] = &[
    "common_name",
    "organization",
    "alternative_names",
    "is_ca",
    "ca",
    "extended_key_usage",
    "duration",
    "key_length",
];

pub fn cannot_generate(declaration: &Declaration, at: &Node, why: &str) -> Diagnostic {
    let span = at.span.or(&declaration.span);
    let message = format!("cannot generate `{}`: {why}", declaration.name);
    Diagnostic::new(Rule::VariableInvalid, span, message)
}

impl GenerationSpec {
    pub fn of(declaration: &Declaration) -> Result<Self, Diagnostic> {
        let options = DeclaredOptions(declaration);
        match declaration.kind.as_str() {
            "rsa" => Ok(Self::Rsa),
            "ssh" => Ok(Self::Ssh),
            "password" => options.password_length().map(Self::Password),
            "certificate" => options.certificate().map(Self::Certificate),
            other => {
                let why = format!("a vars store has no type `{other}`");
                let help = "use password, certificate, rsa or ssh, or give the value yourself";
                Err(cannot_generate(declaration, &Node::default(), &why).with_help(help))
            }
        }
    }

    /// The size of the RSA key that is needed, if any.
    pub fn key_bits(&self) -> Option<usize> {
        match self {
            Self::Password(_) => None,
            Self::Rsa | Self::Ssh => Some(2048),
            Self::Certificate(request) => Some(request.key_bits),
        }
    }
}

/// As in Go, a zero or an empty string counts as not given.
struct DeclaredOptions<'a>(&'a Declaration);

impl DeclaredOptions<'_> {
    fn password_length(&self) -> Result<usize, Diagnostic> {
        self.allow(&["length"])?;
        let limit = limits::PASSWORD_LENGTH;
        match usize::try_from(self.integer("length")?.unwrap_or(20)) {
            Ok(length) if length <= limit => Ok(length),
            _ => Err(self.invalid("length", &format!("from 1 to the limit of {limit}"))),
        }
    }

    fn certificate(&self) -> Result<CertificateRequest, Diagnostic> {
        self.allow(CERTIFICATE_OPTIONS)?;
        let is_ca = self
            .get("is_ca")
            .map_or(Some(false), Node::as_bool)
            .ok_or_else(|| self.invalid("is_ca", "a boolean"))?;
        let request = CertificateRequest {
            common_name: self.text("common_name")?,
            organization: self
                .text("organization")?
                .unwrap_or_else(|| "Cloud Foundry".to_owned()),
            alternative_names: self.texts("alternative_names")?,
            is_ca,
            ca: self.text("ca")?,
            usages: self.texts("extended_key_usage")?,
            days: self
                .integer("duration")?
                .and_then(|days| u64::try_from(days).ok())
                .unwrap_or(365),
            key_bits: match self.integer("key_length")?.unwrap_or(3072) {
                bits @ (2048 | 3072 | 4096) => bits as usize,
                _ => return Err(self.invalid("key_length", "2048, 3072 or 4096")),
            },
        };
        if !is_ca && request.ca.is_none() {
            let why = "a certificate needs `ca`, or `is_ca: true`";
            return Err(cannot_generate(self.0, &self.0.options, why));
        }
        let is_known = |usage: &String| usage == "client_auth" || usage == "server_auth";
        if !is_ca && !request.usages.iter().all(is_known) {
            let expected = "a list of client_auth and server_auth";
            return Err(self.invalid("extended_key_usage", expected));
        }
        Ok(request)
    }

    fn allow(&self, known: &[&str]) -> Result<(), Diagnostic> {
        let options = &self.0.options;
        if !options.is_null() && options.as_map().is_none() {
            return Err(cannot_generate(self.0, options, "`options` must be a map"));
        }
        for (key, _) in options.entries() {
            if !known.contains(&&*key.key_text()) {
                let why = format!("{} is no option of a vars store", key_name::phrase(key));
                return Err(cannot_generate(self.0, key, &why)
                    .with_help(format!("the options are {}", known.join(", "))));
            }
        }
        Ok(())
    }

    fn get(&self, name: &str) -> Option<&Node> {
        self.0.options.get_non_null(name)
    }

    fn invalid(&self, name: &str, expected: &str) -> Diagnostic {
        let at = self.get(name).unwrap_or(&self.0.options);
        cannot_generate(self.0, at, &format!("`{name}` must be {expected}"))
    }

    fn integer(&self, name: &str) -> Result<Option<i128>, Diagnostic> {
        let Some(value) = self.get(name) else {
            return Ok(None);
        };
        let number = crate::yaml::go::round_tripped(value)
            .as_int()
            .ok_or_else(|| self.invalid(name, "an integer"))?;
        Ok((number != 0).then_some(number))
    }

    fn text(&self, name: &str) -> Result<Option<String>, Diagnostic> {
        let Some(value) = self.get(name) else {
            return Ok(None);
        };
        let text = value.text().ok_or_else(|| self.invalid(name, "a string"))?;
        Ok((!text.is_empty()).then(|| text.into_owned()))
    }

    fn texts(&self, name: &str) -> Result<Vec<String>, Diagnostic> {
        let Some(value) = self.get(name) else {
            return Ok(Vec::new());
        };
        let text_of = |item: &Node| item.text().map(String::from);
        let texts = value
            .as_list()
            .and_then(|items| items.iter().map(text_of).collect());
        texts.ok_or_else(|| self.invalid(name, "a list of strings"))
    }
}
