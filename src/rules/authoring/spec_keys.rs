//! Keys of a job's spec that BOSH ignores, or that a later one hides.

use super::Surveyed;
use crate::diagnostic::{Diagnostic, Rule, wording};
use crate::yaml::{self, Dialect, Node};

const OF_SPEC: &[&str] = &[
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
const OF_PROPERTY: &[&str] = &[
    "description",
    "default",
    "example",
    "examples",
    "type",
    "renamed_from",
];
const OF_LINK: &[&str] = &["name", "type", "optional", "properties"];

pub fn check(Surveyed { job, .. }: &Surveyed<'_>) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    if let Some(source) = job.spec.span.source() {
        // Loading has read the spec already, and kept no warning.
        _ = yaml::parse(source, Dialect::Psych, &mut findings);
    }
    for key in unknown_keys(&job.spec, OF_SPEC) {
        let holds_anchor = job
            .spec
            .get(&key.key_text())
            .is_some_and(|value| value.span.text().starts_with('&'));
        if !holds_anchor {
            findings.push(ignored(
                key,
                &format!("the spec of job `{}`", job.name),
                OF_SPEC,
            ));
        }
    }
    // Authors keep notes of their own in these, so only a slip counts.
    for (name, definition) in job.spec.entries_of("properties") {
        findings.extend(slips(
            definition,
            &format!("property `{}`", name.key_text()),
            OF_PROPERTY,
        ));
    }
    for link in job
        .spec
        .items_of("provides")
        .iter()
        .chain(job.spec.items_of("consumes"))
    {
        findings.extend(slips(link, "a link", OF_LINK));
    }
    findings
}

fn unknown_keys<'a>(map: &'a Node, known: &[&str]) -> impl Iterator<Item = &'a Node> {
    map.entries()
        .map(|(key, _)| key)
        .filter(|key| !known.contains(&&*key.key_text()))
}

fn slips(map: &Node, what: &str, known: &[&str]) -> Vec<Diagnostic> {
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
