//! Keys of a job's spec that BOSH ignores, or that are given twice.

use super::SurveyedJob;
use crate::diagnostic::{Diagnostic, Rule, wording};
use crate::yaml::{self, Dialect, Node};

const SPEC_KEYS: &[&str] = &[
    "name",
    "description",
    "templates",
    "packages",
    "properties",
    "provides",
    "consumes",
    "engine",
    "logs",
];
const PROPERTY_KEYS: &[&str] = &[
    "description",
    "default",
    "example",
    "examples",
    "type",
    "renamed_from",
];
const LINK_KEYS: &[&str] = &["name", "type", "optional", "properties"];

pub fn check(SurveyedJob { job, .. }: &SurveyedJob<'_>) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    if let Some(source) = job.spec.span.source() {
        // Loading dropped the parser's warnings, so the spec is parsed again to get them.
        _ = yaml::parse(source, Dialect::Psych, &mut findings);
    }
    for key in unknown_keys(&job.spec, SPEC_KEYS) {
        let value = job.spec.get(&key.key_text());
        let holds_anchor = value.is_some_and(|value| value.span.text().starts_with('&'));
        if !holds_anchor {
            let what = format!("the spec of job `{}`", job.name);
            findings.push(ignored(key, &what, SPEC_KEYS));
        }
    }
    // Authors add keys of their own to properties and links, so only a likely typo is reported.
    for (name, definition) in job.spec.entries_of("properties") {
        let what = format!("property `{}`", name.key_text());
        findings.extend(misspelt_keys(definition, &what, PROPERTY_KEYS));
    }
    for section in ["provides", "consumes"] {
        for link in job.spec.items_of(section) {
            findings.extend(misspelt_keys(link, "a link", LINK_KEYS));
        }
    }
    findings
}

fn unknown_keys<'a>(map: &'a Node, known: &[&str]) -> impl Iterator<Item = &'a Node> {
    map.entries()
        .map(|(key, _)| key)
        .filter(|key| !known.contains(&&*key.key_text()))
}

fn misspelt_keys(map: &Node, what: &str, known: &[&str]) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for key in unknown_keys(map, known) {
        if wording::nearest(&key.key_text(), known.iter().copied()).is_some() {
            findings.push(ignored(key, what, known));
        }
    }
    findings
}

fn ignored(key: &Node, what: &str, known: &[&str]) -> Diagnostic {
    let name = key.key_text();
    key.finding(Rule::UnknownKey, format!("BOSH ignores `{name}` in {what}"))
        .with_help(format!("the keys here are {}", known.join(", ")))
        .suggesting(&name, known.iter().copied())
}
