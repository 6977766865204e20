//! Ops files and variables, with the bosh CLI's rules and every value's place kept.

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

use std::collections::HashMap;
use std::path::PathBuf;

pub use fill::{Declaration, Filled, fill};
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

impl Filled {
    pub fn has_value(&self, name: &str) -> bool {
        self.asked.get(name).is_some_and(Option::is_some)
    }

    /// The document as the bosh CLI prints it: declarations that have a value are dropped.
    pub fn without_settled_declarations(&self) -> Result<Node, Diagnostic> {
        let mut document = self.document.clone();
        let name_of = |entry: &Node| entry.get("name").and_then(Node::as_str).map(str::to_owned);
        let mut entries: HashMap<String, usize> = HashMap::new();
        for name in document.items_of("variables").iter().filter_map(name_of) {
            *entries.entry(name).or_default() += 1;
        }
        for declaration in self
            .declarations
            .iter()
            .rev()
            .filter(|declaration| self.has_value(&declaration.name))
        {
            let (name, span) = (&declaration.name, &declaration.span);
            match entries.get(name) {
                Some(1) => {}
                Some(_) => {
                    return Err(Diagnostic::new(
                        Rule::DuplicateName,
                        span,
                        format!("variable `{name}` is declared twice"),
                    ));
                }
                None => {
                    return Err(Diagnostic::new(
                        Rule::VariableInvalid,
                        span,
                        "a declared variable's name must be plain text",
                    ));
                }
            }
        }
        if let Some(list) = document
            .as_map_mut()
            .and_then(|root| root.get_mut("variables"))
            .and_then(Node::as_list_mut)
        {
            list.retain(|entry| !name_of(entry).is_some_and(|name| self.has_value(&name)));
        }
        Ok(document)
    }
}

/// One finding for each variable that none of the documents asked for.
pub fn unused_variables(
    variables: &Variables,
    documents: &[&Filled],
    is_needed: impl Fn(&str, &Span) -> bool,
) -> Vec<Diagnostic> {
    let missing = || {
        documents
            .iter()
            .flat_map(|filled| filled.missing.keys().map(String::as_str))
    };
    variables
        .iter()
        .filter(|(name, span, _)| {
            !is_needed(name, span)
                && !documents
                    .iter()
                    .any(|filled| filled.asked.contains_key(*name))
        })
        .enumerate()
        .map(|(count, (name, span, _))| {
            Diagnostic::new(
                Rule::UnusedVariable,
                span,
                format!("variable `{name}` is given but never used"),
            )
            .about(Topic::Variable(name.to_owned()))
            .with_help("remove it, or use it in the manifest")
            .suggesting(
                name,
                missing().take_while(|_| count < wording::MOST_SUGGESTIONS),
            )
        })
        .collect()
}
