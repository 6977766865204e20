//! Values that are not the port, address, CIDR block or URL that the spec or the name calls for.

use std::net::IpAddr;
use std::sync::LazyLock;

use ipnet::IpNet;
use regex::Regex;

use crate::base::words::Words;
use crate::bosh::interpolate::references;
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::Subject;
use crate::rules::walk::{InputRule, ValueVisit};
use crate::yaml::{self, Node};

/// Text of digits, dots and at most one slash, which can only be meant as an address.
static NUMERIC: LazyLock<Regex> = LazyLock::new(|| yaml::pattern(r"^\d+(\.\d+){1,4}(/\d*)?$"));

/// A scheme with a character missing or added, or written twice: `htps://`, `https://https://`.
static BROKEN_SCHEME: LazyLock<Regex> = LazyLock::new(|| {
    yaml::pattern(
        r"(?i)^(?:https?(?://|;/|::|:/[^/]|:[a-z]|:///|:\\|://https?:)|(?:ht|htt|htp|htt?s|hps|htps|ttps?|htttps?|httpss|htpps?|htt?sp)://)",
    )
});

static HOST_AND_PORT: LazyLock<Regex> = LazyLock::new(|| {
    yaml::pattern(r"(?i)^https?://(?:[^/?#]*@)?(\[[^\]]*\]|[^/?#:,]*)(?::([^/?#,]*))?")
});

#[derive(Default)]
pub struct Malformed;

impl InputRule for Malformed {
    fn visit_value(
        &mut self,
        _: &Subject<'_>,
        value: &ValueVisit<'_>,
        findings: &mut Vec<Diagnostic>,
    ) {
        // A job's schema is exact, so nothing is guessed for a job that has one.
        if value.spec.is_none_or(|job| job.schema.is_some()) || value.node.as_bool().is_some() {
            return;
        }
        let text = value.node.key_text();
        let hint = value.hint.and_then(Node::as_str).unwrap_or_default();
        let fault = port_fault(&value.name, &text)
            .or_else(|| address_fault(&value.name, hint, &text))
            .or_else(|| url_fault(&value.name, hint, &text));
        if let Some((fault, help)) = fault {
            findings.push(
                value
                    .finding(Rule::MalformedValue, format!("{} {fault}", value.phrase()))
                    .with_help(help),
            );
        }
    }

    /// The text around a variable can be malformed too, as in `https//((domain))`.
    fn visit_unknown_value(
        &mut self,
        subject: &Subject<'_>,
        value: &ValueVisit<'_>,
        findings: &mut Vec<Diagnostic>,
    ) {
        if !value.node.key_text().starts_with("((") {
            self.visit_value(subject, value, findings);
        }
    }
}

type MessageAndHelp = (&'static str, &'static str);

fn port_fault(name: &str, text: &str) -> Option<MessageAndHelp> {
    // Jobs take -1 for "off".
    let is_out_of_range = text
        .parse::<i128>()
        .is_ok_and(|number| !(-1..=65535).contains(&number));
    (is_out_of_range && Words::of_key(name).ends_in(&["port", "ports"]))
        .then_some(("is no port", "ports go from 1 to 65535"))
}

fn address_fault(name: &str, hint: &str, text: &str) -> Option<MessageAndHelp> {
    if !NUMERIC.is_match(text) || text.parse::<IpNet>().is_ok() || text.parse::<IpAddr>().is_ok() {
        return None;
    }
    let words = Words::of_key(name);
    if hint.parse::<IpNet>().is_ok() || words.ends_in(&["cidr", "cidrs"]) {
        return Some((
            "is no CIDR block",
            "write four numbers up to 255 and a prefix up to 32, as in 10.0.0.0/16",
        ));
    }
    (hint.parse::<IpAddr>().is_ok() || words.ends_in(&["ip", "ips"]))
        .then_some(("is no IP address", "write four numbers up to 255"))
}

fn url_fault(name: &str, hint: &str, text: &str) -> Option<MessageAndHelp> {
    let wants_http = hint.starts_with("http://") || hint.starts_with("https://");
    let may_be_faulty = wants_http || text.contains([':', '/']);
    if !may_be_faulty
        || !(wants_http || Words::of_key(name).ends_in(&["url", "urls", "uri", "uris", "endpoint"]))
    {
        return None;
    }
    let help = "write it as https://HOST:PORT/PATH";
    if BROKEN_SCHEME.is_match(text) {
        return Some(("is no URL, since its scheme is mistyped", help));
    }
    let mut filled = text.to_owned();
    for reference in references(text) {
        filled = filled.replace(reference.written, "1");
    }
    let Some(parts) = HOST_AND_PORT.captures(filled.trim_end()) else {
        let is_a_host =
            text.contains('.') && !text.contains("://") && text.starts_with(char::is_alphanumeric);
        return (wants_http && is_a_host)
            .then_some(("has no scheme, unlike the URL in the spec", help));
    };
    // Some jobs fill in patterns of their own.
    if filled.contains(['{', '$', '%', '<', '*']) {
        return None;
    }
    if parts[1].is_empty() || parts[1].contains(' ') || parts[1].contains("..") {
        return Some(("is no URL, since its host is malformed", help));
    }
    let port = parts.get(2)?.as_str();
    (!port.is_empty() && port.parse::<u16>().is_err())
        .then_some(("is no URL, since its port is none", help))
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::{against_spec, with_job};

    const SPEC: &str = "properties: {port: {}, report: {}, pool: {default: [10.0.0.0/8]}, \
                        bind: {default: 0.0.0.0}, login: {example: 'https://a'}, db_url: {}}";

    fn count(properties: &str) -> usize {
        against_spec(SPEC, &with_job(&format!("properties: {{{properties}}}"))).len()
    }

    #[test]
    fn a_typo_is_found() {
        for properties in [
            "port: 65536",
            "port: '70000'",
            "pool: [10.0.0.0/33]",
            "pool: [10.0.0/8]",
            "bind: 10.0.0.256",
            "login: 'https://https://a'",
            "login: a.example",
            "db_url: 'htps://a'",
            "db_url: 'http://a:99999/x'",
            "db_url: 'http://a b'",
        ] {
            assert_eq!(count(properties), 1, "{properties}");
        }
    }

    #[test]
    fn a_value_that_may_be_intended_passes() {
        for properties in [
            "port: -1",
            "report: 70000",
            "pool: [10.0.0.1, 'fd00::/8', auto]",
            "bind: localhost",
            "login: ((url))/x",
            "login: ''",
            "login: 'https://u:p@[::1]:((port))/x y'",
            "db_url: a.example:5432",
            "db_url: 'jdbc:mysql://a'",
            "db_url: 'http://a:1,http://b:2'",
            "db_url: 'http://{host}:{port}'",
        ] {
            assert_eq!(count(properties), 0, "{properties}");
        }
    }
}
