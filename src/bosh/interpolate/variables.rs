//! Reads the values of variables from their sources.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;

use crate::base::limits;
use crate::base::source::{Exposure, Source, Span};
use crate::diagnostic::{Diagnostic, Error, Rule, Topic};
use crate::inputs::{Layers, VariableSource};
use crate::yaml::{self, Dialect, Documents, Map, Node, Value};

#[derive(Clone, Default)]
pub struct Variables {
    /// Each with the place of its name.
    given: IndexMap<String, (Span, Node)>,
    /// The vars store, which yields to every other source.
    pub stored: Map,
}

impl Variables {
    pub fn load(
        layers: &Layers,
        documents: &Documents,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Self, Error> {
        let mut variables = Self::default();
        for source in layers.sources() {
            variables.take_from(source, documents, warnings)?;
        }
        if let Some(path) = &layers.store {
            variables.stored = store_in(documents, path, warnings)?;
        }
        if let Some(fallback) = &layers.fallback {
            for (name, span, value) in Self::load(fallback, documents, warnings)?.iter() {
                if variables.get(name).is_none() {
                    variables
                        .given
                        .insert(name.to_owned(), (span.clone(), value.clone()));
                }
            }
        }
        Ok(variables)
    }

    pub fn get(&self, name: &str) -> Option<&Node> {
        match self.given.get(name) {
            Some((_, value)) => Some(value),
            None => self.stored.get(name),
        }
    }

    /// Every variable's name, the place of that name, and its value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Span, &Node)> {
        let mut all = Vec::new();
        for (name, (span, value)) in &self.given {
            all.push((name.as_str(), span, value));
        }
        for (key, value) in &self.stored {
            if let Some(name) = key.as_str()
                && !self.given.contains_key(name)
            {
                all.push((name, &key.span, value));
            }
        }
        all.into_iter()
    }

    fn take_from(
        &mut self,
        source: &VariableSource,
        documents: &Documents,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<(), Error> {
        match source {
            VariableSource::Environment(prefix) => self.take_environment(prefix, warnings)?,
            VariableSource::File(path) => {
                for (name, value) in vars_file(documents, path, warnings)? {
                    self.give(&name.key_text(), &name.span, value)?;
                }
            }
            VariableSource::Content { name, path } => {
                let bytes = documents.bytes(path)?;
                let span = Source::new(path.to_string_lossy(), "", Exposure::Hidden).span(0..0);
                warnings.extend(byte_order_mark(name, &bytes, &span));
                self.give(name, &span, Node::new(bytes.to_vec(), &span))?;
            }
            VariableSource::Text { name, text } => {
                let value = flag_value(name, text)?;
                self.give(name, &value.span.clone(), value)?;
            }
            VariableSource::Written { name, value } => {
                self.give(&name.key_text(), &name.span, value.clone())?;
            }
        }
        Ok(())
    }

    fn take_environment(
        &mut self,
        prefix: &str,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let prefix = format!("{prefix}_");
        let sorted: BTreeMap<OsString, OsString> = std::env::vars_os().collect();
        for (key, text) in sorted {
            let key = key.to_string_lossy();
            let Some(name) = key.strip_prefix(&prefix) else {
                continue;
            };
            let bytes = text.as_encoded_bytes();
            let source = yaml::decode(&format!("${key}"), bytes, Exposure::Hidden)?;
            let value = yaml::parse(&source, Dialect::Go, warnings)?;
            self.give(name, &source.span(0..0), value)?;
        }
        Ok(())
    }

    /// A dotted name sets a key inside a map.
    fn give(&mut self, name: &str, span: &Span, value: Node) -> Result<(), Diagnostic> {
        if name.split('.').count() + value.height() > limits::DEPTH + 1 {
            return Err(yaml::too_deep(span));
        }
        let mut parts = name.split('.');
        let root = self
            .given
            .entry(parts.next().unwrap_or_default().to_owned());
        let (_, root) = root.or_insert_with(|| (span.clone(), Node::new(Map::new(), span)));
        let mut slot = root;
        for part in parts {
            let kind = slot.kind();
            let earlier = slot.span.clone();
            let Some(map) = slot.as_map_mut() else {
                let message = format!(
                    "cannot set `{name}`, since what should hold `{part}` is already {kind}"
                );
                let finding = Diagnostic::new(Rule::VariableInvalid, span, message);
                return Err(finding.with_related(&earlier, "set here"));
            };
            slot = map
                .entry(Node::new(part, span))
                .or_insert_with(|| Node::new(Map::new(), span));
        }
        *slot = value;
        Ok(())
    }
}

/// The store as it is on the disk now, whatever this run read before.
pub fn read_store(path: &Path, warnings: &mut Vec<Diagnostic>) -> Result<Map, Error> {
    store_in(&Documents::default(), path, warnings)
}

/// A store that does not exist yet is empty.
fn store_in(
    documents: &Documents,
    path: &Path,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Map, Error> {
    match path.try_exists() {
        Ok(true) => vars_file(documents, path, warnings),
        Ok(false) => Ok(Map::new()),
        Err(cause) => Err(Error::reading(path, &cause)),
    }
}

fn vars_file(
    documents: &Documents,
    path: &Path,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Map, Error> {
    let file = documents.vars_file(path, warnings)?;
    match file.value {
        Value::Null => Ok(Map::new()),
        Value::Map(map) => Ok(Arc::unwrap_or_clone(map)),
        _ => {
            let kind = file.kind();
            let message = format!("a vars file is a map of names to values, but this is {kind}");
            Err(file.finding(Rule::FileInvalid, message).into())
        }
    }
}

/// The bosh CLI passes a --var-file on byte for byte, so decoding it would hide what a deploy gets.
fn byte_order_mark(name: &str, bytes: &[u8], span: &Span) -> Option<Diagnostic> {
    let encoding = encoding_rs::Encoding::for_bom(bytes)?.0.name();
    let message = format!(
        "the file for `{name}` starts with a {encoding} byte order mark, which stays in the value"
    );
    let finding = Diagnostic::new(Rule::StrayCharacters, span, message);
    Some(
        finding
            .about(Topic::Variable(name.to_owned()))
            .with_help("save it as UTF-8 without a byte order mark"),
    )
}

/// A `-v` value is YAML, except that a string is kept as typed, less one pair of quotes.
fn flag_value(name: &str, text: &str) -> Result<Node, Diagnostic> {
    let source = Source::new(format!("--var {name}"), text, Exposure::Hidden);
    let advice = format!("to pass it as text, put quotes inside the argument: -v \"{name}='...'\"");
    if text.is_empty() {
        let message = format!("`{name}` is given no value");
        let finding = Diagnostic::new(Rule::VariableInvalid, &source.span(0..0), message);
        return Err(finding.with_help(advice));
    }
    let parsed = yaml::parse(&source, Dialect::Go, &mut Vec::new())
        .map_err(|finding| finding.with_help(advice))?;
    if parsed.as_str().is_none() {
        return Ok(parsed);
    }
    for quote in ['"', '\''] {
        if let Some(inner) = text
            .strip_prefix(quote)
            .and_then(|rest| rest.strip_suffix(quote))
        {
            return Ok(parsed.with_value(inner));
        }
    }
    Ok(parsed.with_value(text))
}
