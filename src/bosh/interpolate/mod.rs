//! Applies ops files and fills in variables by the bosh CLI's rules. Every value keeps its span.

pub mod credhub;
mod declarations;
mod exported;
mod fill;
pub mod fragment_name;
mod log;
pub mod names;
pub mod ops;
mod patch;
mod path_error;
pub mod pointer;
mod reference;
pub mod rotation;
#[cfg(test)]
mod tests;
mod variables;

use std::path::PathBuf;

pub use declarations::{Declaration, read as read_declarations};
pub use fill::{Filled, fill};
pub use log::{OpEffect, OpsLog};
pub use reference::{Reference, references, whole_reference};
pub use variables::{CredHubScope, Variables, read_store};

use crate::base::source::Span;
use crate::diagnostic::{Diagnostic, Error, Rule, Topic, wording};
use crate::yaml::{Documents, Node, Value};

/// Applies ops files in order. It stops at the first op that fails, since later ones build on it.
pub fn apply_ops(
    document: &mut Node,
    files: &[PathBuf],
    documents: &Documents,
    findings: &mut Vec<Diagnostic>,
) -> Result<OpsLog, Error> {
    let mut all = Vec::new();
    let mut malformed = Vec::new();
    for path in files {
        let file = documents.config(path, findings)?;
        all.extend(ops::parse(&file, &mut malformed));
    }
    if !malformed.is_empty() {
        return Err(Error::invalid(malformed));
    }
    let mut log = OpsLog::default();
    let mut indexes = names::NameIndexes::default();
    for op in &all {
        op.apply(document, &mut log, &mut indexes)?;
    }
    Ok(log)
}

/// The value at an ops-file path. An unresolved variable counts as its text, `((name))`.
pub fn value_at(document: &Node, path: &str) -> Result<Node, Diagnostic> {
    let pointer = pointer::Pointer::parse(path).map_err(|why| {
        Diagnostic::without_span(Rule::OpsInvalid, format!("invalid path `{path}`: {why}"))
    })?;
    let document = document.map_scalars(&|scalar| match &scalar.value {
        Value::Unknown(text) => scalar.with_value(text.as_ref()),
        _ => scalar.clone(),
    });
    patch::find(&document, &pointer)
        .map_err(|error| error.explain(Rule::OpsFailed, &Span::default(), "the path", &pointer))
}

/// Whether an ops-file path leads to something. An optional step that finds nothing gives null, so
/// a null counts only on a path that has no such step.
pub fn has_value_at(document: &Node, path: &pointer::Pointer) -> bool {
    match patch::find(document, path) {
        Ok(found) => {
            !found.is_null()
                || !path
                    .segments
                    .iter()
                    .any(|segment| segment.written.ends_with('?'))
        }
        Err(error) => matches!(error.problem, path_error::PathProblem::Matches(2..)),
    }
}

/// The finding for a variable that is needed and has no value, or for a part such as `tls.ca`.
pub fn missing_variable(name: &str, span: &Span) -> Diagnostic {
    if let Some((variable, part)) = name.split_once('.')
        && credhub::PARTS.contains(&part)
    {
        let message = format!("the CredHub exports lack the `{part}` of `{variable}`");
        let help = match part {
            "ca" => "also export the credential that its `ca_name` names",
            _ => "export it again, or add this key to its value",
        };
        return Diagnostic::new(Rule::VariableMissing, span, message)
            .about(Topic::Variable(variable.to_owned()))
            .with_help(help);
    }
    let message = format!("variable `{name}` has no value");
    Diagnostic::new(Rule::VariableMissing, span, message)
        .about(Topic::Variable(name.to_owned()))
        .with_help("give it with -v, --var-file, -l, --vars-env or --vars-store")
}

/// One finding for each variable left in `node`.
pub fn missing_variables_in(node: &Node) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for unknown in node.unknowns() {
        for reference in references(&unknown.key_text()) {
            let name = if credhub::has_missing_part(unknown, reference.name) {
                reference.name
            } else {
                reference.variable()
            };
            findings.push(missing_variable(name, &unknown.span));
        }
    }
    findings
}

/// One finding for each variable that none of the documents asked for.
pub fn unused_variables(
    variables: &Variables,
    documents: &[&Filled],
    is_needed: impl Fn(&str, &Span) -> bool,
) -> Vec<Diagnostic> {
    let missing: Vec<&str> = documents
        .iter()
        .flat_map(|filled| filled.missing.keys().map(String::as_str))
        .collect();
    let mut findings = Vec::new();
    for (name, span, _) in variables.supplied() {
        let asks = |filled: &&Filled| filled.looked_up.contains_key(name);
        if is_needed(name, span) || documents.iter().any(asks) {
            continue;
        }
        if variables.has_cut_name(name) {
            let predicate = "is given but never used";
            findings.push(fragment_name::finding(
                Rule::UnusedVariable,
                span,
                predicate,
            ));
            continue;
        }
        let message = format!("variable `{name}` is given but never used");
        let mut finding = Diagnostic::new(Rule::UnusedVariable, span, message)
            .about(Topic::Variable(name.to_owned()))
            .with_help("remove it, or use it in the manifest");
        if findings.len() < wording::MAX_SUGGESTIONS {
            finding = finding.suggesting(name, missing.iter().copied());
        }
        findings.push(finding);
    }
    findings
}
