//! References that do not fit the declared type of a variable that is yet to be generated, such as
//! `((tls.cert))`, or a whole certificate inside a string.

use std::collections::HashMap;

use super::placeholders::{self, Placeholder};
use crate::bosh::interpolate::{Declaration, Reference, references};
use crate::diagnostic::{Diagnostic, Rule, Severity, Topic, wording};
use crate::rules::Subject;
use crate::rules::variables::declarations;
use crate::rules::walk::InputRule;
use crate::yaml::Node;

#[derive(Default)]
pub struct UnknownPart;

impl InputRule for UnknownPart {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        let mut valueless = HashMap::new();
        for declaration in declarations(subject) {
            if subject.variables.get(&declaration.name).is_none() {
                valueless
                    .entry(declaration.name.as_str())
                    .or_insert(declaration);
            }
        }
        for Placeholder { node, is_scanned } in placeholders::all(subject) {
            // Scan the text as it was written: brackets in a filled-in value may be part of a
            // secret.
            let written = node
                .origin
                .as_ref()
                .map_or(node.key_text(), |origin| origin.written().into());
            for reference in references(&written) {
                let Some(declaration) = valueless.get(reference.variable()) else {
                    continue;
                };
                let Some(mut finding) = misuse(node, &written, &reference, declaration) else {
                    continue;
                };
                if !is_scanned && !subject.variables.has_store {
                    finding = finding.with_severity(Severity::Warning);
                }
                findings.push(
                    finding
                        .with_related(&declaration.span, "declared here")
                        .about(Topic::Variable(reference.name.to_owned())),
                );
            }
        }
    }
}

fn parts_of(kind: &str) -> Option<&'static [&'static str]> {
    Some(match kind.to_lowercase().as_str() {
        "password" => &[],
        "certificate" => &["ca", "certificate", "private_key"],
        "rsa" => &["private_key", "public_key"],
        "ssh" => &["private_key", "public_key", "public_key_fingerprint"],
        "user" => &["username", "password", "password_hash"],
        _ => return None,
    })
}

fn misuse(
    node: &Node,
    written: &str,
    reference: &Reference<'_>,
    declaration: &Declaration,
) -> Option<Diagnostic> {
    let Declaration { name, kind, .. } = declaration;
    let parts = parts_of(kind)?;
    let message = match reference.name.split_once('.') {
        Some((_, part)) if parts.contains(&part) || part.split('.').any(str::is_empty) => {
            return None;
        }
        Some((_, part)) => format!("`{name}` is of the type {kind}, which has no `{part}`"),
        None if parts.is_empty() || reference.written == written => return None,
        None => {
            format!("`{name}` is of the type {kind}, which is a map and cannot go inside a string")
        }
    };
    let help = match parts {
        [] => format!("write `(({name}))`"),
        _ => format!("its parts are {}", wording::names(parts)),
    };
    Some(node.finding(Rule::VariableInvalid, message).with_help(help))
}
