//! The manifest's `variables:`: reading its entries, and dropping those that have a value.

use std::collections::HashMap;

use super::Filled;
use crate::base::source::Span;
use crate::diagnostic::{Diagnostic, Rule};
use crate::yaml::Node;

/// An entry of the manifest's `variables:`.
#[derive(Clone)]
pub struct Declaration {
    pub name: String,
    pub kind: String,
    pub options: Node,
    pub span: Span,
}

impl Declaration {
    /// The variable that its `ca` option names.
    pub fn signer(&self) -> Option<&str> {
        let name = self.options.get("ca")?.as_str()?;
        (!name.is_empty()).then_some(name)
    }
}

pub fn read(document: &Node) -> Result<Vec<Declaration>, Diagnostic> {
    let Some(list) = document.get_non_null("variables") else {
        return Ok(Vec::new());
    };
    let Some(entries) = list.as_list() else {
        return Err(wrong_type(list, "`variables`", "a list"));
    };
    entries
        .iter()
        .filter(|entry| !entry.is_null())
        .map(read_entry)
        .collect()
}

fn read_entry(entry: &Node) -> Result<Declaration, Diagnostic> {
    if entry.as_map().is_none() {
        return Err(wrong_type(entry, "an entry of `variables`", "a map"));
    }
    Ok(Declaration {
        name: text_or_empty(entry, "name")?,
        kind: text_or_empty(entry, "type")?,
        options: entry.get("options").cloned().unwrap_or_default(),
        span: entry.get("name").unwrap_or(entry).span.clone(),
    })
}

fn text_or_empty(entry: &Node, key: &str) -> Result<String, Diagnostic> {
    let Some(value) = entry.get_non_null(key) else {
        return Ok(String::new());
    };
    let what = format!("a variable's `{key}`");
    let text = value.text().map(String::from);
    text.ok_or_else(|| wrong_type(value, &what, "a string"))
}

fn wrong_type(node: &Node, what: &str, expected: &str) -> Diagnostic {
    let message = format!("{what} must be {expected}, not {}", node.kind());
    node.finding(Rule::WrongType, message)
}

impl Filled {
    pub fn has_value(&self, name: &str) -> bool {
        self.looked_up.get(name).is_some_and(Option::is_some)
    }

    /// The document as the bosh CLI prints it: declarations that have a value are dropped.
    pub fn without_resolved_declarations(&self) -> Result<Node, Diagnostic> {
        self.check_dropped_names()?;
        let mut document = self.document.clone();
        if let Some(root) = document.as_map_mut()
            && let Some(list) = root.get_mut("variables").and_then(Node::as_list_mut)
        {
            list.retain(|entry| !name_of(entry).is_some_and(|name| self.has_value(name)));
        }
        Ok(document)
    }

    /// The bosh CLI drops an entry by its name, which must match exactly one.
    fn check_dropped_names(&self) -> Result<(), Diagnostic> {
        let mut counts: HashMap<&str, usize> = HashMap::new();
        let entries = self.document.items_of("variables");
        for name in entries.iter().filter_map(name_of) {
            *counts.entry(name).or_default() += 1;
        }
        for Declaration { name, span, .. } in self.declarations.iter().rev() {
            if !self.has_value(name) {
                continue;
            }
            let Some(&count) = counts.get(name.as_str()) else {
                let message = "a declared variable's name must be plain text";
                return Err(Diagnostic::new(Rule::VariableInvalid, span, message));
            };
            if count > 1 {
                let message = format!("variable `{name}` is declared twice");
                return Err(Diagnostic::new(Rule::DuplicateName, span, message));
            }
        }
        Ok(())
    }
}

fn name_of(entry: &Node) -> Option<&str> {
    entry.get("name")?.as_str()
}
