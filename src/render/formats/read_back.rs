//! Reads a rendered JSON, YAML or ini file into a tree.

use std::sync::LazyLock;

use indexmap::IndexMap;
use regex::Regex;

use super::escape::Syntax;
use super::gcfg;
use crate::base::source::{Exposure, Source};
use crate::diagnostic::Diagnostic;
use crate::yaml::{self, Dialect, Node};

/// `None` for another kind of file, or one that does not parse.
pub fn tree(destination: &str, content: &[u8], as_gcfg: bool) -> Option<Node> {
    parse(Syntax::of(destination), content, as_gcfg).ok()
}

/// By the suffix, or else by the first line that is no comment.
pub fn syntax_of(destination: &str, content: &[u8]) -> Syntax {
    static INI: LazyLock<Regex> =
        LazyLock::new(|| yaml::pattern(r"^(\[[A-Za-z][^\],]*\]$|[\w.-]+\s*=)"));
    if let known @ (Syntax::Ini | Syntax::Json | Syntax::Yaml) = Syntax::of(destination) {
        return known;
    }
    let text = String::from_utf8_lossy(content);
    let mut lines = text.lines().map(str::trim);
    match lines.find(|line| !line.is_empty() && !line.starts_with(['#', ';'])) {
        Some(line) if INI.is_match(line) => Syntax::Ini,
        Some(line) if line.starts_with(['{', '[']) => Syntax::Json,
        _ => Syntax::Yaml,
    }
}

/// The error completes a sentence that starts with the file's name, and quotes none of the file.
///
/// An ini file is a map of sections to maps of strings. With `as_gcfg`, its values are those that
/// Kubernetes would read. Otherwise they are as written.
pub fn parse(syntax: Syntax, content: &[u8], as_gcfg: bool) -> Result<Node, String> {
    let text = std::str::from_utf8(content).map_err(|cause| format!("is not UTF-8: {cause}"))?;
    match syntax {
        Syntax::Json => match serde_json::from_str(text) {
            Ok(json) => Ok(Node::from_json(&json)),
            Err(cause) => Err(format!("is not valid JSON: {cause}")),
        },
        Syntax::Yaml => whole_yaml(text),
        Syntax::Ini if as_gcfg => ini_as_gcfg(text),
        Syntax::Ini => ini_as_written(text),
        Syntax::Shell | Syntax::Text => Err("is not JSON, YAML or ini".to_owned()),
    }
}

/// Fails too if the parser dropped a part.
fn whole_yaml(text: &str) -> Result<Node, String> {
    let source = Source::new("", text, Exposure::Hidden);
    let line = |fault: &Diagnostic| fault.span().position().map_or(1, |(line, _)| line);
    let mut dropped = Vec::new();
    let tree = yaml::parse(&source, Dialect::Go, &mut dropped).map_err(|fault| {
        format!(
            "is not valid YAML at line {}: {}",
            line(&fault),
            fault.message()
        )
    })?;
    match dropped.first() {
        Some(part) => Err(format!(
            "has a repeated key or a second YAML document at line {}",
            line(part)
        )),
        None => Ok(tree),
    }
}

fn ini_as_gcfg(text: &str) -> Result<Node, String> {
    let mut sections = Sections::default();
    for (position, entry) in gcfg::read(text).into_iter().enumerate() {
        let Some(value) = &entry.value else {
            return Err(format!(
                "has a value that gcfg refuses, in its entry number {}",
                position + 1
            ));
        };
        sections.add(&entry.section, &entry.key, value);
    }
    Ok(sections.into_tree())
}

fn ini_as_written(text: &str) -> Result<Node, String> {
    let options = ini::ParseOption {
        enabled_quote: false,
        enabled_escape: false,
        ..Default::default()
    };
    let file = ini::Ini::load_from_str_opt(text, options)
        .map_err(|fault| format!("has no valid ini section or key at line {}", fault.line))?;
    let mut sections = Sections::default();
    for (section, entries) in &file {
        for (key, value) in entries {
            sections.add(section.unwrap_or_default(), key, value);
        }
    }
    Ok(sections.into_tree())
}

/// The values of an ini file, by section and key.
#[derive(Default)]
struct Sections(IndexMap<String, IndexMap<String, Vec<String>>>);

impl Sections {
    fn add(&mut self, section: &str, key: &str, value: &str) {
        let entries = self.0.entry(section.to_owned()).or_default();
        let values = entries.entry(key.to_owned()).or_default();
        values.push(value.to_owned());
    }

    fn into_tree(self) -> Node {
        let mut sections = Vec::new();
        for (name, entries) in self.0 {
            let entries = entries
                .into_iter()
                .map(|(key, values)| (key, one_or_list(values)));
            sections.push((name, Node::map(entries)));
        }
        Node::map(sections)
    }
}

/// A repeated key has a list of values.
fn one_or_list(mut values: Vec<String>) -> Node {
    if values.len() == 1 {
        values.remove(0).into()
    } else {
        Node::list(values)
    }
}
