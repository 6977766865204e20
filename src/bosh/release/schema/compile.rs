//! A schema's validator, with the Director's `certificate` type, Ruby's patterns and jobsmith's
//! own formats.

use jsonschema::Validator;
use serde_json::{Map, Value as Json, json};

use super::ruby_regex;
use crate::bosh::credentials::pem_text;

pub const CERTIFICATE_FORMAT: &str = "jobsmith-certificate";

pub fn validator(mut document: Json) -> Result<Validator, String> {
    rewrite(&mut document);
    jsonschema::draft202012::options()
        .should_validate_formats(true)
        .with_format(CERTIFICATE_FORMAT, is_certificate)
        .with_format("jobsmith-json-object", is_json_object)
        .with_format("jobsmith-ini-value", is_ini_value)
        .with_format("jobsmith-unwrapped", is_unwrapped)
        .build(&document)
        .map_err(|error| format!("{} at {}", error.masked(), error.instance_path()))
}

fn is_certificate(text: &str) -> bool {
    text.is_empty() || pem_text::openssl_loads(text)
}

fn is_json_object(text: &str) -> bool {
    text.is_empty() || serde_json::from_str::<Json>(text).is_ok_and(|json| json.is_object())
}

fn is_ini_value(text: &str) -> bool {
    !text.contains(['\r', '\0'])
}

fn is_unwrapped(text: &str) -> bool {
    let is_quoted = text.len() > 1 && text.starts_with('"') && text.ends_with('"');
    text.trim_matches([' ', '\t']) == text && !text.ends_with('\n') && !is_quoted
}

/// Rewrites the Director's extensions to JSON Schema into what the validator understands.
fn rewrite(schema: &mut Json) {
    match schema {
        Json::Array(items) => {
            for item in items {
                rewrite(item);
            }
        }
        Json::Object(map) => {
            for (keyword, inner) in map.iter_mut() {
                rewrite_below(keyword, inner);
            }
            rewrite_own_type(map);
            rewrite_patterns(map);
        }
        _ => {}
    }
}

fn rewrite_below(keyword: &str, inner: &mut Json) {
    match (keyword, inner) {
        // These hold data, not schemas.
        ("const" | "enum" | "default" | "examples", _) => {}
        ("properties" | "patternProperties" | "$defs", Json::Object(named)) => {
            for schema in named.values_mut() {
                rewrite(schema);
            }
        }
        (_, inner) => rewrite(inner),
    }
}

fn rewrite_patterns(schema: &mut Map<String, Json>) {
    if let Some(Json::String(pattern)) = schema.get_mut("pattern") {
        *pattern = ruby_regex::translated(pattern);
    }
    if let Some(Json::Object(by_pattern)) = schema.get_mut("patternProperties") {
        for (pattern, inner) in std::mem::take(by_pattern) {
            by_pattern.insert(ruby_regex::translated(&pattern), inner);
        }
    }
}

/// The Director's `certificate` type becomes a string with a format.
fn rewrite_own_type(schema: &mut Map<String, Json>) {
    let mut types = match schema.get("type") {
        Some(Json::Array(types)) => types.clone(),
        Some(only) => vec![only.clone()],
        None => return,
    };
    let Some(index) = types.iter().position(|name| name == "certificate") else {
        return;
    };
    types.remove(index);
    if !types.contains(&json!("string")) {
        types.push(json!("string"));
        if let Json::Array(all) = schema.entry("allOf").or_insert(json!([])) {
            all.push(json!({"format": CERTIFICATE_FORMAT}));
        }
    }
    schema.insert("type".to_owned(), types.into());
}
