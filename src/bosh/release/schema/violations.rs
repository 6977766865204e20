//! Validates a job's properties against its schema. No message quotes a value.

use std::collections::{HashMap, HashSet};

use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind as Kind;
use serde_json::Value as Json;

use super::compile::CERTIFICATE_FORMAT;
use super::keys::secret_key_in_message;
use super::{MAX_REF_HOPS, Schema};
use crate::diagnostic::{Diagnostic, Rule};
use crate::yaml::{Node, key_name};

/// One property that the schema refuses.
pub struct Violation {
    /// The path to the value. A step may be a key in a variable's value, so it must not be shown.
    pub path: Vec<String>,
    /// The path with dots, as it may be shown.
    pub name: String,
    /// The key that `problem` speaks of without naming it.
    pub key: Option<Node>,
    pub rule: Rule,
    /// What is wrong, as the end of a sentence that starts with the property's name.
    pub problem: String,
    pub help: Option<String>,
}

/// The annotations on the way from the schema's root to a failed keyword. The innermost wins.
#[derive(Default)]
struct Annotations<'a> {
    /// By key, such as `x-help`.
    notes: HashMap<&'a str, &'a Json>,
    /// The title of a `then` or an `else`, such as "when `type` is gce".
    condition: Option<&'a str>,
    /// The `pattern` as the schema has it, before its translation from Ruby's dialect.
    pattern: Option<&'a str>,
}

impl Schema {
    /// The first violation of each property, except any that depends on an unresolved variable. A
    /// schema that lists `$release` among its properties gets the release's name and version there.
    pub fn violations(
        &self,
        properties: &Node,
        release: &Node,
    ) -> Result<Vec<Violation>, Diagnostic> {
        let validator = self.validator().map_err(|why| {
            let message = format!("the schema is invalid: {why}");
            Diagnostic::new(Rule::ReleaseInvalid, &self.span, message)
        })?;
        let mut properties = properties.clone();
        if self.document["properties"].get("$release").is_some()
            && let Some(map) = properties.as_map_mut()
        {
            map.insert("$release".into(), release.clone());
        }
        let unknown_keys = keys_of_unknowns(&properties);
        let instance = properties.to_json();
        let mut found: Vec<Violation> = validator
            .iter_errors(&instance)
            .filter_map(|error| self.violation(&error, &properties, &unknown_keys))
            .collect();
        found.sort_by_key(|violation| violation.rule.severity());
        let mut seen = HashSet::new();
        found.retain(|violation| seen.insert(violation.path.clone()));
        for violation in &mut found {
            violation.name = self.shown_name(&properties, &violation.path);
        }
        Ok(found)
    }

    fn violation(
        &self,
        error: &ValidationError<'_>,
        properties: &Node,
        unknown_keys: &HashSet<&str>,
    ) -> Option<Violation> {
        let mut path: Vec<String> = pointer_steps(error.instance_path().as_str()).collect();
        let value = value_at(properties, &path).cloned().unwrap_or_default();
        let kind = error.kind();
        let about_shape = matches!(
            kind,
            Kind::Type { .. } | Kind::Required { .. } | Kind::AdditionalProperties { .. }
        );
        if value.is_unknown() || (!about_shape && !value.unknowns().is_empty()) {
            return None;
        }
        let annotations = self.annotations(error, unknown_keys)?;
        if let Kind::Required { property } = kind {
            path.extend(property.as_str().map(str::to_owned));
            return Some(annotations.missing(path, "is required"));
        }
        if value.is_null() {
            return Some(annotations.missing(path, "is required"));
        }
        if matches!(kind, Kind::MinLength { .. }) && value.as_str() == Some("") {
            return Some(annotations.missing(path, "is empty, but is required"));
        }
        Some(annotations.invalid(path, error, &value))
    }

