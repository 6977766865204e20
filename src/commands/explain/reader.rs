//! The text that describes a reader of Kubernetes provider files.

use indexmap::{IndexMap, IndexSet};

use super::description::section;
use crate::diagnostic::{Error, wording};
use crate::readers::data::{KeySchema, Reader, UnknownKeys, ValueType};

/// A key or a section that a reader knows.
struct KnownKey<'a> {
    /// As in `[Global] auth-url`, or `vcenter.NAME.server`.
    title: String,
    /// The names that lead to it, with its own last.
    path: Vec<&'a str>,
    /// None for a section of an ini file.
    type_name: Option<String>,
    schema: &'a KeySchema,
}

/// `wanted` is a key, a section, a path such as `global.user`, or a part of a key's name.
pub fn reader(name: &str, wanted: Option<&str>) -> Result<String, Error> {
    let reader = Reader::chosen(name)?;
    let mut keys = Vec::new();
    if let Some(ini) = &reader.ini {
        add_ini_keys(&ini.properties, &mut keys);
    }
    if let Some(yaml) = &reader.yaml {
        add_yaml_keys(&yaml.properties, "", &[], &mut keys);
    }
    let shown = match wanted {
        Some(wanted) => matching(&keys, wanted, reader)?,
        None => keys.iter().collect(),
    };
    let mut sections = vec![overview(reader)];
    sections.extend(shown.into_iter().map(KnownKey::text));
    Ok(sections.join("\n"))
}

fn overview(reader: &Reader) -> String {
    let source = &reader.source;
    let syntax = match (&reader.ini, &reader.yaml) {
        (Some(_), Some(_)) => "ini or YAML",
        (Some(_), None) => "ini",
        (None, _) => "JSON or YAML",
    };
    let unknown_keys = match reader.unknown_keys {
        UnknownKeys::Refused => "refused",
        UnknownKeys::Skipped | UnknownKeys::NearMisses => "skipped",
    };
    let mut lines = vec![
        reader.title.clone(),
        format!(
            "source: {} at {} ({})",
            source.repository, source.commit, source.date
        ),
        format!("syntax: {syntax}"),
        format!("unknown keys: {unknown_keys}"),
    ];
    if !reader.shares_file_with.is_empty() {
        lines.push(format!(
            "shares its file with: {}",
            reader.shares_file_with.join(", ")
        ));
    }
    section(&format!("reader {}", reader.name), &lines)
}

fn add_ini_keys<'a>(sections: &'a IndexMap<String, KeySchema>, all: &mut Vec<KnownKey<'a>>) {
    for (section, schema) in sections {
        let header = match schema.entries {
            Some(_) => format!("[{section} \"NAME\"]"),
            None => format!("[{section}]"),
        };
        all.push(KnownKey {
            title: header.clone(),
            path: vec![section],
            type_name: None,
            schema,
        });
        for (name, key) in schema.section_keys().into_iter().flatten() {
            let type_name = match &key.items {
                Some(item) => format!("{}, may be repeated", type_name(item)),
                None => type_name(key),
            };
            all.push(KnownKey {
                title: format!("{header} {name}"),
                path: vec![section, name],
                type_name: Some(type_name),
                schema: key,
            });
        }
    }
}

fn add_yaml_keys<'a>(
    keys: &'a IndexMap<String, KeySchema>,
    title_prefix: &str,
    parent_path: &[&'a str],
    all: &mut Vec<KnownKey<'a>>,
) {
    for (name, schema) in keys {
        let mut title = format!("{title_prefix}{name}");
        let path = [parent_path, &[name.as_str()]].concat();
        all.push(KnownKey {
            title: title.clone(),
            path: path.clone(),
            type_name: Some(type_name(schema)),
            schema,
        });
        // The next fixed keys may lie inside lists, or inside maps with free keys.
        let mut inner = schema;
        while let Some(element) = inner.items.as_ref().or(inner.entries.as_ref()) {
            title += if inner.items.is_some() { "[]" } else { ".NAME" };
            inner = element;
        }
        if let Some(children) = inner.keys() {
            add_yaml_keys(children, &format!("{title}."), &path, all);
        }
    }
}

fn type_name(schema: &KeySchema) -> String {
    if let Some(item) = &schema.items {
        return format!("list of {}", type_name(item));
    }
    if let Some(entry) = &schema.entries {
        return format!("map of {}", type_name(entry));
    }
    let name = match schema.kind {
        Some(ValueType::String) => "string",
        Some(ValueType::Boolean) => "boolean",
        Some(ValueType::Integer) => "integer",
        Some(ValueType::Number) => "number",
        None if schema.keys().is_some() => "map",
        None => "any",
    };
    match &schema.format {
        Some(format) => format!("{name} ({format})"),
        None => name.to_owned(),
    }
}

/// The keys that have `wanted` in their path, or else those that have it as a part of their name.
fn matching<'k, 'a>(
    keys: &'k [KnownKey<'a>],
    wanted: &str,
    reader: &Reader,
) -> Result<Vec<&'k KnownKey<'a>>, Error> {
    let lower = wanted.trim_matches(['[', ']']).to_ascii_lowercase();
    let mut found: Vec<_> = keys.iter().filter(|key| key.has_in_path(&lower)).collect();
    if found.is_empty() {
        found.extend(
            keys.iter()
                .filter(|key| key.name().to_ascii_lowercase().contains(&lower)),
        );
    }
    if !found.is_empty() {
        return Ok(found);
    }
    let is_wanted = |other: &String| other.eq_ignore_ascii_case(wanted);
    let mistaken = keys
        .iter()
        .find(|key| key.schema.mistaken_as.iter().any(is_wanted));
    let names: IndexSet<&str> = keys.iter().map(KnownKey::name).collect();
    let meant = mistaken.map(KnownKey::name);
    let hint = match meant.or_else(|| wording::nearest(wanted, names)) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("`jobsmith explain --reader {}` lists its keys", reader.name),
    };
    Err(Error::usage(format!(
        "reader `{}` has no key `{}`; {hint}",
        reader.name,
        wording::printable(wanted)
    )))
}

impl<'a> KnownKey<'a> {
    fn name(&self) -> &'a str {
        self.path.last().copied().unwrap_or_default()
    }

    /// `names` is one name, or several with dots between them, in lower case.
    fn has_in_path(&self, names: &str) -> bool {
        let path = format!(".{}.", self.path.join(".")).to_ascii_lowercase();
        path.contains(&format!(".{names}.")) || self.title.eq_ignore_ascii_case(names)
    }

    fn text(&self) -> String {
        let mut lines = vec![self.schema.description.clone()];
        for (field, text) in [
            ("type", &self.type_name),
            ("since", &self.schema.since),
            ("removed in", &self.schema.removed),
            ("help", &self.schema.help),
        ] {
            if let Some(text) = text {
                lines.push(format!("{field}: {text}"));
            }
        }
        section(&self.title, &lines)
    }
}
