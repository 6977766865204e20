//! A JSON Schema for manifests and values files, for completion in editors. It allows unknown
//! keys, which `validate` warns of.

use serde_json::{Value, json};

use crate::base::progress::Progress;
use crate::bosh::manifest::shape::{self, Field, Requirement, Shape};
use crate::bosh::manifest::values;
use crate::bosh::release::{Job, Releases};
use crate::diagnostic::{Diagnostic, Error, Topic};
use crate::inputs::project::Project;
use crate::inputs::{Fetching, Inputs};
use crate::pipeline::{self, Neighbours, Workspace};

/// The draft that yaml-language-server implements in full.
const DRAFT: &str = "http://json-schema.org/draft-07/schema#";

pub struct FoundReleases {
    pub releases: Releases,
    /// The warnings from fetching.
    pub findings: Vec<Diagnostic>,
}

/// The releases that `inputs` supply, and those that the project's deployments fetch.
pub fn releases(
    inputs: &Inputs,
    project: Option<&Project>,
    progress: Progress<'_>,
) -> Result<FoundReleases, Error> {
    let workspace = Workspace::new(&Project::of(inputs.clone()), progress);
    let mut found = FoundReleases {
        releases: Releases::clone(&*workspace.releases(inputs)?),
        findings: Vec::new(),
    };
    let Some(project) = project.filter(|project| fetches(project)) else {
        return Ok(found);
    };
    let planned_project = pipeline::plan(&workspace, project, Neighbours::IfLinked);
    if let Some(stopped) = planned_project.stopped.first() {
        return Err(stopped.error.clone());
    }
    for loaded in planned_project.loaded() {
        let fetched = &loaded.plan_input.releases.fetched;
        found.releases.fetched.extend_from_slice(fetched);
        for finding in &loaded.warnings {
            if matches!(finding.topic(), Some(Topic::Release(_))) {
                found.findings.push(finding.clone());
            }
        }
    }
    Ok(found)
}

fn fetches(project: &Project) -> bool {
    let mut chosen = project.chosen();
    chosen.any(|member| member.inputs.fetching != Fetching::Off)
}

pub fn of_manifests(jobs: &[&Job]) -> Value {
    let mut entry = inline_schema(shape::JOB);
    entry["anyOf"][0]["properties"]["name"]["examples"] =
        jobs.iter().map(|job| job.name.as_str()).collect();
    entry["anyOf"][0]["allOf"] = jobs.iter().map(|job| properties_if_named(job)).collect();
    let by_target = json!({
        "if": {"type": "object", "required": ["cloud_provider"]},
        "then": inline_schema(shape::CREATE_ENV),
        "else": inline_schema(shape::MANIFEST),
    });
    let mut body = by_target;
    if let Some(job) = jobs.iter().find(|job| job.name == values::JOB) {
        let is_values_file = json!({
            "type": "object",
            "required": [values::JOB],
            "propertyNames": {"not": {"enum": values::MANIFEST_KEYS}},
        });
        body = json!({"if": is_values_file, "then": properties(job), "else": body});
    }
    let mut schema = document("BOSH deployment manifest", body);
    schema["definitions"]["job"] = entry;
    schema
}

fn properties_if_named(job: &Job) -> Value {
    json!({
        "if": {"properties": {"name": {"const": job.name}}, "required": ["name"]},
        "then": {"properties": {"properties": properties(job)}},
    })
}

pub fn of_job(job: &Job) -> Value {
    document(&format!("Properties of job {}", job.name), properties(job))
}

fn document(title: &str, body: Value) -> Value {
    let variable = json!({"type": "string", "pattern": r"\(\(.+\)\)"});
    json!({
        "$schema": DRAFT,
        "title": title,
        "allOf": [body],
        "definitions": {"variable": variable},
    })
}

fn or_variable(schema: Value) -> Value {
    json!({"anyOf": [schema, {"$ref": "#/definitions/variable"}]})
}

/// A job entry is defined once, and referred to wherever it stands.
fn schema_or_ref(shape: &Shape) -> Value {
    if let Shape::Object(fields) = shape
        && ["release", "properties"]
            .iter()
            .all(|key| fields.iter().any(|field| field.name == *key))
    {
        return json!({"$ref": "#/definitions/job"});
    }
    inline_schema(*shape)
}

fn inline_schema(shape: Shape) -> Value {
    or_variable(match shape {
        Shape::Any => return json!({}),
        Shape::Text | Shape::Version => json!({"type": ["string", "number"]}),
        Shape::NonBlankString | Shape::Address | Shape::Cidr => json!({"type": "string"}),
        Shape::Positive => json!({"type": "integer", "minimum": 1}),
        Shape::Count => json!({"type": "integer", "minimum": 0}),
        Shape::Flag => json!({"type": "boolean"}),
        Shape::CountOrPercent => json!({"type": ["string", "integer"], "pattern": "^[0-9]+%?$"}),
        Shape::WatchTime => {
            json!({"type": ["string", "integer"], "pattern": "^ *[0-9]+ *(- *[0-9]+ *)?$"})
        }
        Shape::Addresses => json!({"type": ["string", "array"], "items": {"type": "string"}}),
        Shape::Choice(choices) => json!({"enum": choices}),
        Shape::List(item) => json!({"type": "array", "items": schema_or_ref(item)}),
        Shape::Object(fields) | Shape::ClosedObject(fields) => object(fields),
        Shape::ByType(kinds) => {
            let each: Vec<Value> = kinds
                .iter()
                .map(|(_, shape)| schema_or_ref(shape))
                .collect();
            json!({"anyOf": each})
        }
        Shape::Entries(value) => {
            json!({"type": "object", "additionalProperties": schema_or_ref(value)})
        }
        Shape::Link(fields) => json!({"anyOf": [object(fields), {"const": "nil"}]}),
        Shape::Nullable(shape) => json!({"anyOf": [schema_or_ref(shape), {"type": "null"}]}),
        Shape::FreeMap => json!({"type": "object"}),
    })
}

fn object(fields: &[Field]) -> Value {
    let mut properties = json!({});
    let mut required = Vec::new();
    for field in fields {
        properties[field.name] = match field.requirement {
            Requirement::Refused(instead) => refused(instead),
            _ => schema_or_ref(&field.shape),
        };
        if field.requirement == Requirement::Always {
            required.push(field.name);
        }
    }
    json!({"type": "object", "properties": properties, "required": required})
}

fn refused(instead: &str) -> Value {
    json!({
        "not": {},
        "doNotSuggest": true,
        "errorMessage": format!("The Director refuses this key: {instead}"),
    })
}

/// Allowed values are only suggested, since the job's schema may require them only in some cases.
fn properties(job: &Job) -> Value {
    let mut root = json!({});
    for (name, property) in &job.properties {
        let mut leaf = &mut root;
        for step in name.split('.') {
            leaf = &mut leaf["properties"][step];
        }
        leaf["description"] = property.description.as_str().into();
        if !property.default.is_null() {
            leaf["default"] = property.default.to_json();
        }
        if let Some(schema) = &job.schema {
            let choices = schema.describe(name).choices;
            if !choices.is_empty() {
                leaf["examples"] = choices.into();
            }
        }
    }
    root
}
