//! What a schema says about one property, for `explain` and for editors.

use indexmap::IndexSet;
use serde_json::Value as Json;

use super::{MAX_REF_HOPS, Schema};

const ALWAYS: &str = "always";

#[derive(Default)]
pub struct Description {
    pub kind: Option<String>,
    pub choices: Vec<String>,
    /// Each condition under which the property must be set, such as "when `type` is gce", or
    /// "always".
    pub required: IndexSet<String>,
}

impl Schema {
    pub fn describe(&self, name: &str) -> Description {
        let mut description = Description::default();
        let path: Vec<&str> = name.split('.').collect();
        self.gather(&self.document, &path, ALWAYS, 0, &mut description);
        description
    }

    /// Adds what `schema` says about `path`, following `$ref`, `allOf`, `then` and `else`.
    fn gather(
        &self,
        schema: &Json,
        path: &[&str],
        condition: &str,
        hops: usize,
        found: &mut Description,
    ) {
        if let Some((step, rest)) = path.split_first() {
            if let Some(inner) = schema["properties"].get(step) {
                self.gather(inner, rest, condition, hops, found);
            }
        } else {
            found.add(schema, condition);
        }
        if hops < MAX_REF_HOPS
            && let Some(ref_target) = self.ref_target(schema)
        {
            self.gather(ref_target, path, condition, hops + 1, found);
        }
        for part in items(&schema["allOf"]) {
            self.gather(part, path, condition, hops, found);
        }
        let inherited = match condition {
            ALWAYS => "under a condition in its schema",
            _ => condition,
        };
        for keyword in ["then", "else"] {
            if let Some(branch) = schema.get(keyword) {
                let condition = branch["title"].as_str().unwrap_or(inherited);
                self.gather(branch, path, condition, hops, found);
            }
        }
    }
}

impl Description {
    fn add(&mut self, schema: &Json, condition: &str) {
        let mut types = texts(&schema["type"]);
        types.extend(schema["type"].as_str());
        let is_required = !types.is_empty() && !types.contains(&"null");
        if is_required || schema["not"]["type"] == "null" {
            self.required.insert(condition.to_owned());
        }

        types.retain(|name| *name != "null");
        if self.kind.is_none() {
            if let Some(description) = schema["description"].as_str() {
                self.kind = Some(description.to_owned());
            } else if !types.is_empty() {
                self.kind = Some(types.join(" or "));
            }
        }

        for choice in [texts(&schema["enum"]), texts(&schema["items"]["enum"])].concat() {
            if !choice.is_empty() {
                self.choices.push(choice.to_owned());
            }
        }
    }
}

fn items(list: &Json) -> &[Json] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn texts(list: &Json) -> Vec<&str> {
    items(list).iter().filter_map(Json::as_str).collect()
}
