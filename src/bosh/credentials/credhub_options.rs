//! The options with which CredHub refuses to generate a credential.

use std::net::IpAddr;

use crate::diagnostic::wording;
use crate::yaml::{Node, Value, key_name};

const KEY_LENGTHS: [i128; 3] = [2048, 3072, 4096];
const MAX_DAYS: i128 = 3650;
const MAX_DOMAIN_LENGTH: usize = 253;
pub const MAX_COMMON_NAME_LENGTH: usize = 64;

const EXCLUSIONS: [&str; 3] = ["exclude_lower", "exclude_upper", "exclude_number"];
const EXTENDED_USAGES: &[&str] = &[
    "server_auth",
    "client_auth",
    "code_signing",
    "email_protection",
    "timestamping",
];
const USAGES: &[&str] = &[
    "digital_signature",
    "non_repudiation",
    "key_encipherment",
    "data_encipherment",
    "key_agreement",
    "key_cert_sign",
    "crl_sign",
    "encipher_only",
    "decipher_only",
];

/// What an option's value must be.
#[derive(Clone, Copy)]
enum Constraint {
    Flag,
    Integer,
    Text,
    /// A part of a certificate's subject, with its maximum length.
    Subject(usize),
    KeyLength,
    Days,
    Hosts,
    SomeOf(&'static [&'static str]),
}

const PASSWORD: &[(&str, Constraint)] = &[
    ("length", Constraint::Integer),
    ("username", Constraint::Text),
    ("exclude_lower", Constraint::Flag),
    ("exclude_upper", Constraint::Flag),
    ("exclude_number", Constraint::Flag),
    ("include_special", Constraint::Flag),
];
const RSA: &[(&str, Constraint)] = &[("key_length", Constraint::KeyLength)];
const SSH: &[(&str, Constraint)] = &[
    ("key_length", Constraint::KeyLength),
    ("ssh_comment", Constraint::Text),
];
const CERTIFICATE: &[(&str, Constraint)] = &[
    ("common_name", Constraint::Subject(MAX_COMMON_NAME_LENGTH)),
    ("organization", Constraint::Subject(64)),
    ("organization_unit", Constraint::Subject(64)),
    ("locality", Constraint::Subject(128)),
    ("state", Constraint::Subject(128)),
    ("country", Constraint::Subject(2)),
    ("ca", Constraint::Text),
    ("is_ca", Constraint::Flag),
    ("self_sign", Constraint::Flag),
    ("key_length", Constraint::KeyLength),
    ("duration", Constraint::Days),
    ("alternative_names", Constraint::Hosts),
    ("extended_key_usage", Constraint::SomeOf(EXTENDED_USAGES)),
    ("key_usage", Constraint::SomeOf(USAGES)),
];

/// One reason why CredHub would refuse. Its texts quote no option's value.
pub struct Refusal<'a> {
    pub at: &'a Node,
    pub why: String,
    pub help: String,
}

/// `declaration` is an entry of `variables`, and `kind` its type in lower case.
pub fn refusals<'a>(declaration: &'a Node, kind: &str) -> Vec<Refusal<'a>> {
    let known = match kind {
        "password" | "user" => PASSWORD,
        "rsa" => RSA,
        "ssh" => SSH,
        _ => CERTIFICATE,
    };
    let mut found = Vec::new();
    for (key, value) in declaration.entries_of("options") {
        match known.iter().find(|(name, _)| key.as_str() == Some(name)) {
            Some((name, constraint)) => found.extend(invalid_option(name, *constraint, value)),
            None if key.is_unknown() => return found,
            None => found.push(unknown_option(key, kind, known)),
        }
    }
    let options = declaration.get("options");
    if !found.is_empty() || options.is_some_and(Node::is_unknown) {
        return found;
    }
    match kind {
        "password" | "user" => found.extend(options.and_then(no_characters)),
        "certificate" => {
            found.extend(no_subject(declaration).or_else(|| invalid_signer(declaration)))
        }
        _ => {}
    }
    found
}

fn refusal<'a>(at: &'a Node, why: impl Into<String>, help: impl Into<String>) -> Refusal<'a> {
    Refusal {
        at,
        why: why.into(),
        help: help.into(),
    }
}

