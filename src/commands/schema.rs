//! A JSON Schema for manifests, for completion in editors. It allows unknown keys, which `validate` warns of.

use serde_json::{Value, json};

use crate::bosh::manifest::shape::{self, Field, Need, Shape};
use crate::bosh::release::Job;

/// The draft that yaml-language-server implements in full.
const DRAFT: &str = "http://json-schema.org/draft-07/schema#";

pub fn of_manifests(jobs: &[&Job]) -> Value {
    let for_job = |job: &&Job| {
        json!({
            "if": {"properties": {"name": {"const": job.name}}, "required": ["name"]},
            "then": {"properties": {"properties": properties(job)}},
        })
    };
    let mut job = of_shape(shape::JOB, true);
    job["anyOf"][0]["properties"]["name"]["examples"] =
        jobs.iter().map(|job| job.name.as_str()).collect();
    job["anyOf"][0]["allOf"] = jobs.iter().map(for_job).collect();
    let mut schema = document("BOSH deployment manifest", of_shape(shape::MANIFEST, true));
    schema["definitions"]["job"] = job;
    schema
}

pub fn of_job(job: &Job) -> Value {
    document(&format!("Properties of job {}", job.name), properties(job))
}

fn document(title: &str, body: Value) -> Value {
    let variable = json!({"type": "string", "pattern": r"\(\(.+\)\)"});
    json!({"$schema": DRAFT, "title": title, "allOf": [body], "definitions": {"variable": variable}})
}

fn or_variable(schema: Value) -> Value {
    json!({"anyOf": [schema, {"$ref": "#/definitions/variable"}]})
}

/// A job entry is spelt out only `at_root`, and referred to elsewhere.
fn of_shape(shape: Shape, at_root: bool) -> Value {
    let inner = |shape: &Shape| of_shape(*shape, false);
    or_variable(match shape {
        Shape::Any => return json!({}),
        Shape::Object(fields)
            if !at_root
                && fields
                    .iter()
                    .any(|field| field.name == "custom_provider_definitions") =>
        {
            return json!({"$ref": "#/definitions/job"});
        }
        Shape::Text | Shape::Version => json!({"type": ["string", "number"]}),
        Shape::Count => json!({"type": "integer", "minimum": 0}),
        Shape::Flag => json!({"type": "boolean"}),
        Shape::Quota => json!({"type": ["string", "integer"], "pattern": "^[0-9]+%?$"}),
        Shape::WatchTime => {
            json!({"type": ["string", "integer"], "pattern": "^ *[0-9]+ *(- *[0-9]+ *)?$"})
        }
        Shape::Addresses => json!({"type": ["string", "array"], "items": {"type": "string"}}),
        Shape::Choice(choices) => json!({"enum": choices}),
        Shape::List(item) => json!({"type": "array", "items": inner(item)}),
        Shape::Object(fields) => object(fields),
        Shape::Entries(value) => json!({"type": "object", "additionalProperties": inner(value)}),
        Shape::Link(fields) => json!({"anyOf": [object(fields), {"const": "nil"}]}),
        Shape::Nullable(shape) => json!({"anyOf": [inner(shape), {"type": "null"}]}),
        Shape::FreeMap => json!({"type": "object"}),
    })
}

fn object(fields: &[Field]) -> Value {
    let property = |field: &Field| match field.need {
        Need::Refused(instead) => {
            json!({"not": {}, "doNotSuggest": true, "errorMessage": format!("The Director refuses this key: {instead}")})
        }
        _ => of_shape(field.shape, false),
    };
    let required: Vec<&str> = fields
        .iter()
        .filter(|field| field.need == Need::Always)
        .map(|field| field.name)
        .collect();
    json!({"type": "object", "properties": fields.iter().map(|field| (field.name, property(field))).collect::<Value>(), "required": required})
}

/// Values are offered, not enforced: a job's schema may apply to them only under a condition.
fn properties(job: &Job) -> Value {
    let mut root = json!({});
    for (name, property) in &job.properties {
        let leaf = name
            .split('.')
            .fold(&mut root, |parent, step| &mut parent["properties"][step]);
        leaf["description"] = property.description.as_str().into();
        if !property.default.is_null() {
            leaf["default"] = property.default.to_json();
        }
        if let Some(choices) = job
            .schema
            .as_ref()
            .map(|schema| schema.describe(name).choices)
            .filter(|choices| !choices.is_empty())
        {
            leaf["examples"] = choices.into();
        }
    }
    root
}
