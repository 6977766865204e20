//! Reads a rendered JSON, YAML or ini file into a tree.

use indexmap::IndexMap;

use super::escape::Syntax;
use super::gcfg;
use crate::base::source::{Exposure, Source};
use crate::yaml::{self, Dialect, Node};

/// `None` for another kind of file, or one that does not parse. An ini file is a map of sections to maps of strings.
///
/// With `as_gcfg`, its values are those that Kubernetes would read. Otherwise they are as written.
pub fn tree(destination: &str, content: &[u8], as_gcfg: bool) -> Option<Node> {
    let text = std::str::from_utf8(content).ok()?;
    match Syntax::of(destination) {
        Syntax::Json => serde_json::from_str(text)
            .ok()
            .map(|json| Node::from_json(&json)),
        Syntax::Yaml => {
            let mut dropped = Vec::new();
            yaml::parse(
                &Source::new(destination, text, Exposure::Hidden),
                Dialect::Go,
                &mut dropped,
            )
            .ok()
            .filter(|_| dropped.is_empty())
        }
        Syntax::Ini if as_gcfg => gcfg::read(text)
            .into_iter()
            .map(|entry| Some((entry.section, entry.key, entry.value?)))
            .collect::<Option<_>>()
            .map(sections),
        Syntax::Ini => {
            let options = ini::ParseOption {
                enabled_quote: false,
                enabled_escape: false,
                ..Default::default()
            };
            let file = ini::Ini::load_from_str_opt(text, options).ok()?;
            let entries = file.iter().flat_map(|(section, entries)| {
                entries.iter().map(move |(key, value)| {
                    (
                        section.unwrap_or_default().to_owned(),
                        key.to_owned(),
                        value.to_owned(),
                    )
                })
            });
            Some(sections(entries.collect()))
        }
        Syntax::Shell | Syntax::Text => None,
    }
}

/// A repeated key has a list of values.
fn sections(entries: Vec<(String, String, String)>) -> Node {
    let mut sections: IndexMap<String, IndexMap<String, Vec<String>>> = IndexMap::new();
    for (section, key, value) in entries {
        sections
            .entry(section)
            .or_default()
            .entry(key)
            .or_default()
            .push(value);
    }
    let value = |mut values: Vec<String>| {
        if values.len() == 1 {
            values.remove(0).into()
        } else {
            Node::list(values)
        }
    };
    Node::map(sections.into_iter().map(|(name, entries)| {
        (
            name,
            Node::map(
                entries
                    .into_iter()
                    .map(|(key, values)| (key, value(values))),
            ),
        )
    }))
}
