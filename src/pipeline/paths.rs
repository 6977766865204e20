//! Gives each finding the path of its place, such as `/addons/name=dns/include`. A key has that
//! path in place of a line, which changes whenever the file is edited above it.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use crate::base::source::{Exposure, KeyForm, Source, SourceId, Span};
use crate::bosh::interpolate::pointer;
use crate::bosh::manifest::Name;
use crate::bosh::manifest::shape::{self, Shape};
use crate::bosh::plan::PlanInput;
use crate::diagnostic::Diagnostic;
use crate::yaml::{self, Dialect, Node, fragment};

type SpanId = (SourceId, Range<usize>);

pub fn assign(plan_input: &PlanInput, findings: &mut [Diagnostic]) {
    let mut search = PathSearch::default();
    for finding in findings.iter().filter(|found| found.topic().is_none()) {
        search.wanted.extend(span_id(finding.span()));
    }
    // A path in the final document stays the same when a value moves into an ops file.
    let manifest = shape::of_manifest(plan_input.deployment.target);
    match &plan_input.deployment.values {
        Some(values) => search.visit(values, Shape::Any),
        None => search.visit(&plan_input.deployment.root, manifest),
    }
    for config in &plan_input.deployment.runtime_configs {
        search.visit(config, shape::RUNTIME_CONFIG);
    }
    for config in plan_input.cloud.iter().flat_map(|cloud| &cloud.files) {
        search.visit(config, shape::CLOUD_CONFIG);
    }
    let mut searched = HashSet::new();
    for finding in findings.iter_mut().filter(|found| found.topic().is_none()) {
        let Some(source) = finding.span().source() else {
            continue;
        };
        let id = (source.id(), finding.span().range());
        if search.wanted.contains(&id) && searched.insert(source.id()) {
            search.visit_file(source);
        }
        let path = search.found.get(&id).cloned();
        finding.set_path(path.unwrap_or_else(|| file_name(source)));
    }
}

#[derive(Default)]
struct PathSearch {
    wanted: HashSet<SpanId>,
    found: HashMap<SpanId, String>,
    /// The path of the node that is being visited.
    path: String,
}

impl PathSearch {
    /// Searches a file for spans that are in no final document, such as a key of a vars file. Their
    /// paths look like `vars.yml#/name`.
    fn visit_file(&mut self, source: &Arc<Source>) {
        let Ok(root) = yaml::parse(source, Dialect::Go, &mut Vec::new()) else {
            return;
        };
        let file = format!("{}#", file_name(source));
        if source.exposure != Exposure::Hidden {
            self.path = file;
            return self.visit(&root, Shape::Any);
        }
        // Below a variable's name, even a key is a part of its value.
        for (name, value) in root.entries() {
            // The `b` of `{pw: a,b: c}` may be the rest of a secret.
            let step = match name.span.key_form() {
                Some(KeyForm::Ordinary) => key_step(name),
                _ => fragment::MASK.to_owned(),
            };
            self.path = format!("{file}/{step}");
            self.record(name);
            value.walk(&mut |inner| self.record(inner));
        }
    }

    fn visit(&mut self, node: &Node, shape: Shape) {
        if self.wanted.is_empty() {
            return;
        }
        self.record(node);
        let length = self.path.len();
        for (key, value) in node.entries() {
            self.path.extend(["/", &key_step(key)]);
            self.record(key);
            self.visit(value, shape.inner(Some(&key.key_text())));
            self.path.truncate(length);
        }
        for item in node.items() {
            self.path.extend(["/", &item_step(item, shape.inner(None))]);
            self.visit(item, shape.inner(None));
            self.path.truncate(length);
        }
    }

    /// Only the first path of a span is kept. Every node of a variable's value has the span of the
    /// `((reference))`, and so gets the path of that reference.
    fn record(&mut self, node: &Node) {
        if let Some(id) = span_id(&node.span)
            && self.wanted.remove(&id)
        {
            let path = if self.path.is_empty() {
                "/"
            } else {
                &self.path
            };
            self.found.insert(id, path.to_owned());
        }
    }
}

fn span_id(span: &Span) -> Option<SpanId> {
    Some((span.source()?.id(), span.range()))
}

/// The folder is left out, since it depends on where jobsmith is run.
fn file_name(source: &Source) -> String {
    let name = Path::new(&source.name).file_name().unwrap_or_default();
    name.to_string_lossy().into_owned()
}

fn key_step(key: &Node) -> String {
    if let Some(origin) = &key.origin {
        return pointer::escape(&origin.written());
    }
    if fragment::may_be_part_of_secret(key) {
        return fragment::MASK.to_owned();
    }
    pointer::escape(&key.key_text())
}

/// A list item's step is `name=web` or `*`, since an index would change with every insertion. Only
/// names that the manifest's format defines are used: any other may be a secret.
fn item_step(item: &Node, shape: Shape) -> String {
    for field in ["alias", "name"] {
        if !matches!(shape.inner(Some(field)), Shape::Any)
            && let Some(name) = Name::at(item, field)
        {
            return format!("{field}={}", pointer::escape(&name.to_string()));
        }
    }
    "*".to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_into_a_vars_file_has_no_name_that_may_be_the_rest_of_a_secret() {
        for (vars, path) in [
            ("{pw: a,b: {k: 1, k: 2}}", "vars.yml#/***"),
            ("{pw: a, b: {k: 1, k: 2}}", "vars.yml#/b"),
        ] {
            let source = Source::new("vars.yml", vars, Exposure::Hidden);
            let start = vars.rfind('k').unwrap();
            let duplicate_key = (source.id(), start..start + 1);
            let mut search = PathSearch::default();
            search.wanted.insert(duplicate_key.clone());
            search.visit_file(&source);
            assert_eq!(search.found[&duplicate_key], path);
        }
    }
}
