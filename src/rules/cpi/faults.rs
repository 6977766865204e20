//! Holds one map against what its CPI takes. No message has a value.

use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind;
use serde_json::Value as Json;

use super::data::{Cpi, Part};
use crate::diagnostic::{Diagnostic, Rule, wording};
use crate::yaml::{Map, Node, key_name};

/// A key that is at least this similar to a known one is a near miss.
const MIN_SIMILARITY: f64 = 0.8;

/// What a CPI gets in one call.
pub struct Call<'a> {
    pub cpi: &'static Cpi,
    pub part: &'static Part,
    pub map: Map,
    /// Where to point for a key that is missing.
    pub place: &'a Node,
    /// For messages: "the VMs of `web`".
    pub what: String,
    /// `_type` and `_settings`.
    pub context: Vec<(&'static str, Json)>,
}

impl Call<'_> {
    pub fn findings(&self) -> Vec<Diagnostic> {
        let mut root = Node::from(self.map.clone());
        if self.cpi.ignores_case {
            root = root.map_children(
                |key| key.with_value(key.key_text().to_lowercase()),
                Node::clone,
            );
        }
        let mut with_nulls = root.to_json();
        for (name, value) in &self.context {
            with_nulls[name] = value.clone();
        }
        let json = without_nulls(&with_nulls);
        let (schema, validator) = self.part.schema();
        let mut findings = Vec::new();
        for error in validator.iter_errors(&json) {
            if let Some((node, name)) = self.locate(&root, &error) {
                findings.push(
                    self.refusal(node, &format!("needs `{name}` {}", wanted(schema, &error))),
                );
            }
        }
        for check in &self.part.checks {
            let mut errors =
                check
                    .validator()
                    .iter_errors(if check.sees_null { &with_nulls } else { &json });
            if let Some((node, _)) = errors.find_map(|error| self.locate(&root, &error)) {
                findings.push(match check.is_warning {
                    true => self.ignoring(node, &check.message),
                    false => self.refusal(node, &check.message),
                });
            }
        }
        self.ignored_keys(&root, schema, "", &mut findings);
        findings
    }

    fn refusal(&self, node: &Node, predicate: &str) -> Diagnostic {
        // A missing key has no place, so the message says what the map is for.
        let is_whole = std::ptr::eq(node, self.place);
        let tail = if is_whole {
            format!(" for {}", self.what)
        } else {
            String::new()
        };
        node.finding(
            Rule::CpiInvalid,
            format!("the {} CPI {predicate}{tail}", self.cpi.name),
        )
    }

    fn ignoring(&self, node: &Node, predicate: &str) -> Diagnostic {
        node.finding(
            Rule::CpiIgnored,
            format!("the {} CPI {predicate}", self.cpi.name),
        )
    }

    /// The place of an error, and its dotted name. None if the value is unknown.
    fn locate<'n>(
        &'n self,
        root: &'n Node,
        error: &ValidationError<'_>,
    ) -> Option<(&'n Node, String)> {
        let (mut node, mut place) = (root, self.place);
        let mut steps = Vec::new();
        for step in error.instance_path().as_str().split('/').skip(1) {
            let step = step.replace("~1", "/").replace("~0", "~");
            if node.as_list().is_some() {
                node = node.items().get(step.parse::<usize>().ok()?)?;
                place = node;
            } else {
                (place, node) = node.entries().find(|(key, _)| key.key_text() == step)?;
                steps.push(key_name::path_step(place));
            }
        }
        (!node.is_unknown()).then(|| (place, steps.join(".")))
    }

    /// A newer CPI may know keys that this one does not, so most unknown keys get no finding.
    fn ignored_keys(
        &self,
        node: &Node,
        schema: &Json,
        prefix: &str,
        findings: &mut Vec<Diagnostic>,
    ) {
        let known = schema.get("properties").and_then(Json::as_object);
        for item in node.items() {
            self.ignored_keys(
                item,
                schema.get("items").unwrap_or(&schema["prefixItems"][0]),
                prefix,
                findings,
            );
        }
        for (key, value) in node
            .entries()
            .filter(|(key, value)| key_name::is_public(key) && !value.is_null())
        {
            let name = key.key_text();
            let path = format!("{prefix}{name}");
            if let Some(inner) = known
                .and_then(|known| known.get(&*name))
                .or(schema.get("additionalProperties"))
            {
                self.ignored_keys(value, inner, &format!("{path}."), findings);
                continue;
            }
            let mut unset = known
                .into_iter()
                .flat_map(|known| known.keys())
                .filter(|own| node.get(own).is_none());
            let meant = unset.find(|own| {
                wording::are_similar(own, &name, MIN_SIMILARITY)
                    || wording::only_typo_match(&name, [own.as_str()]).is_some()
            });
            let mut parts = self.cpi.parts().into_iter();
            let home = parts.find(|(part, _)| prefix.is_empty() && part.has_key(&name));
            let help = match (self.part.ignored.get(&path), meant, home) {
                (Some(hint), _, _) => hint.clone(),
                (_, Some(meant), _) => format!("did you mean `{meant}`?"),
                (_, _, Some((_, place))) => {
                    format!("it belongs in the `cloud_properties` of {place}")
                }
                _ => continue,
            };
            findings.push(
                self.ignoring(key, &format!("ignores `{path}` here"))
                    .with_help(help),
            );
        }
    }
}

fn without_nulls(json: &Json) -> Json {
    match json {
        Json::Object(map) => {
            let set = map.iter().filter(|(_, value)| !value.is_null());
            set.map(|(key, value)| (key.clone(), without_nulls(value)))
                .collect()
        }
        Json::Array(items) => items.iter().map(without_nulls).collect(),
        _ => json.clone(),
    }
}

/// The end of the sentence "it needs `key` …".
fn wanted(schema: &Json, error: &ValidationError<'_>) -> String {
    let keyword = error.schema_path().as_str();
    let listed = |value: &Json| {
        Vec::from_iter(
            value
                .as_array()
                .map_or(std::slice::from_ref(value), Vec::as_slice)
                .iter()
                .filter_map(Json::as_str)
                .filter(|text| !text.is_empty())
                .map(str::to_owned),
        )
    };
    let given = schema.pointer(keyword).map(listed).unwrap_or_default();
    let of_members = if keyword.contains("/items/") || keyword.contains("/additionalProperties/") {
        "to have each entry "
    } else {
        "to "
    };
    let predicate = match error.kind() {
        ValidationErrorKind::Required { property } => {
            return format!("to have `{}`", property.as_str().unwrap_or_default());
        }
        ValidationErrorKind::MaxItems { limit } => return format!("to have at most {limit} entry"),
        ValidationErrorKind::Type { .. } => {
            Vec::from_iter(given.iter().map(|kind| type_name(kind))).join(" or ")
        }
        ValidationErrorKind::Enum { .. } => format!("one of {}", given.join(", ")),
        _ => {
            let parent = keyword
                .rsplit_once('/')
                .and_then(|(parent, _)| schema.pointer(parent));
            parent
                .and_then(|parent| parent["description"].as_str())
                .unwrap_or("another value")
                .to_owned()
        }
    };
    format!("{of_members}be {predicate}")
}

fn type_name(kind: &str) -> &'static str {
    match kind {
        "string" => "text",
        "integer" => "an integer",
        "number" => "a number",
        "boolean" => "true or false",
        "array" => "a list",
        _ => "a map",
    }
}
