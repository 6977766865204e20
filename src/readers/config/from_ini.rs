//! An ini file's sections and keys, typed as gcfg types them.

use std::slice;

use indexmap::IndexMap;
use serde_json::{Map, Value as Json};

use super::{Builder, Path, below};
use crate::readers::data::{KeySchema, Reader, Syntax, ValueType};
use crate::readers::names::{self, Keys, Unknown};
use crate::readers::{Fault, FaultKind, ini, placeholders};
use crate::render::formats::gcfg;
use crate::yaml::Node;

/// Every line of one key. Its headers and its name may differ in letter case.
struct Lines<'a> {
    schema: &'static KeySchema,
    keys: Vec<Node>,
    values: Vec<&'a Node>,
}

impl Builder<'_> {
    pub(super) fn ini(&mut self, tree: &Node) -> Json {
        let mut root = Map::new();
        let mut lines = IndexMap::new();
        for (header, body) in tree.entries() {
            if let Some((path, known)) = self.section(header, body, tree) {
                map_at(&mut root, &path);
                self.gather(&path, known, header, body, &mut lines);
            }
        }
        for (path, lines) in lines {
            if let Some(value) = self.value(&path, &lines)
                && let Some((name, section)) = path.split_last()
            {
                map_at(&mut root, section).insert(name.clone(), value);
            }
        }
        root.into()
    }

    /// The section's path and keys. None if the reader skips it.
    fn section(
        &mut self,
        header: &Node,
        body: &Node,
        tree: &Node,
    ) -> Option<(Path, &'static Keys)> {
        let text = header.key_text();
        let (name, subsection) = ini::split_header(&text);
        if placeholders::is_in(name) || body.as_map().is_none() {
            self.config.is_partial = true;
            return None;
        }
        let keys = slice::from_ref(header);
        let sections = &self.reader.format(Syntax::Ini).properties;
        let found = names::find(sections, name, true);
        let is_read = found.is_some_and(|(_, own)| takes(own, subsection) && !self.is_removed(own));
        if !is_read && self.is_read_by_another(name, subsection, None) {
            return None;
        }
        let Some((known_name, schema)) = found else {
            self.report_unknown(&Unknown {
                keys,
                name,
                value: body,
                parent: tree,
                known: sections,
                belongs_in: Vec::new(),
                is_section: true,
            });
            return None;
        };
        if self.is_removed(schema) {
            self.faults.extend(names::removed(keys, schema));
            return None;
        }
        if !is_read {
            let predicate = "has a subsection, so the reader skips all its keys";
            let fault = Fault::new(FaultKind::UnknownKey, keys, header, predicate);
            self.faults
                .push(fault.with_help(format!("write `[{known_name}]` alone")));
            return None;
        }
        let mut path = vec![known_name.clone()];
        if schema.entries.is_some() {
            self.record(&path, keys, header);
            path.push(subsection.unwrap_or_default().to_owned());
            if placeholders::is_in(&text) {
                self.unknown_value(&below(&path, "_name"));
            }
        }
        self.record(&path, keys, header);
        Some((path, schema.section_keys()?))
    }

    fn gather<'t>(
        &mut self,
        section: &[String],
        known: &'static Keys,
        header: &Node,
        body: &'t Node,
        lines: &mut IndexMap<Path, Lines<'t>>,
    ) {
        for (key, value) in body.entries() {
            let name = key.key_text();
            let keys = vec![header.clone(), key.clone()];
            let found = names::find(known, &name, true);
            if let Some((known_name, schema)) = found.filter(|(_, own)| !self.is_removed(own)) {
                let values = Vec::new();
                let own = lines.entry(below(section, known_name));
                let own = own.or_insert(Lines {
                    schema,
                    keys,
                    values,
                });
                own.values.extend(value.one_or_many());
            } else if key.is_unknown() {
                self.config.is_partial = true;
            } else if self.is_read_by_another(&section[0], None, Some(&name)) {
                continue;
            } else if let Some((_, schema)) = found {
                if schema.harmless.is_none()
                    || schema.harmless.as_deref() != value.text().as_deref()
                {
                    self.faults.extend(names::removed(&keys, schema));
                }
            } else {
                self.report_unknown(&Unknown {
                    keys: &keys,
                    name: &name,
                    value,
                    parent: body,
                    known,
                    belongs_in: self.sections_with(&name),
                    is_section: false,
                });
            }
        }
    }

    /// The readers that get this file too.
    fn others(&self) -> Vec<&'static Reader> {
        let shared = self.reader.shares_file_with.iter();
        let mut others: Vec<&Reader> = shared.filter_map(|name| Reader::named(name)).collect();
        others.extend(&self.readers.list);
        others.extend(&self.readers.sharing);
        others.retain(|other| other.name != self.reader.name);
        others
    }

    fn is_read_by_another(
        &self,
        section: &str,
        subsection: Option<&str>,
        key: Option<&str>,
    ) -> bool {
        let current = |keys: &'static Keys, name: &str| {
            let (_, schema) = names::find(keys, name, true)?;
            Some(schema).filter(|schema| !self.is_removed(schema))
        };
        self.others().into_iter().any(|other| {
            let section = current(&other.format(Syntax::Ini).properties, section);
            let keys = section
                .filter(|own| takes(own, subsection))
                .and_then(KeySchema::section_keys);
            keys.is_some_and(|keys| key.is_none_or(|key| current(keys, key).is_some()))
        })
    }

    fn sections_with(&self, key: &str) -> Vec<String> {
        let mut sections = Vec::new();
        for reader in [self.reader].into_iter().chain(self.others()) {
            for (name, section) in &reader.format(Syntax::Ini).properties {
                let found = section
                    .section_keys()
                    .and_then(|keys| names::find(keys, key, true));
                let header = format!("`[{name}]`");
                if found.is_some_and(|(_, own)| !self.is_removed(own))
                    && !sections.contains(&header)
                {
                    sections.push(header);
                }
            }
        }
        sections
    }

    fn value(&mut self, path: &[String], lines: &Lines<'_>) -> Option<Json> {
        let Lines {
            schema,
            keys,
            values,
        } = lines;
        let last = *values.last()?;
        self.record(path, keys, last.or_key(&keys[1]));
        if let Some(item_schema) = &schema.items {
            // A name alone empties the list.
            let kept = values.rsplit(|value| value.is_null()).next()?;
            let mut items = Vec::new();
            for value in kept {
                let path = below(path, items.len());
                self.record(&path, keys, value);
                items.extend(self.scalar(&path, item_schema, keys, value));
            }
            return (!items.is_empty()).then(|| items.into());
        }
        if values.iter().any(|value| *value != last) {
            let predicate = "takes one value, so only the last one counts";
            let fault = Fault::new(FaultKind::Misread, keys, last, predicate);
            self.faults.push(fault.with_help("remove the others"));
        }
        let mut typed = None;
        for value in values {
            typed = self.scalar(path, schema, keys, value);
        }
        typed.filter(|value| value != "")
    }

    fn scalar(
        &mut self,
        path: &[String],
        schema: &KeySchema,
        keys: &[Node],
        value: &Node,
    ) -> Option<Json> {
        if value.is_unknown() || value.is_collection() {
            return self.unknown_value(path);
        }
        let text = value.text().filter(|_| !value.is_null());
        match typed(schema, text.as_deref()) {
            Ok(value) => Some(value),
            Err(wanted) => {
                let is_optional = self.reader.format(Syntax::Ini).properties[&path[0]].optional;
                self.report_wrong_type(keys, value.or_key(&keys[1]), &wanted, is_optional);
                self.unknown_value(path)
            }
        }
    }
}

