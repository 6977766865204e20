//! Declared, given and misread variables.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;

use crate::bosh::interpolate::{self, Declaration, Filled};
use crate::bosh::manifest::Name;
use crate::bosh::release::Engine;
use crate::diagnostic::{Diagnostic, Rule, Severity, wording};
use crate::rules::Subject;
use crate::yaml::{self, Node};

const TYPES: [&str; 7] = [
    "password",
    "certificate",
    "rsa",
    "ssh",
    "user",
    "value",
    "json",
];

pub fn check(subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
    let declarations: Vec<&Declaration> = subject
        .documents
        .iter()
        .flat_map(|filled| &filled.declarations)
        .collect();
    let positions: HashMap<&str, usize> = declarations
        .iter()
        .enumerate()
        .rev()
        .map(|(position, declaration)| (declaration.name.as_str(), position))
        .collect();
    let mut authorities = HashSet::new();
    for (position, declaration) in declarations.iter().enumerate() {
        let Some(ca) =
            Name::at(&declaration.options, "ca").filter(|ca| !ca.as_str().contains("(("))
        else {
            continue;
        };
        // An absolute name belongs to the config server, outside this deployment.
        let is_available = subject.variables.get(ca.as_str()).is_some();
        match positions.get(ca.as_str()) {
            Some(&later) if later > position && !is_available => {
                let finding = ca.finding(
                    Rule::CaOrder,
                    format!(
                        "`{}` is signed by `{ca}`, which is declared after it",
                        declaration.name
                    ),
                );
                findings.push(
                    finding
                        .with_related(&declarations[later].span, "the CA")
                        .with_help("variables are generated in order: move the CA up"),
                );
            }
            None if !is_available && !ca.as_str().starts_with('/') => {
                let finding = ca.finding(
                    Rule::UndeclaredCa,
                    format!(
                        "`{}` is signed by `{ca}`, which is neither declared nor given",
                        declaration.name
                    ),
                );
                let declared = declarations
                    .iter()
                    .map(|other| other.name.as_str())
                    .take_while(|_| findings.len() < wording::MOST_SUGGESTIONS);
                findings.push(
                    finding
                        .with_help("declare it, unless the config server has it already")
                        .suggesting(ca.as_str(), declared),
                );
            }
            _ => {}
        }
        authorities.insert(ca.as_str().to_owned());
    }
    for entry in subject.world.deployment.root.items_of("variables") {
        findings.extend(declaration_fault(subject, entry));
    }
    let documents: Vec<&Filled> = subject.documents.iter().collect();
    findings.extend(interpolate::unused_variables(
        subject.variables,
        &documents,
        |name, span| authorities.contains(name) || subject.project_uses.has_variable(name, span),
    ));
    misread_brackets(subject, findings);
}

fn declaration_fault(subject: &Subject<'_>, entry: &Node) -> Option<Diagnostic> {
    let (name, kind) = (
        Name::at(entry, "name")?,
        Name::at(entry, "type").filter(Name::is_known)?,
    );
    if !TYPES.contains(&kind.as_str()) && subject.variables.get(name.as_str()).is_none() {
        let finding = kind.finding(
            Rule::InvalidValue,
            format!("variable `{name}` has the unknown type `{kind}`"),
        );
        return Some(
            finding
                .with_help(format!("the types are {}", TYPES.join(", ")))
                .suggesting(kind.as_str(), TYPES),
        );
    }
    let (key, _) = entry
        .entry("consumes")
        .filter(|(_, links)| kind.as_str() != "certificate" && links.entries().next().is_some())?;
    Some(key.finding(
        Rule::RefusedKey,
        format!("`{name}` cannot consume a link, since it is no certificate"),
    ))
}

/// The bosh CLI leaves text such as `$((1+2))` alone, but the Director takes it for a variable with a bad name.
fn misread_brackets(subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
    static BRACKETS: LazyLock<Regex> = LazyLock::new(|| yaml::pattern(r"\(\((.*?)\)\)"));
    let is_name = |name: &str| {
        !name.is_empty()
            && !name.contains("//")
            && !name.ends_with('/')
            && name
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"_-./!".contains(&byte))
    };
    let mut built_in = HashSet::new();
    for (_, planned) in subject
        .plan
        .jobs()
        .filter(|(_, planned)| planned.job().is_some_and(|job| job.engine == Engine::Jinja))
    {
        planned
            .given
            .walk(&mut |node| _ = built_in.insert(node.span.key()));
    }
    subject.world.deployment.root.walk(&mut |node| {
        if node
            .text()
            .is_some_and(|text| text.contains("((") && BRACKETS.captures_iter(&text).any(|found| !is_name(&found[1])))
        {
            let finding = node.finding(
                Rule::VariableInvalid,
                "the Director takes the double brackets in this value for a variable, and refuses its name",
            );
            // A value from a config server is not scanned again, and a Jinja job is not the Director's to render.
            let is_certain = node.origin.is_none() && !built_in.contains(&node.span.key());
            findings.push(
                finding
                    .with_severity(if is_certain { Severity::Error } else { Severity::Warning })
                    .with_help("write a name without blanks, or avoid `((` in plain text"),
            );
        }
    });
}
