//! Where variables get their values: flags, files, the environment and the store.

use std::path::Path;

use indexmap::IndexMap;

use crate::base::files;
use crate::base::limits;
use crate::base::source::{Exposure, Source, Span};
use crate::diagnostic::{Diagnostic, Error, Rule};
use crate::inputs::VariableFlags;
use crate::yaml::{self, Dialect, Map, Node, Value};

#[derive(Clone, Default)]
pub struct Variables {
    /// Each with the place of its name.
    given: IndexMap<String, (Span, Node)>,
    /// The vars store, which yields to every other source.
    pub stored: Map,
}

impl Variables {
    pub fn load(flags: &VariableFlags, warnings: &mut Vec<Diagnostic>) -> Result<Self, Error> {
        let mut variables = Self::default();
        for prefix in &flags.env_prefixes {
            for (key, text) in std::env::vars_os().collect::<std::collections::BTreeMap<_, _>>() {
                let key = key.to_string_lossy();
                if let Some(name) = key
                    .strip_prefix(prefix.as_str())
                    .and_then(|rest| rest.strip_prefix('_'))
                {
                    let source = yaml::decode(
                        &format!("${key}"),
                        text.as_encoded_bytes(),
                        Exposure::Hidden,
                    )?;
                    let value = yaml::parse(&source, Dialect::Go, warnings)?;
                    variables.give(name, &source.span(0..0), value)?;
                }
            }
        }
        for path in &flags.vars_files {
            for (name, value) in read_vars_file(path, warnings)? {
                variables.give(&name.key_text(), &name.span, value)?;
            }
        }
        for (name, path) in &flags.value_files {
            let bytes = files::read_file(path).map_err(|cause| Error::reading(path, &cause))?;
            let span = Source::new(path.to_string_lossy(), "", Exposure::Hidden).span(0..0);
            warnings.extend(byte_order_mark(name, &bytes, &span));
            variables.give(name, &span, Node::new(bytes, &span))?;
        }
        for (name, value) in &flags.parsed_values {
            variables.give(&name.key_text(), &name.span, value.clone())?;
        }
        for (name, text) in &flags.values {
            let value = flag_value(name, text)?;
            variables.give(name, &value.span.clone(), value)?;
        }
        if let Some(path) = &flags.store {
            variables.stored = read_store(path, warnings)?;
        }
        Ok(variables)
    }

    pub fn get(&self, name: &str) -> Option<&Node> {
        self.given
            .get(name)
            .map(|(_, value)| value)
            .or_else(|| self.stored.get(name))
    }

    /// Every variable's name, the place of that name, and its value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Span, &Node)> {
        let stored = self
            .stored
            .iter()
            .filter_map(|(name, value)| Some((name.as_str()?, &name.span, value)));
        let given = self
            .given
            .iter()
            .map(|(name, (span, value))| (name.as_str(), span, value));
        given.chain(stored.filter(|(name, ..)| !self.given.contains_key(*name)))
    }

    /// A dotted name sets a key inside a map.
    fn give(&mut self, name: &str, span: &Span, value: Node) -> Result<(), Diagnostic> {
        if name.split('.').count() + value.height() > limits::DEPTH + 1 {
            return Err(yaml::too_deep(span));
        }
        let mut parts = name.split('.');
        let empty = || Node::new(Map::new(), span);
        let root = self
            .given
            .entry(parts.next().unwrap_or_default().to_owned());
        let mut slot = &mut root.or_insert_with(|| (span.clone(), empty())).1;
        for part in parts {
            let (kind, earlier) = (slot.kind(), slot.span.clone());
            let Some(map) = slot.as_map_mut() else {
                let message = format!(
                    "cannot set `{name}`, since what should hold `{part}` is already {kind}"
                );
                return Err(Diagnostic::new(Rule::VariableInvalid, span, message)
                    .with_related(&earlier, "set here"));
            };
            slot = map.entry(Node::new(part, span)).or_insert_with(empty);
        }
        *slot = value;
        Ok(())
    }
}

/// A store that does not exist yet is empty.
pub fn read_store(path: &Path, warnings: &mut Vec<Diagnostic>) -> Result<Map, Error> {
    let exists = path
        .try_exists()
        .map_err(|cause| Error::reading(path, &cause))?;
    if exists {
        read_vars_file(path, warnings)
    } else {
        Ok(Map::new())
    }
}

fn read_vars_file(path: &Path, warnings: &mut Vec<Diagnostic>) -> Result<Map, Error> {
    let file = yaml::parse(
        &yaml::read_source(path, Exposure::Hidden)?,
        Dialect::GoVars,
        warnings,
    )?;
    match file.value {
        Value::Null => Ok(Map::new()),
        Value::Map(map) => Ok(std::sync::Arc::unwrap_or_clone(map)),
        _ => Err(file
            .finding(
                Rule::FileInvalid,
                format!(
                    "a vars file is a map of names to values, but this is {}",
                    file.kind()
                ),
            )
            .into()),
    }
}

/// The bosh CLI passes a --var-file on byte for byte, so decoding it would hide what a deploy gets.
fn byte_order_mark(name: &str, bytes: &[u8], span: &Span) -> Option<Diagnostic> {
    let encoding = encoding_rs::Encoding::for_bom(bytes)?.0.name();
    let message = format!(
        "the file for `{name}` starts with a {encoding} byte order mark, which stays in the value"
    );
    Some(
        Diagnostic::new(Rule::StrayCharacters, span, message)
            .with_help("save it as UTF-8 without a byte order mark"),
    )
}

/// A `-v` value is YAML, except that a string is kept as typed, less one pair of quotes.
fn flag_value(name: &str, text: &str) -> Result<Node, Diagnostic> {
    let source = Source::new(format!("--var {name}"), text, Exposure::Hidden);
    let advice = format!("to pass it as text, put quotes inside the argument: -v \"{name}='...'\"");
    if text.is_empty() {
        return Err(Diagnostic::new(
            Rule::VariableInvalid,
            &source.span(0..0),
            format!("`{name}` is given no value"),
        )
        .with_help(advice));
    }
    let parsed = yaml::parse(&source, Dialect::Go, &mut Vec::new())
        .map_err(|finding| finding.with_help(advice))?;
    let unquoted = ['"', '\'']
        .into_iter()
        .find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote));
    Ok(if parsed.as_str().is_some() {
        parsed.with_value(unquoted.unwrap_or(text))
    } else {
        parsed
    })
}
