//! A job's `properties_schema.json`, applied as the Director applies it.

mod describe;

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use jsonschema::error::ValidationErrorKind as Kind;
use jsonschema::{ValidationError, Validator};
use serde_json::{Value as Json, json};

use crate::base::source::{Source, Span};
use crate::bosh::credentials::pem_text;
use crate::diagnostic::{Diagnostic, Rule};
use crate::yaml::Node;

const DRAFT: &str = "https://json-schema.org/draft/2020-12/schema";

pub struct Schema {
    document: Json,
    span: Span,
    validator: OnceLock<Result<Validator, String>>,
}

/// One property that the schema refuses.
pub struct Violation {
    pub path: Vec<String>,
    pub rule: Rule,
    /// What is wrong, as the end of a sentence that starts with the property's name.
    pub fault: String,
    pub help: Option<String>,
}

impl Schema {
    pub(super) fn parse(source: &Arc<Source>) -> Result<Self, Diagnostic> {
        let document: Json = serde_json::from_str(&source.text).map_err(|error| {
            Diagnostic::new(
                Rule::ReleaseInvalid,
                &source.line_span(error.line()),
                format!("the schema is not JSON: {error}"),
            )
        })?;
        let span = source.span(0..0);
        if document["$schema"]
            .as_str()
            .map(|draft| draft.trim_end_matches('#'))
            != Some(DRAFT)
        {
            return Err(Diagnostic::new(
                Rule::ReleaseInvalid,
                &span,
                format!("the schema's `$schema` must be {DRAFT}"),
            ));
        }
        Ok(Self {
            document,
            span,
            validator: OnceLock::new(),
        })
    }

    pub(super) fn validator(&self) -> Result<&Validator, &String> {
        self.validator
            .get_or_init(|| compile(self.document.clone()))
            .as_ref()
    }

    /// The first fault of each property. Whatever an unresolved variable could decide is left out.
    /// A schema that lists `$release` among its properties gets the release's name and version there.
    pub fn violations(
        &self,
        properties: &Node,
        release: &Node,
    ) -> Result<Vec<Violation>, Diagnostic> {
        let mut properties = properties.clone();
        if let Some(map) = properties
            .as_map_mut()
            .filter(|_| self.document["properties"].get("$release").is_some())
        {
            map.insert("$release".into(), release.clone());
        }
        let properties = &properties;
        let validator = self.validator().map_err(|why| {
            Diagnostic::new(
                Rule::ReleaseInvalid,
                &self.span,
                format!("the schema is invalid: {why}"),
            )
        })?;
        let mut unknown_keys = HashSet::new();
        properties.walk(&mut |node| {
            let holds_unknown =
                |value: &Node| value.is_unknown() || value.items().iter().any(Node::is_unknown);
            unknown_keys.extend(
                node.entries()
                    .filter(|(_, value)| holds_unknown(value))
                    .filter_map(|(key, _)| key.as_str()),
            );
        });
        let instance = properties.to_json();
        let mut found: Vec<Violation> = validator
            .iter_errors(&instance)
            .filter_map(|error| self.violation(&error, properties, &unknown_keys))
            .collect();
        found.sort_by_key(|violation| violation.rule.severity());
        let mut seen = HashSet::new();
        found.retain(|violation| seen.insert(violation.path.clone()));
        Ok(found)
    }

    fn violation(
        &self,
        error: &ValidationError<'_>,
        properties: &Node,
        unknown_keys: &HashSet<&str>,
    ) -> Option<Violation> {
        let mut path: Vec<String> = pointer_steps(error.instance_path().as_str()).collect();
        let value = path.iter().try_fold(properties, |node, step| {
            node.get(step)
                .or_else(|| node.items().get(step.parse::<usize>().ok()?))
        });
        let value = value.cloned().unwrap_or_default();
        let about_shape = matches!(
            error.kind(),
            Kind::Type { .. } | Kind::Required { .. } | Kind::AdditionalProperties { .. }
        );
        if value.is_unknown() || !(about_shape || value.unknowns().is_empty()) {
            return None;
        }
        // The annotations nearest to the failed keyword win.
        let (mut schema, mut notes, mut condition) = (&self.document, serde_json::Map::new(), None);
        for step in pointer_steps(error.evaluation_path().as_str()) {
            notes.extend(
                schema
                    .as_object()
                    .into_iter()
                    .flatten()
                    .filter(|(key, _)| key.starts_with("x-"))
                    .map(|(key, note)| (key.clone(), note.clone())),
            );
            if let ("then" | "else", Some(test)) = (step.as_str(), schema.get("if")) {
                if self.tests_any(test, unknown_keys, 0) {
                    return None;
                }
                condition = schema[&step]["title"].as_str().or(condition);
            }
            schema = match step.as_str() {
                "$ref" => self.target(schema),
                _ => schema
                    .get(&step)
                    .or_else(|| schema.get(step.parse::<usize>().ok()?)),
            }
            .unwrap_or(&Json::Null);
        }
        let note = |key: &str| notes.get(key).and_then(Json::as_str).map(str::to_owned);
        let when = condition
            .map(|condition| format!(" {condition}"))
            .unwrap_or_default();
        let (rule, fault) = match error.kind() {
            Kind::Required { property } => {
                path.extend(property.as_str().map(str::to_owned));
                (Rule::PropertyMissing, format!("is required{when}"))
            }
            _ if value.is_null() => (Rule::PropertyMissing, format!("is required{when}")),
            Kind::MinLength { .. } if value.as_str() == Some("") => (
                Rule::PropertyMissing,
                format!("is empty, but is required{when}"),
            ),
            kind => {
                let rule = note("x-rule")
                    .and_then(|name| Rule::named(&name))
                    .unwrap_or(Rule::PropertyInvalid);
                let plain = || match kind {
                    Kind::Format { format } if format == "jobsmith-certificate" => {
                        "is not a certificate in PEM form".to_owned()
                    }
                    _ => format!(
                        "does not fit the job's schema: {}",
                        error.masked_with(value.kind())
                    ),
                };
                (rule, note("x-fault").unwrap_or_else(plain))
            }
        };
        Some(Violation {
            path,
            rule,
            fault,
            help: note("x-help").filter(|_| rule != Rule::PropertyMissing),
        })
    }

