//! Merges a map of overrides over a rendered file. Maps merge deeply, null removes a key, and any
//! other value replaces what was there. `jobs/cloud-provider/erb/shared/overrides.rb` does the same.

use std::sync::LazyLock;

use regex::Regex;

use super::escape::Syntax;
use crate::base::source::{Exposure, Source};
use crate::yaml::{self, Dialect, Node};

static INI_NAME: LazyLock<Regex> =
    LazyLock::new(|| yaml::pattern(r#"^[A-Za-z][A-Za-z0-9-]*( "[^"\\\r\n\x00]+")?$"#));

/// A changed key keeps its position, and gets the spelling and the span that it has in `over`.
pub fn merge(base: &Node, over: &Node, ignores_case: bool) -> Node {
    if over.as_map().is_none() {
        return over.clone();
    }
    if base.is_unknown() {
        return base.clone();
    }
    let mut merged = base.as_map().cloned().unwrap_or_default();
    for (key, value) in over.entries() {
        let names = Vec::from_iter(merged.keys().map(Node::key_text));
        let found = position(&names, &key.key_text(), ignores_case);
        let old = found.and_then(|index| merged.shift_remove_index(index));
        if !value.is_null() {
            let (_, old) = old.unwrap_or_default();
            let index = found.unwrap_or(merged.len());
            merged.shift_insert(index, key.clone(), merge(&old, value, ignores_case));
        }
    }
    over.with_value(merged)
}

/// An ini file keeps its layout, and its names match in any case. JSON and YAML are written anew.
pub fn apply(
    text: &str,
    over: &Node,
    syntax: Syntax,
    ignores_case: bool,
) -> Result<String, String> {
    match syntax {
        Syntax::Ini => apply_to_ini(text, over),
        Syntax::Json => {
            let base = serde_json::from_str(text).map_err(|_| "the text is not JSON")?;
            let merged = merge(&Node::from_json(&base), over, ignores_case);
            Ok(syntax.escape(&merged)? + "\n")
        }
        Syntax::Yaml => {
            let source = Source::new("", text, Exposure::Hidden);
            let base = yaml::parse(&source, Dialect::Go, &mut Vec::new());
            let base = base.map_err(|_| "the text is not YAML")?;
            Ok(yaml::to_string(&merge(&base, over, ignores_case)))
        }
        Syntax::Shell | Syntax::Text => Err("only ini, json and yaml take overrides".to_owned()),
    }
}

/// The name as it is spelt comes first.
fn position(names: &[impl AsRef<str>], name: &str, ignores_case: bool) -> Option<usize> {
    let exact = names.iter().position(|other| other.as_ref() == name);
    if exact.is_some() || !ignores_case {
        return exact;
    }
    let name = folded(name);
    names
        .iter()
        .position(|other| folded(other.as_ref()) == name)
}

/// In `VirtualCenter "host"`, the case of the subsection counts.
fn folded(name: &str) -> String {
    let (first, rest) = name.split_at(name.find(' ').unwrap_or(name.len()));
    first.to_ascii_lowercase() + rest
}

/// A header and the lines up to the next one. The lines above the first header have an empty name.
#[derive(Default)]
struct Section {
    name: String,
    lines: Vec<String>,
}

impl Section {
    /// Replaces every line of the key. A new key goes above the blank lines that end the section.
    fn set(&mut self, key: &Node, value: &Node) -> Result<(), String> {
        let start = format!("{}=", ini_name(key)?);
        let is_of_key = |line: &String| {
            let own = line.get(..start.len());
            own.is_some_and(|own| own.eq_ignore_ascii_case(&start))
        };
        let last = self.lines.iter().rposition(|line| !line.is_empty());
        let first = self.lines.iter().position(is_of_key);
        let index = first.unwrap_or(last.map_or(0, |last| last + 1));
        self.lines.retain(|line| !is_of_key(line));
        if value.is_null() {
            return Ok(());
        }
        let mut lines = Vec::new();
        for item in value.one_or_many() {
            if item.is_null() {
                lines.push(start.clone());
            } else {
                lines.push(start.clone() + &Syntax::Ini.escape(item)?);
            }
        }
        self.lines.splice(index..index, lines);
        Ok(())
    }
}

/// `text` has one `[header]` or `key=value` to a line, as the templates write it.
fn apply_to_ini(text: &str, over: &Node) -> Result<String, String> {
    let mut sections = sections_of(text);
    for (header, body) in over.entries() {
        let name = ini_name(header)?;
        let names = Vec::from_iter(sections.iter().map(|section| &section.name));
        let found = position(&names, &name, true);
        if body.is_null() {
            if let Some(index) = found {
                sections.remove(index);
            }
            continue;
        }
        let index = found.unwrap_or_else(|| add_section(&mut sections, name));
        for (key, value) in body.entries() {
            sections[index].set(key, value)?;
        }
    }
    let mut merged = String::new();
    for line in sections.iter().flat_map(|section| &section.lines) {
        merged.extend([line, "\n"]);
    }
    Ok(merged)
}

fn sections_of(text: &str) -> Vec<Section> {
    let mut sections = Vec::new();
    let mut section = Section::default();
    for line in text.lines() {
        if let Some(name) = line.strip_prefix('[').and_then(|it| it.strip_suffix(']')) {
            sections.push(std::mem::take(&mut section));
            name.clone_into(&mut section.name);
        }
        section.lines.push(line.to_owned());
    }
    sections.push(section);
    sections
}

/// Adds it at the end, below a blank line, and returns its index.
fn add_section(sections: &mut Vec<Section>, name: String) -> usize {
    if let Some(last) = sections.last_mut()
        && last.lines.last().is_some_and(|line| !line.is_empty())
    {
        last.lines.push(String::new());
    }
    let lines = vec![format!("[{name}]")];
    sections.push(Section { name, lines });
    sections.len() - 1
}

fn ini_name(key: &Node) -> Result<String, String> {
    let name = key.key_text();
    if !INI_NAME.is_match(&name) {
        return Err("an ini file cannot hold the name of a section or a key".to_owned());
    }
    Ok(name.into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    const INI: &str = "\n[Global]\na=1\ntag=x\nb=2\ntag=y\n\n[Host \"h\"]\nc=3\n";

    fn applied(text: &str, over: &str, syntax: Syntax, ignores_case: bool) -> String {
        let source = Source::new("over.yml", over, Exposure::Hidden);
        let over = yaml::parse(&source, Dialect::Go, &mut Vec::new()).unwrap();
        apply(text, &over, syntax, ignores_case).unwrap_or_else(|error| error)
    }

    #[test]
    fn an_ini_key_is_replaced_added_or_removed_in_place() {
        let over = "{global: {TAG: [p, 'q;'], a: null, d: true}}";
        let expected = "\n[Global]\nTAG=p\nTAG=\"q;\"\nb=2\nd=true\n\n[Host \"h\"]\nc=3\n";
        assert_eq!(applied(INI, over, Syntax::Ini, true), expected);
    }

    #[test]
    fn an_ini_section_is_added_or_removed_and_a_subsection_keeps_its_case() {
        let over = r#"{Global: null, 'host "H"': {c: 4}, Other: null}"#;
        let expected = "\n[Host \"h\"]\nc=3\n\n[host \"H\"]\nc=4\n";
        assert_eq!(applied(INI, over, Syntax::Ini, true), expected);
    }

    #[test]
    fn a_name_cannot_add_a_line() {
        for over in [r#"{"A]\n[B": {}}"#, r#"{Global: {"a=1\nb": 2}}"#] {
            assert!(applied(INI, over, Syntax::Ini, true).contains("cannot hold"));
        }
    }

    #[test]
    fn maps_merge_and_lists_are_replaced() {
        let text = "a: {b: 1, c: [1, 2], d: 3}";
        let over = "{a: {B: 2, c: [null], d: null}, e: {f: null}}";
        let expected = "a:\n  B: 2\n  b: 1\n  c:\n  - null\ne: {}\n";
        assert_eq!(applied(text, over, Syntax::Yaml, false), expected);
        let json = applied(r#"{"b": 1, "a": 2}"#, "{B: 3}", Syntax::Json, true);
        assert_eq!(json, "{\n  \"B\": 3,\n  \"a\": 2\n}\n");
    }
}
