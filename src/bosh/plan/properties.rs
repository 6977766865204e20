//! Merges a manifest's properties with a job's defaults.

use std::collections::HashMap;

use super::derived::computed;
use crate::base::source::Span;
use crate::bosh::interpolate::whole_reference;
use crate::bosh::release::{Job, Typing};
use crate::bosh::stand_ins::StandIns;
use crate::diagnostic::{Diagnostic, Rule, Severity};
use crate::yaml::{Map, Node, Value, go, psych};

/// What a dotted name leads to in a manifest's properties.
pub enum Lookup<'a> {
    /// The manifest has a value, which may be null.
    Set(Node),
    Absent,
    /// A value on the way is not a map. The number counts the parts of the name that lead to it.
    Blocked(&'a Node, usize),
}

/// A map with more entries than this is searched for an unknown key only once.
const SMALL_MAP: usize = 64;

/// Looks up many names in one tree.
pub struct PropertyFinder<'a> {
    properties: &'a Node,
    /// The first unknown key of each large map, by the start of the names that lead into the map:
    /// `a.b.` for the map at `a.b`.
    unknown_keys: HashMap<String, Option<&'a Node>>,
}

impl<'a> PropertyFinder<'a> {
    pub fn new(properties: &'a Node) -> Self {
        Self {
            properties,
            unknown_keys: HashMap::new(),
        }
    }

    /// A lookup through an unresolved variable is unknown.
    pub fn lookup(&mut self, name: &str) -> Lookup<'a> {
        let mut node = self.properties;
        let mut offset = 0;
        for (depth, part) in name.split('.').enumerate() {
            let (prefix, rest) = name.split_at(offset);
            offset += part.len() + 1;
            node = match &node.value {
                Value::Unknown(text) => {
                    let Some(reference) = whole_reference(text) else {
                        return Lookup::Set(node.clone());
                    };
                    let inner = format!("(({}.{rest}))", reference.name);
                    return Lookup::Set(node.with_value(Value::Unknown(inner.into())));
                }
                Value::Map(map) => match map.get(part).or_else(|| self.unknown_key(prefix, map)) {
                    Some(child) => child,
                    None => return Lookup::Absent,
                },
                Value::Null => return Lookup::Absent,
                _ => return Lookup::Blocked(node, depth),
            };
        }
        Lookup::Set(node.clone())
    }

    /// The value at a dotted name, unless that is null or absent.
    pub fn given_value(&mut self, name: &str) -> Option<Node> {
        match self.lookup(name) {
            Lookup::Set(value) if !value.is_null() => Some(value),
            _ => None,
        }
    }

    fn unknown_key(&mut self, prefix: &str, map: &'a Map) -> Option<&'a Node> {
        if map.len() <= SMALL_MAP {
            return first_unknown_key(map);
        }
        let cached = self.unknown_keys.entry(prefix.to_owned());
        *cached.or_insert_with(|| first_unknown_key(map))
    }
}

fn first_unknown_key(map: &Map) -> Option<&Node> {
    map.keys().find(|key| key.is_unknown())
}

pub fn lookup<'a>(properties: &'a Node, name: &str) -> Lookup<'a> {
    PropertyFinder::new(properties).lookup(name)
}

pub fn given_value(properties: &Node, name: &str) -> Option<Node> {
    PropertyFinder::new(properties).given_value(name)
}

/// The key of a dotted name, if the manifest has it.
pub fn key_of<'a>(properties: &'a Node, name: &str) -> Option<&'a Node> {
    let mut found = None;
    let mut map = properties;
    for step in name.split('.') {
        let (key, value) = map.entry(step)?;
        found = Some(key);
        map = value;
    }
    found
}