    /// `None` if the way to the failed keyword passes an `if` that tests an unknown value.
    fn annotations(
        &self,
        error: &ValidationError<'_>,
        unknown_keys: &HashSet<&str>,
    ) -> Option<Annotations<'_>> {
        let mut found = Annotations::default();
        let mut schema = &self.document;
        for step in pointer_steps(error.evaluation_path().as_str()) {
            for (key, note) in schema.as_object().into_iter().flatten() {
                if key.starts_with("x-") {
                    found.notes.insert(key, note);
                }
            }
            if matches!(step.as_str(), "then" | "else")
                && let Some(test) = schema.get("if")
            {
                if self.tests_any(test, unknown_keys, 0) {
                    return None;
                }
                found.condition = schema[&step]["title"].as_str().or(found.condition);
            }
            schema = self.subschema(schema, &step).unwrap_or(&Json::Null);
        }
        if matches!(error.kind(), Kind::Pattern { .. }) {
            found.pattern = schema.as_str();
        }
        Some(found)
    }

    fn subschema<'a>(&'a self, schema: &'a Json, step: &str) -> Option<&'a Json> {
        if step == "$ref" {
            return self.ref_target(schema);
        }
        match schema {
            Json::Array(items) => items.get(step.parse::<usize>().ok()?),
            _ => schema.get(step),
        }
    }

    /// Whether an `if` looks at a property with one of these names, at any depth.
    fn tests_any(&self, test: &Json, keys: &HashSet<&str>, hops: usize) -> bool {
        if let Json::Array(items) = test {
            return items.iter().any(|item| self.tests_any(item, keys, hops));
        }
        let Json::Object(map) = test else {
            return false;
        };
        if let Some(tested) = test["properties"].as_object()
            && tested.keys().any(|key| keys.contains(key.as_str()))
        {
            return true;
        }
        if hops < MAX_REF_HOPS
            && let Some(ref_target) = self.ref_target(test)
            && self.tests_any(ref_target, keys, hops + 1)
        {
            return true;
        }
        map.values().any(|inner| self.tests_any(inner, keys, hops))
    }
}

impl Annotations<'_> {
    fn note(&self, key: &str) -> Option<&str> {
        self.notes.get(key)?.as_str()
    }

    fn missing(&self, path: Vec<String>, fault: &str) -> Violation {
        let fault = match self.condition {
            Some(condition) => format!("{fault} {condition}"),
            None => fault.to_owned(),
        };
        Violation {
            path,
            name: String::new(),
            key: None,
            rule: Rule::PropertyMissing,
            problem: fault,
            help: None,
        }
    }

    fn invalid(&self, path: Vec<String>, error: &ValidationError<'_>, value: &Node) -> Violation {
        let named = self.note("x-rule").and_then(Rule::named);
        let rule = named.unwrap_or(Rule::PropertyInvalid);
        let key = secret_key_in_message(error.kind(), value);
        let fault = match (self.note("x-fault"), key) {
            (Some(fault), _) => fault.to_owned(),
            (None, Some(key)) => format!(
                "does not fit the job's schema: {} is not allowed",
                key_name::phrase(key)
            ),
            (None, None) => default_message(error, value, self.pattern),
        };
        let help = match rule {
            Rule::PropertyMissing => None,
            _ => self.note("x-help").map(str::to_owned),
        };
        Violation {
            path,
            name: String::new(),
            key: key.cloned(),
            rule,
            problem: fault,
            help,
        }
    }
}

fn default_message(error: &ValidationError<'_>, value: &Node, pattern: Option<&str>) -> String {
    if let Some(pattern) = pattern {
        return format!(
            "does not fit the job's schema: {} does not match \"{pattern}\"",
            value.kind()
        );
    }
    if let Kind::Format { format } = error.kind()
        && format == CERTIFICATE_FORMAT
    {
        return "is not a certificate in PEM form".to_owned();
    }
    let why = error.masked_with(value.kind());
    format!("does not fit the job's schema: {why}")
}

/// `b` and `c`, for `{a: {b: ((x))}, c: [((y))]}`.
fn keys_of_unknowns(properties: &Node) -> HashSet<&str> {
    let mut keys = HashSet::new();
    properties.walk(&mut |node| {
        for (key, value) in node.entries() {
            if value.is_unknown() || value.items().iter().any(Node::is_unknown) {
                keys.extend(key.as_str());
            }
        }
    });
    keys
}

fn value_at<'a>(mut node: &'a Node, path: &[String]) -> Option<&'a Node> {
    for step in path {
        node = match node.get(step) {
            Some(inner) => inner,
            None => node.items().get(step.parse::<usize>().ok()?)?,
        };
    }
    Some(node)
}

fn pointer_steps(pointer: &str) -> impl Iterator<Item = String> {
    pointer
        .split('/')
        .skip(1)
        .map(|step| step.replace("~1", "/").replace("~0", "~"))
}
