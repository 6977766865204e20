//! What a schema says about one property, for `explain` and for editors.

use indexmap::IndexSet;
use serde_json::Value as Json;

use super::{MOST_REF_HOPS, Schema};

#[derive(Default)]
pub struct Description {
    pub kind: Option<String>,
    pub choices: Vec<String>,
    /// Each condition under which the property must be set, such as "when `type` is gce", or "always".
    pub required: IndexSet<String>,
}

impl Schema {
    pub fn describe(&self, name: &str) -> Description {
        let mut description = Description::default();
        self.gather(
            &self.document,
            &name.split('.').collect::<Vec<_>>(),
            "always",
            0,
            &mut description,
        );
        description
    }

    fn gather(
        &self,
        schema: &Json,
        path: &[&str],
        condition: &str,
        hops: usize,
        found: &mut Description,
    ) {
        match path.split_first() {
            Some((step, rest)) => schema["properties"]
                .get(step)
                .into_iter()
                .for_each(|inner| self.gather(inner, rest, condition, hops, found)),
            None => found.note(schema, condition),
        }
        if let Some(target) = self.target(schema).filter(|_| hops < MOST_REF_HOPS) {
            self.gather(target, path, condition, hops + 1, found);
        }
        for part in schema["allOf"].as_array().into_iter().flatten() {
            self.gather(part, path, condition, hops, found);
        }
        for branch in ["then", "else"]
            .iter()
            .filter_map(|keyword| schema.get(keyword))
        {
            let inherited = if condition == "always" {
                "under a condition in its schema"
            } else {
                condition
            };
            self.gather(
                branch,
                path,
                branch["title"].as_str().unwrap_or(inherited),
                hops,
                found,
            );
        }
    }
}

impl Description {
    fn note(&mut self, schema: &Json, condition: &str) {
        let types: Vec<&str> = schema["type"]
            .as_array()
            .into_iter()
            .flatten()
            .chain([&schema["type"]])
            .filter_map(Json::as_str)
            .collect();
        let named: Vec<&str> = types
            .iter()
            .copied()
            .filter(|name| *name != "null")
            .collect();
        if self.kind.is_none() {
            self.kind = schema["description"]
                .as_str()
                .map(str::to_owned)
                .or_else(|| (!named.is_empty()).then(|| named.join(" or ")));
        }
        let choices = [schema, &schema["items"]]
            .into_iter()
            .filter_map(|schema| schema["enum"].as_array())
            .flatten();
        self.choices.extend(
            choices
                .filter_map(Json::as_str)
                .filter(|choice| !choice.is_empty())
                .map(str::to_owned),
        );
        if schema["not"]["type"] == "null" || (!types.is_empty() && types == named) {
            self.required.insert(condition.to_owned());
        }
    }
}
