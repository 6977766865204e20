//! The texts inside Kubernetes Secrets and ConfigMaps.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::base::source::{Source, Span};
use crate::diagnostic::{Diagnostic, Edit, Severity};
use crate::yaml::Node;

/// One value of a Secret or a ConfigMap.
pub struct Embedded<'a> {
    /// `Secret/cloud-config/cloud.conf`.
    pub label: String,
    pub node: &'a Node,
    /// None if it should be base64, and is not.
    pub bytes: Option<Vec<u8>>,
}

/// Each object of a document. A `List` has its items.
pub fn of_document(document: &Node) -> Vec<&Node> {
    let kind = document.get("kind").and_then(Node::as_str);
    if kind.is_some_and(|kind| kind.ends_with("List")) {
        return document
            .items_of("items")
            .iter()
            .flat_map(of_document)
            .collect();
    }
    // Helm prints an empty document for a template that is switched off.
    Vec::from_iter((!document.is_null()).then_some(document))
}

pub fn values(object: &Node) -> Vec<Embedded<'_>> {
    let kind = object
        .get("kind")
        .and_then(Node::as_str)
        .unwrap_or_default();
    let (plain, encoded) = match kind {
        "Secret" => ("stringData", "data"),
        "ConfigMap" => ("data", "binaryData"),
        _ => return Vec::new(),
    };
    let name = object.get("metadata").and_then(|own| own.get("name"));
    let name = name.map_or("unnamed".into(), Node::key_text);
    let mut values = Vec::new();
    for field in [plain, encoded] {
        for (key, node) in object.entries_of(field) {
            let key = key.key_text();
            // The API server lets the plain text win.
            let is_hidden =
                field == encoded && object.get(plain).is_some_and(|map| map.get(&key).is_some());
            let Some(text) = node.as_str().filter(|_| !is_hidden) else {
                continue;
            };
            let bytes = if field == plain {
                Some(text.as_bytes().to_vec())
            } else {
                BASE64_STANDARD.decode(text.replace(['\r', '\n'], "")).ok()
            };
            let label = format!("{kind}/{name}/{key}");
            values.push(Embedded { label, node, bytes });
        }
    }
    values
}

impl Embedded<'_> {
    /// Moves a finding from the value's own text to the file that holds the object.
    pub fn relocate(&self, finding: Diagnostic) -> Diagnostic {
        let Some(span) = self.in_block(finding.span()) else {
            // In base64 or a quoted string, the nearest place is the whole value.
            if finding.severity() == Severity::Note {
                return finding.moved_to(&self.node.span);
            }
            let line = finding.line().unwrap_or(1);
            let column = finding.column().unwrap_or(1);
            let suffix = format!(" (line {line}, column {column} of {})", self.label);
            return finding
                .moved_to(&self.node.span)
                .with_fix(None)
                .with_suffix(&suffix);
        };
        let fix = finding.fix().cloned().and_then(|mut fix| {
            fix.edits = fix
                .edits
                .iter()
                .map(|edit| self.moved_edit(edit))
                .collect::<Option<_>>()?;
            Some(fix)
        });
        finding.moved_to(&span).with_fix(fix)
    }

    fn moved_edit(&self, edit: &Edit) -> Option<Edit> {
        Some(Edit {
            node: self.in_block(&edit.node)?,
            range: self
                .in_block(&edit.node.source()?.span(edit.range.clone()))?
                .range(),
            text: edit.text.clone(),
        })
    }

    /// The same place in the outer file, if the value is a `|` block. Such a block has the lines
    /// of the value, each after an indent.
    fn in_block(&self, inner: &Span) -> Option<Span> {
        let outer: &Arc<Source> = self.node.span.source()?;
        let (first_line, _) = self.node.span.position()?;
        let (line, _) = inner.position()?;
        let inner_line = inner.source()?.line_range(line);
        let outer_line = outer.line_range(first_line + line);
        let is_same = outer.text[outer_line.clone()].ends_with(inner.line_text());
        if !self.node.span.text().starts_with('|') || !is_same {
            return None;
        }
        let start = outer_line.end - inner_line.end.saturating_sub(inner.range().start);
        Some(outer.span(start..(start + inner.range().len()).min(outer_line.end)))
    }
}
