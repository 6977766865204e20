//! Converts a built-in job's schema for a Director, which has no warnings and words its own errors.

use serde_json::{Map, Value as Json, json};

use crate::diagnostic::{Rule, Severity};

/// `definitions` replace the entries of `$defs` that rely on data which only jobsmith supplies.
pub fn for_director(source: &str, definitions: Option<&str>) -> String {
    let mut schema = parse(source);
    if let Some(Json::Object(properties)) = schema.get_mut("properties") {
        properties.shift_remove("$release");
    }
    if let Some(Json::Object(definitions)) = definitions.map(parse) {
        for (name, definition) in definitions {
            schema["$defs"][name] = definition;
        }
    }
    rewrite(&mut schema);
    format!("{schema:#}\n")
}

fn parse(text: &str) -> Json {
    serde_json::from_str(text).expect("the built-in schemas are JSON")
}

fn rewrite(schema: &mut Json) {
    if only_warns(schema) {
        *schema = json!(true);
    }
    match schema {
        Json::Array(items) => {
            for item in items {
                rewrite(item);
            }
        }
        Json::Object(keywords) => {
            for inner in keywords.values_mut() {
                rewrite(inner);
            }
            add_error_message(keywords);
        }
        _ => {}
    }
}

fn only_warns(schema: &Json) -> bool {
    let rule = schema["x-rule"].as_str().and_then(Rule::named);
    rule.is_some_and(|rule| rule.severity() != Severity::Error)
}

/// The Director's validator, json_schemer, shows `x-error` in place of a keyword's own message.
fn add_error_message(keywords: &mut Map<String, Json>) {
    if let Some(Json::String(fault)) = keywords.get("x-fault") {
        let message = format!("`%{{instanceLocation}}` {fault}");
        keywords.insert("x-error".to_owned(), message.into());
    } else if keywords.get("not") == Some(&json!({"type": "null"})) {
        keywords.insert(
            "x-error".to_owned(),
            "`%{instanceLocation}` is required".into(),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exported(source: Json) -> Json {
        parse(&for_director(&source.to_string(), None))
    }

    #[test]
    fn a_warning_does_not_become_the_director_s_error() {
        let warning = json!({"x-rule": "stray-characters", "minLength": 1});
        let error = json!({"x-rule": "property-missing", "minLength": 2});
        assert_eq!(
            exported(json!({"properties": {"a": {"allOf": [warning, error]}}})),
            json!({"properties": {"a": {"allOf": [true, error]}}})
        );
    }

    #[test]
    fn a_fault_is_worded_for_the_director() {
        let schema = exported(json!({"properties": {"a": {"x-fault": "is odd"}}}));
        assert_eq!(
            schema["properties"]["a"]["x-error"],
            "`%{instanceLocation}` is odd"
        );
        let schema = exported(json!({"not": {"type": "null"}}));
        assert_eq!(schema["x-error"], "`%{instanceLocation}` is required");
    }
}
