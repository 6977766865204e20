//! Applies a reader's checks, which say what values and combinations of keys it takes.

use std::cell::OnceCell;
use std::collections::HashSet;

use ipnet::IpNet;
use jsonschema::Validator;
use serde_json::Value as Json;

use super::config::{Config, Path};
use super::data::{Check, Format};
use super::{Fault, FaultKind};

pub fn run(format: &Format, consumers: &[&str], config: &Config, faults: &mut Vec<Fault>) {
    let is_skipped = format.skip_checks_if.as_ref();
    if is_skipped.is_some_and(|schema| compile(schema).is_valid(&config.json)) {
        return;
    }
    for (pattern, check) in format.all_checks() {
        if !check.is_for(consumers) {
            continue;
        }
        let mut targets = Vec::new();
        select(&config.json, &steps(&pattern), Path::new(), &mut targets);
        if targets.is_empty() {
            continue;
        }
        let applied = Applied::new(check, config);
        for (path, value) in targets {
            if let Some(place) = applied.fails_at(&path, value) {
                faults.extend(applied.fault(&place));
            }
        }
    }
}

fn steps(pattern: &str) -> Vec<&str> {
    pattern.split('/').filter(|step| !step.is_empty()).collect()
}

/// The entries of a map or the items of a list.
fn children(value: &Json) -> Vec<(String, &Json)> {
    match value {
        Json::Object(map) => map.iter().map(|(key, own)| (key.clone(), own)).collect(),
        Json::Array(items) => (0..items.len())
            .map(|at| at.to_string())
            .zip(items)
            .collect(),
        _ => Vec::new(),
    }
}

fn select<'j>(value: &'j Json, pattern: &[&str], path: Path, found: &mut Vec<(Path, &'j Json)>) {
    let Some((step, rest)) = pattern.split_first() else {
        return found.push((path, value));
    };
    for (name, inner) in children(value) {
        if *step == "*" || *step == name {
            select(inner, rest, [&path[..], &[name]].concat(), found);
        }
    }
}

pub(super) fn compile(schema: &Json) -> Validator {
    let is_cidr = |text: &str| text.parse::<IpNet>().is_ok();
    jsonschema::draft202012::options()
        .should_validate_formats(true)
        .should_ignore_unknown_formats(false)
        .with_format("cidr", is_cidr)
        .with_format("cidr-list", move |text| text.split(',').all(is_cidr))
        .build(schema)
        .unwrap_or_else(|error| panic!("a reader's check is no JSON Schema: {error}"))
}

/// A check on one file.
struct Applied<'a> {
    check: &'a Check,
    config: &'a Config,
    /// The keys at whose values the check looks.
    inspected: HashSet<&'a str>,
    when: Option<Validator>,
    needs: OnceCell<Option<Validator>>,
}

impl<'a> Applied<'a> {
    fn new(check: &'a Check, config: &'a Config) -> Self {
        let mut inspected: HashSet<&str> = check
            .unique
            .iter()
            .chain(&check.equal)
            .map(String::as_str)
            .collect();
        for schema in check.when.iter().chain(&check.needs) {
            add_property_names(schema, &mut inspected);
        }
        Self {
            check,
            config,
            inspected,
            when: check.when.as_ref().map(compile),
            needs: OnceCell::new(),
        }
    }

    /// The path at which to report that `value` fails the check.
    fn fails_at(&self, path: &[String], value: &Json) -> Option<Path> {
        if self
            .config
            .unknowns
            .iter()
            .any(|own| self.depends_on(own, path))
        {
            return None;
        }
        let instance = self.instance(path, value);
        if self
            .when
            .as_ref()
            .is_some_and(|when| !when.is_valid(&instance))
        {
            return None;
        }
        if !self.check.unique.is_empty() {
            return Some([path, &[repeated(value, &self.check.unique)?]].concat());
        }
        (!self.holds(path, &instance)).then(|| self.place(path, value))
    }

    /// Whether the unknown value at `unknown` may decide the check at `path`.
    fn depends_on(&self, unknown: &[String], path: &[String]) -> bool {
        // An item of a list goes by the list's name.
        let is_index = |step: &&String| step.parse::<usize>().is_ok();
        let name = unknown.iter().rev().find(|step| !is_index(step));
        let is_item = unknown
            .split_last()
            .is_some_and(|(last, list)| list == path && is_index(&last));
        let looks_outside = self.check.inherit.is_some() || self.inspected.contains("_file");
        let is_seen = looks_outside || unknown.starts_with(path);
        unknown == path
            || is_item
            || (is_seen && name.is_some_and(|name| self.inspected.contains(name.as_str())))
    }