/// A section without subsections is skipped if it has one.
fn takes(section: &KeySchema, subsection: Option<&str>) -> bool {
    subsection.is_none() || section.entries.is_some()
}

/// `text` is None for a name alone. The error says what the value must be.
fn typed(schema: &KeySchema, text: Option<&str>) -> Result<Json, String> {
    let format = schema.format.as_deref();
    let value = match (schema.kind, text) {
        (Some(ValueType::Boolean), None) => Some(true.into()),
        (_, None) => None,
        (Some(ValueType::Boolean), Some(text)) => gcfg::boolean(text).map(Json::from),
        (Some(ValueType::Integer), Some(text)) => {
            gcfg::integer(text, format.unwrap_or("int64")).map(|number| (number as i64).into())
        }
        (_, Some(text)) => {
            (format != Some("duration") || gcfg::is_duration(text)).then(|| text.into())
        }
    };
    value.ok_or_else(|| match schema.kind {
        Some(ValueType::Boolean) => "a boolean: true, false, yes, no, on, off, 1 or 0".to_owned(),
        Some(ValueType::Integer) => super::integer_phrase(format),
        _ if format == Some("duration") => "a duration with a unit, such as 30s".to_owned(),
        _ => "followed by `=` and a value".to_owned(),
    })
}

fn map_at<'j>(root: &'j mut Map<String, Json>, path: &[String]) -> &'j mut Map<String, Json> {
    let mut map = root;
    for step in path {
        let inner = map.entry(step).or_insert_with(|| Map::new().into());
        map = inner.as_object_mut().expect("a section is a map");
    }
    map
}
