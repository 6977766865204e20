//! Ops files and variables, with the bosh CLI's rules and every value's place kept.

mod declarations;
mod fill;
mod log;
mod misfit;
pub mod ops;
mod patch;
pub mod pointer;
mod reference;
#[cfg(test)]
mod tests;
mod variables;

use std::path::PathBuf;

pub use declarations::Declaration;
pub use fill::{Filled, fill};
pub use log::{Effect, OpsLog};
pub use reference::{references, whole_reference};
pub use variables::{Variables, read_store};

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
        all.extend(ops::parse(
            &documents.config(path, findings)?,
            &mut malformed,
        ));
    }
    if !malformed.is_empty() {
        return Err(Error::invalid(malformed));
    }
    let mut log = OpsLog::default();
    for op in &all {
        op.apply(document, &mut log)?;
    }
    Ok(log)
}

/// The value at an ops-file path. An unresolved variable counts as the text that it is.
pub fn value_at(document: &Node, path: &str) -> Result<Node, Diagnostic> {
    let pointer = pointer::Pointer::parse(path).map_err(|why| {
        Diagnostic::unplaced(Rule::OpsInvalid, format!("invalid path `{path}`: {why}"))
    })?;
    let document = document.map_scalars(&|scalar| match &scalar.value {
        Value::Unknown(text) => scalar.with_value(text.as_ref()),
        _ => scalar.clone(),
    });
    patch::find(&document, &pointer)
        .map_err(|misfit| misfit.explain(Rule::OpsFailed, &Span::default(), "the path", &pointer))
}

/// The finding for a variable that is needed and has no value.
pub fn missing_variable(name: &str, span: &Span) -> Diagnostic {
    Diagnostic::new(
        Rule::VariableMissing,
        span,
        format!("variable `{name}` has no value"),
    )
    .about(Topic::Variable(name.to_owned()))
    .with_help("give it with -v, --var-file, -l, --vars-env or --vars-store")
}

/// One finding for each variable left in `node`.
pub fn missing_variables_in(node: &Node) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for unknown in node.unknowns() {
        findings.extend(
            references(&unknown.key_text())
                .map(|reference| missing_variable(reference.variable(), &unknown.span)),
        );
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
    for (name, span, _) in variables.iter() {
        if is_needed(name, span)
            || documents
                .iter()
                .any(|filled| filled.asked.contains_key(name))
        {
            continue;
        }
        let message = format!("variable `{name}` is given but never used");
        let mut finding = Diagnostic::new(Rule::UnusedVariable, span, message)
            .about(Topic::Variable(name.to_owned()))
            .with_help("remove it, or use it in the manifest");
        if findings.len() < wording::MOST_SUGGESTIONS {
            finding = finding.suggesting(name, missing.iter().copied());
        }
        findings.push(finding);
    }
    findings
}