    /// The value with what it inherits, and with `_name` and `_file` if the check asks for them.
    fn instance(&self, path: &[String], value: &Json) -> Json {
        let mut instance = value.clone();
        // `unique` takes a list as it is, and its `when` can only be about the rest of the file.
        if value.is_array() && self.inspected.contains("_file") {
            instance = Json::Object(serde_json::Map::new());
        }
        let Some(map) = instance.as_object_mut() else {
            return instance;
        };
        let file = &self.config.json;
        let parent = self
            .check
            .inherit
            .as_ref()
            .and_then(|path| file.pointer(path));
        for (key, inherited) in parent.map(children).unwrap_or_default() {
            map.entry(key).or_insert_with(|| inherited.clone());
        }
        if self.inspected.contains("_name") {
            map.insert("_name".into(), path.last().cloned().into());
        }
        if self.inspected.contains("_file") {
            map.insert("_file".into(), file.clone());
        }
        instance
    }

    fn holds(&self, path: &[String], instance: &Json) -> bool {
        if let [first, second] = &self.check.equal[..] {
            let both = instance.get(first).zip(instance.get(second));
            return both.is_none_or(|(first, second)| first == second);
        }
        if let Some(most) = self.check.max_bytes {
            return instance.as_str().is_none_or(|text| text.len() <= most);
        }
        let needs = self
            .needs
            .get_or_init(|| self.check.needs.as_ref().map(compile));
        needs.as_ref().is_none_or(|needs| {
            needs.is_valid(instance) || needs.is_valid(&self.without_unknowns(path, instance))
        })
    }

    /// A placeholder may be filled with nothing.
    fn without_unknowns(&self, path: &[String], instance: &Json) -> Json {
        let mut instance = instance.clone();
        for unknown in &self.config.unknowns {
            if let Some((name, parents)) = unknown.strip_prefix(path).and_then(<[_]>::split_last) {
                let mut map = Some(&mut instance);
                for step in parents {
                    map = map.and_then(|outer| outer.get_mut(step));
                }
                map.and_then(Json::as_object_mut)
                    .map(|map| map.remove(name));
            }
        }
        instance
    }

    /// The first of the check's `at` that is set or inherited, or else the value itself.
    fn place(&self, path: &[String], value: &Json) -> Path {
        for at in &self.check.at {
            let mut found = Vec::new();
            select(value, &steps(at), path.to_vec(), &mut found);
            if let Some(parent) = &self.check.inherit {
                let inherited = format!("{parent}/{at}");
                select(
                    &self.config.json,
                    &steps(&inherited),
                    Path::new(),
                    &mut found,
                );
            }
            if let Some((path, _)) = found.into_iter().next() {
                return path;
            }
        }
        path.to_vec()
    }

    fn fault(&self, path: &[String]) -> Option<Fault> {
        let place = self.config.places.get(path)?;
        let (kind, predicate) = match &self.check.error {
            Some(error) => (FaultKind::Refused, error),
            None => (FaultKind::Misread, self.check.warning.as_ref()?),
        };
        let mut fault = Fault::new(kind, &place.keys, &place.at, predicate);
        fault.help.clone_from(&self.check.help);
        Some(fault)
    }
}

/// The names under every `properties` of a schema.
fn add_property_names<'j>(schema: &'j Json, names: &mut HashSet<&'j str>) {
    if let Some(properties) = schema.get("properties").and_then(Json::as_object) {
        names.extend(properties.keys().map(String::as_str));
    }
    for (_, inner) in children(schema) {
        add_property_names(inner, names);
    }
}

/// The name of the first entry that agrees with an earlier one in all these keys.
fn repeated(value: &Json, keys: &[String]) -> Option<String> {
    let mut seen = HashSet::new();
    for (name, entry) in children(value) {
        let texts = keys
            .iter()
            .map(|key| Some(entry.get(key)?.to_string().to_lowercase()));
        if let Some(texts) = texts.collect::<Option<Vec<String>>>()
            && !seen.insert(texts)
        {
            return Some(name);
        }
    }
    None
}
