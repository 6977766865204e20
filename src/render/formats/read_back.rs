//! Reads a rendered JSON, YAML or ini file into a tree.

use indexmap::IndexMap;

use super::escape::Syntax;
use super::gcfg;
use crate::base::source::{Exposure, Source};
use crate::yaml::{self, Dialect, Node};

/// `None` for another kind of file, or one that does not parse.
///
/// An ini file is a map of sections to maps of strings. With `as_gcfg`, its values are those that
/// Kubernetes would read. Otherwise they are as written.
pub fn tree(destination: &str, content: &[u8], as_gcfg: bool) -> Option<Node> {
    let text = std::str::from_utf8(content).ok()?;
    match Syntax::of(destination) {
        Syntax::Json => Some(Node::from_json(&serde_json::from_str(text).ok()?)),
        Syntax::Yaml => whole_yaml(destination, text),
        Syntax::Ini if as_gcfg => ini_as_gcfg(text),
        Syntax::Ini => ini_as_written(text),
        Syntax::Shell | Syntax::Text => None,
    }
}

/// `None` if the parser dropped a part, such as a repeated key.
fn whole_yaml(destination: &str, text: &str) -> Option<Node> {
    let source = Source::new(destination, text, Exposure::Hidden);
    let mut dropped = Vec::new();
    let tree = yaml::parse(&source, Dialect::Go, &mut dropped).ok()?;
    dropped.is_empty().then_some(tree)
}

fn ini_as_gcfg(text: &str) -> Option<Node> {
    let mut sections = Sections::default();
    for entry in gcfg::read(text) {
        sections.add(&entry.section, &entry.key, &entry.value?);
    }
    Some(sections.into_tree())
}

fn ini_as_written(text: &str) -> Option<Node> {
    let options = ini::ParseOption {
        enabled_quote: false,
        enabled_escape: false,
        ..Default::default()
    };
    let file = ini::Ini::load_from_str_opt(text, options).ok()?;
    let mut sections = Sections::default();
    for (section, entries) in &file {
        for (key, value) in entries {
            sections.add(section.unwrap_or_default(), key, value);
        }
    }
    Some(sections.into_tree())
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