/// Whether the dotted `name` is `parent`, or lies below it.
pub fn is_within(name: &str, parent: &str) -> bool {
    name.strip_prefix(parent)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// Sets the value at a dotted name. The error is the value on the way that is not a map.
pub fn set(properties: &mut Node, name: &str, value: Node) -> Result<(), Node> {
    let mut node = properties;
    for part in name.split('.') {
        match node.value {
            Value::Null | Value::Bool(false) => *node = Map::new().into(),
            Value::Unknown(_) => return Ok(()),
            Value::Map(_) => {}
            _ => return Err(node.clone()),
        }
        let Some(map) = node.as_map_mut() else {
            unreachable!("the match above leaves a map")
        };
        node = map.entry(part.into()).or_default();
    }
    *node = value;
    Ok(())
}

/// Maps merge key by key. Anything else in `over` replaces what is in `base`.
pub fn deep_merge(base: Option<&Node>, over: Option<&Node>) -> Option<Node> {
    match (base, over) {
        (Some(base), Some(over)) if base.is_unknown() && over.as_map().is_some() => {
            // An unknown key makes every name that `over` lacks unknown.
            let mut merged = over.clone();
            merged.as_map_mut()?.insert(base.clone(), base.clone());
            Some(merged)
        }
        (Some(base), Some(over)) if base.as_map().is_some() && over.as_map().is_some() => {
            let mut merged = base.as_map()?.clone();
            for (key, value) in over.entries() {
                let value = deep_merge(merged.get(key), Some(value))?;
                merged.insert(key.clone(), value);
            }
            Some(over.with_value(merged))
        }
        _ => over.or(base).cloned(),
    }
}

/// The properties that templates see: each name in the spec, with its given value or its default.
pub fn bind(
    job: &Job,
    given: &Node,
    stand_ins: Option<&StandIns>,
    errors: &mut Vec<Diagnostic>,
) -> Node {
    let mut bound = Node::new(Map::new(), &Span::default());
    let mut finder = PropertyFinder::new(given);
    for (name, property) in &job.properties {
        let value = match finder.lookup(name) {
            Lookup::Set(value) if !value.is_null() => {
                let value = retyped(&with_stand_ins(job, name, value, stand_ins), job.typing());
                errors.extend(unusable_value_error(&value, job.typing(), name));
                value
            }
            Lookup::Blocked(scalar, depth) => {
                let finding = not_a_map(job, name, scalar, depth);
                if job.typing() != Typing::GoJson || scalar.as_str().is_none() {
                    errors.push(finding);
                    continue;
                }
                errors.push(finding.with_severity(Severity::Warning));
                ruby_string_index(scalar, name, depth).unwrap_or_else(|| property.default.clone())
            }
            _ => property.default.clone(),
        };
        if let Err(scalar) = set(&mut bound, name, with_sorted_keys(&value)) {
            let message = format!(
                "job `{}` declares `{name}` inside another property that is {}",
                job.name,
                scalar.kind()
            );
            errors.push(
                Diagnostic::new(Rule::ReleaseInvalid, &property.span, message)
                    .with_related(&scalar.span, "that value"),
            );
        }
    }
    bound
}

fn not_a_map(job: &Job, name: &str, scalar: &Node, depth: usize) -> Diagnostic {
    let parent = name.split('.').take(depth).collect::<Vec<_>>().join(".");
    let message = format!("`{parent}` must be a map, not {}", scalar.kind());
    scalar
        .finding(Rule::PropertyInvalid, message)
        .with_help(format!(
            "job `{}` declares names below it, such as `{name}`",
            job.name
        ))
        .with_property(parent)
}

/// create-env indexes a string as Ruby does: with `a: "a port"`, `a.port` is "port".
fn ruby_string_index(text: &Node, name: &str, depth: usize) -> Option<Node> {
    let mut found = text.as_str()?;
    for step in name.split('.').skip(depth) {
        if !found.contains(step) {
            return None;
        }
        found = step;
    }
    Some(computed(found.to_owned(), [text]))
}

/// The value with the types that it has when it reaches a template.
pub fn retyped(value: &Node, typing: Typing) -> Node {
    match typing {
        Typing::Unchanged => value.clone(),
        Typing::Psych => psych::retyped(value),
        Typing::GoJson => go::through_json(value),
    }
}

/// Replaces unknown values with stand-ins, if any are given. The spec's default or example decides
/// a stand-in's shape.
pub fn with_stand_ins(job: &Job, name: &str, value: Node, stand_ins: Option<&StandIns>) -> Node {
    let Some(stand_ins) = stand_ins else {
        return value;
    };
    if let Some(hint) = shape_hint(job, name)
        && value.is_unknown()
        && whole_reference(&value.key_text()).is_some()
    {
        return stand_ins.in_place_of(&value, hint.value.clone());
    }
    stand_ins.replace(name.rsplit('.').next().unwrap_or(name), &value)
}

fn shape_hint<'a>(job: &'a Job, name: &str) -> Option<&'a Node> {
    let property = job.properties.get(name)?;
    for hint in [&property.default, &property.example] {
        let shows_shape = match hint.as_str() {
            // Any stand-in will do for a string, unless a schema restricts it.
            Some(text) => job.schema.is_some() && !text.is_empty(),
            None => !hint.is_null(),
        };
        if shows_shape {
            return Some(hint);
        }
    }
    None
}

fn is_string_key(key: &Node) -> bool {
    matches!(
        key.value,
        Value::Str(_) | Value::Symbol(_) | Value::Unknown(_)
    )
}

fn unusable_value_error(value: &Node, typing: Typing, name: &str) -> Option<Diagnostic> {
    let mut fault = None;
    value.walk(&mut |node| {
        if typing == Typing::Psych
            && let Some((key, _)) = node.entries().find(|(key, _)| !is_string_key(key))
        {
            let message = format!(
                "`{name}` has a key that is {}, on which the Director fails the job",
                key.kind()
            );
            fault = Some(
                key.finding(Rule::PropertyInvalid, message)
                    .with_help("quote the key"),
            );
        } else if typing == Typing::Unchanged && matches!(node.value, Value::Bytes(_)) {
            fault = Some(
                node.finding(Rule::PropertyInvalid, format!("`{name}` is not UTF-8 text"))
                    .with_help("save the file that holds it as UTF-8"),
            );
        }
    });
    fault.map(|finding| finding.with_property(name))
}

/// The Director sorts a map's keys by their bytes, except in maps inside a list.
fn with_sorted_keys(value: &Node) -> Node {
    let Some(map) = value.as_map() else {
        return value.clone();
    };
    let mut map: Map = map
        .iter()
        .map(|(key, value)| (key.clone(), with_sorted_keys(value)))
        .collect();
    map.sort_by(|a, _, b, _| a.key_text().cmp(&b.key_text()));
    value.with_value(map)
}