    /// What a subschema's `$ref` points at, within this document.
    fn target(&self, schema: &Json) -> Option<&Json> {
        self.document
            .pointer(schema.get("$ref")?.as_str()?.strip_prefix('#')?)
    }

    fn tests_any(&self, test: &Json, keys: &HashSet<&str>, hops: usize) -> bool {
        let inner = |schema: &Json| self.tests_any(schema, keys, hops);
        match test {
            Json::Array(items) => items.iter().any(inner),
            Json::Object(map) => {
                test["properties"]
                    .as_object()
                    .is_some_and(|tested| tested.keys().any(|key| keys.contains(key.as_str())))
                    || map.values().any(inner)
                    || (hops < MOST_REF_HOPS
                        && self
                            .target(test)
                            .is_some_and(|target| self.tests_any(target, keys, hops + 1)))
            }
            _ => false,
        }
    }
}

/// References may form a cycle.
const MOST_REF_HOPS: usize = 4;

fn pointer_steps(pointer: &str) -> impl Iterator<Item = String> {
    pointer
        .split('/')
        .skip(1)
        .map(|step| step.replace("~1", "/").replace("~0", "~"))
}

fn compile(mut document: Json) -> Result<Validator, String> {
    rewrite_certificate_type(&mut document);
    jsonschema::draft202012::options()
        .should_validate_formats(true)
        .with_format("jobsmith-certificate", |text: &str| {
            text.is_empty() || !pem_text::certificates(text).is_empty()
        })
        .with_format("jobsmith-json-object", |text: &str| {
            text.is_empty() || serde_json::from_str::<Json>(text).is_ok_and(|json| json.is_object())
        })
        .with_format("jobsmith-ini-value", |text: &str| {
            !text.contains(['\r', '\0'])
        })
        .with_format("jobsmith-unwrapped", |text: &str| {
            text.trim_matches([' ', '\t']) == text
                && !text.ends_with('\n')
                && !(text.len() > 1 && text.starts_with('"') && text.ends_with('"'))
        })
        .build(&document)
        .map_err(|error| format!("{} at {}", error.masked(), error.instance_path()))
}

/// The Director's extra type becomes a string with a format.
fn rewrite_certificate_type(schema: &mut Json) {
    match schema {
        Json::Array(items) => items.iter_mut().for_each(rewrite_certificate_type),
        Json::Object(map) => {
            for (keyword, inner) in map.iter_mut() {
                match (keyword.as_str(), inner) {
                    ("const" | "enum" | "default" | "examples", _) => {}
                    ("properties" | "$defs", Json::Object(named)) => {
                        named.values_mut().for_each(rewrite_certificate_type)
                    }
                    (_, inner) => rewrite_certificate_type(inner),
                }
            }
            let mut types = map
                .get("type")
                .map(|types| {
                    types
                        .as_array()
                        .cloned()
                        .unwrap_or_else(|| vec![types.clone()])
                })
                .unwrap_or_default();
            if let Some(index) = types.iter().position(|name| name == "certificate") {
                types.remove(index);
                if !types.contains(&json!("string")) {
                    types.push(json!("string"));
                    if let Json::Array(all) = map.entry("allOf").or_insert(json!([])) {
                        all.push(json!({"format": "jobsmith-certificate"}));
                    }
                }
                map.insert("type".to_owned(), types.into());
            }
        }
        _ => {}
    }
}