fn unknown_option<'a>(key: &'a Node, kind: &str, known: &[(&str, Constraint)]) -> Refusal<'a> {
    let names: Vec<&str> = known.iter().map(|(name, _)| *name).collect();
    let help = match wording::nearest(&key.key_text(), names.iter().copied()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("the options are {}", names.join(", ")),
    };
    let why = format!("{} is no option of the type {kind}", key_name::phrase(key));
    refusal(key, why, help)
}

fn invalid_option<'a>(name: &str, constraint: Constraint, value: &'a Node) -> Option<Refusal<'a>> {
    if value.is_null() || value.is_unknown() {
        return None;
    }
    let (values, what) = match (constraint, value.as_list()) {
        (Constraint::Hosts | Constraint::SomeOf(_), Some(items)) => {
            (items, format!("an entry of `{name}`"))
        }
        (Constraint::Hosts | Constraint::SomeOf(_), None) => {
            let why = format!("`{name}` is {}", value.kind());
            return Some(refusal(value, why, "make it a list"));
        }
        _ => (std::slice::from_ref(value), format!("`{name}`")),
    };
    let mut known = values.iter().filter(|value| !value.is_unknown());
    let invalid = known.find(|value| !constraint.is_met_by(value))?;
    let help = format!("it must be {}", constraint.description());
    Some(refusal(invalid, format!("{what} is not valid"), help))
}

impl Constraint {
    /// CredHub's JSON reader takes a number or a flag in quotes too.
    fn is_met_by(self, value: &Node) -> bool {
        let Some(text) = value.text() else {
            return false;
        };
        let number = text.trim().parse::<f64>().ok().map(|number| number as i128);
        match self {
            Self::Flag => {
                is_on(Some(value))
                    || value.as_int().is_some()
                    || text.is_empty()
                    || text.eq_ignore_ascii_case("false")
            }
            Self::Integer => number.is_some(),
            Self::Text => true,
            Self::Subject(longest) => text.chars().count() <= longest,
            Self::KeyLength => number.is_some_and(|bits| KEY_LENGTHS.contains(&bits)),
            Self::Days => number.is_some_and(|days| (1..=MAX_DAYS).contains(&days)),
            Self::Hosts => is_host(&text),
            Self::SomeOf(choices) => choices.contains(&&*text),
        }
    }

    fn description(self) -> String {
        match self {
            Self::Flag => "true or false".to_owned(),
            Self::Integer => "an integer".to_owned(),
            Self::Text => "a string".to_owned(),
            Self::Subject(longest) => format!("a string of at most {longest} characters"),
            Self::KeyLength => format!("one of {}", wording::list(KEY_LENGTHS)),
            Self::Days => format!("from 1 to {MAX_DAYS} days"),
            Self::Hosts => "an IP address or a domain name, which may start with `*.`".to_owned(),
            Self::SomeOf(choices) => format!("one of {}", choices.join(", ")),
        }
    }
}

pub fn is_on(flag: Option<&Node>) -> bool {
    match flag.map(|flag| &flag.value) {
        Some(Value::Bool(flag)) => *flag,
        Some(Value::Int(number)) => *number != 0,
        Some(Value::Str(text)) => text.eq_ignore_ascii_case("true"),
        _ => false,
    }
}

fn is_host(text: &str) -> bool {
    text.chars().count() <= MAX_DOMAIN_LENGTH
        && (text.parse::<IpAddr>().is_ok() || is_domain(text) || is_wildcard(text))
}

fn is_domain(text: &str) -> bool {
    let name = text.strip_suffix('.').unwrap_or(text);
    let last = name.rsplit('.').next().unwrap_or_default();
    name.split('.').all(is_label) && !last.starts_with(|c: char| c.is_ascii_digit())
}

fn is_label(label: &str) -> bool {
    (1..=63).contains(&label.chars().count())
        && label.trim_matches(['-', '_']) == label
        && label
            .chars()
            .all(|c| !c.is_ascii() || c.is_ascii_alphanumeric() || "-_".contains(c))
}

/// `*.a.b`. CredHub lets the star, or the labels, be left out.
fn is_wildcard(text: &str) -> bool {
    let mut labels = text.strip_prefix('*').unwrap_or(text).split('.');
    labels.next() == Some("")
        && labels.all(|label| {
            !label.is_empty() && label.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
        })
}

fn no_characters(options: &Node) -> Option<Refusal<'_>> {
    let special = options.get("include_special");
    if !EXCLUSIONS.iter().all(|name| is_on(options.get(name)))
        || is_on(special)
        || special.is_some_and(Node::is_unknown)
    {
        return None;
    }
    let why = "its options exclude every character";
    Some(refusal(options, why, "allow one class of them"))
}

fn no_subject(declaration: &Node) -> Option<Refusal<'_>> {
    let links = declaration.get("consumes");
    if links.is_some_and(|links| links.is_unknown() || links.get("common_name").is_some()) {
        return None;
    }
    for (name, constraint) in CERTIFICATE {
        if matches!(constraint, Constraint::Subject(_)) && text_option(declaration, name).is_some()
        {
            return None;
        }
    }
    let name = declaration.get("name")?;
    let help = "add `common_name` to its `options`";
    Some(refusal(name, "the certificate has no subject", help))
}

fn invalid_signer(declaration: &Node) -> Option<Refusal<'_>> {
    let self_sign = option(declaration, "self_sign");
    if text_option(declaration, "ca").is_some() {
        let flag = self_sign.filter(|_| is_on(self_sign))?;
        let why = "it has both `ca` and `self_sign`";
        return Some(refusal(flag, why, "keep one"));
    }
    for flag in [self_sign, option(declaration, "is_ca")] {
        if is_on(flag) || flag.is_some_and(Node::is_unknown) {
            return None;
        }
    }
    let help = "add `ca`, `is_ca: true` or `self_sign: true` to its `options`";
    let name = declaration.get("name")?;
    Some(refusal(name, "nothing signs the certificate", help))
}

pub fn option<'a>(declaration: &'a Node, name: &str) -> Option<&'a Node> {
    declaration.get("options")?.get_non_null(name)
}

/// An empty string counts as not given.
pub fn text_option<'a>(declaration: &'a Node, name: &str) -> Option<&'a Node> {
    option(declaration, name).filter(|value| value.as_str() != Some(""))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bosh::interpolate::{Variables, fill};
    use crate::test_support::parse;

    fn is_refused(kind: &str, options: &str) -> bool {
        let written = parse(&format!("{{name: a, options: {{{options}}}}}"));
        let filled = fill(&written, &mut Variables::default(), &mut |_, _| Ok(None)).unwrap();
        !refusals(&filled.document, kind).is_empty()
    }

    fn is_leaf_refused(options: &str) -> bool {
        is_refused("certificate", &format!("ca: c, common_name: a, {options}"))
    }

    #[test]
    fn a_certificate_needs_a_subject_and_one_signer() {
        assert!(is_refused("certificate", "common_name: a"));
        assert!(!is_refused("certificate", "country: US, is_ca: true"));
        assert!(!is_refused(
            "certificate",
            "common_name: ((a)), self_sign: ((b))"
        ));
    }

    #[test]
    fn each_option_has_its_bounds() {
        for invalid in [
            "duration: 0",
            "duration: 3651",
            "key_usage: crl_sign",
            "is_ca: maybe",
            "name: x",
        ] {
            assert!(is_leaf_refused(invalid), "{invalid}");
        }
        assert!(!is_leaf_refused(
            "key_length: '4096', duration: 3650, key_usage: [crl_sign, ((more))]"
        ));
    }

    #[test]
    fn an_alternative_name_is_an_address_or_a_domain() {
        for good in [
            "10.0.0.1",
            "::1",
            "a_b.example.",
            "*.a-b.example",
            "localhost",
        ] {
            assert!(is_host(good), "{good}");
        }
        for bad in ["a.example:443", "_.a", "a.*.b", "*.a_b", "10.0.0.256"] {
            assert!(!is_host(bad), "{bad}");
        }
    }

    #[test]
    fn a_password_keeps_some_characters() {
        let none = "exclude_lower: true, exclude_upper: true, exclude_number: true";
        assert!(!is_refused(
            "user",
            &format!("{none}, include_special: true, length: 1")
        ));
        assert!(is_refused("rsa", "ssh_comment: x"));
        assert!(!is_refused("ssh", "ssh_comment: x"));
    }
}
