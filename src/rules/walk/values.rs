//! The scalars in the properties that a manifest gives a job.

use std::borrow::Cow;

use crate::base::source::Exposure;
use crate::bosh::Target;
use crate::bosh::plan::{PlannedJob, properties};
use crate::bosh::release::{Job, Typing};
use crate::diagnostic::{Diagnostic, Rule, Topic};
use crate::yaml::{Node, Value, key_name};

/// A scalar that is not null.
pub struct ValueVisit<'a> {
    /// The dotted name, which the items of a list share: `users.name`. A key that a variable
    /// brought in is masked, unless the spec has it.
    pub name: String,
    /// Inside a list, the name with the positions in it: `users.0.name`.
    pub position: Option<String>,
    pub node: &'a Node,
    /// What the spec's default, or else its example, has in this place.
    pub hint: Option<&'a Node>,
    pub typing: Typing,
    /// The job that gets the value, if its spec was supplied.
    pub spec: Option<&'a Job>,
}

impl ValueVisit<'_> {
    /// Empty, unless it is a string.
    pub fn text(&self) -> &str {
        self.node.as_str().unwrap_or_default()
    }

    /// The name in backticks, for a message.
    pub fn phrase(&self) -> String {
        key_name::path_phrase(&self.name, self.node)
    }

    pub fn finding(&self, rule: Rule, message: impl Into<String>) -> Diagnostic {
        let finding = self.node.finding(rule, message).with_property(&self.name);
        match &self.position {
            Some(position) => finding.about(Topic::Property(position.clone())),
            None => finding,
        }
    }
}

/// The strings that the manifest gives a job, by its properties or through its links.
pub fn given_strings<'a>(planned: &'a PlannedJob, job: &Job) -> Vec<ValueVisit<'a>> {
    let mut values = received(planned, job.target);
    for link in planned.links.values() {
        if let Some(carried) = link.content.get("properties") {
            values.extend(all_values(carried, None));
        }
    }
    // Leave out the provider's defaults that a link carries: they come from a spec, not the user.
    values.retain(|value| {
        let source = value.node.span.source();
        !value.text().is_empty() && source.is_some_and(|source| source.exposure != Exposure::Open)
    });
    values
}

/// The values of the properties that the job declares, in its spec's order. All given values, if
/// the spec was not supplied.
pub fn received(planned: &PlannedJob, target: Target) -> Vec<ValueVisit<'_>> {
    let Some(job) = planned.job() else {
        let mut values = all_values(&planned.given, None);
        if target == Target::CreateEnv {
            for value in &mut values {
                value.typing = Typing::GoJson;
            }
        }
        return values;
    };
    let mut values = Vec::new();
    for (name, property) in &job.properties {
        let Some(node) = value_at(&planned.given, name) else {
            continue;
        };
        let hint = if property.default.is_null() {
            &property.example
        } else {
            &property.default
        };
        let whole = ValueVisit {
            name: name.clone(),
            position: None,
            node,
            hint: Some(hint),
            typing: job.typing(),
            spec: Some(job),
        };
        descend(whole, Some(job), &mut values);
    }
    values
}

/// The values in a map of properties, declared or not, as an ERB job would get them.
pub fn all_values<'a>(properties: &'a Node, job: Option<&Job>) -> Vec<ValueVisit<'a>> {
    let mut values = Vec::new();
    for (key, node) in properties.entries() {
        let whole = ValueVisit {
            name: shown_step(key, None, job).into_owned(),
            position: None,
            node,
            hint: None,
            typing: Typing::Psych,
            spec: None,
        };
        descend(whole, job, &mut values);
    }
    values
}

fn value_at<'a>(properties: &'a Node, name: &str) -> Option<&'a Node> {
    let mut node = properties;
    for step in name.split('.') {
        node = node.get(step)?;
    }
    Some(node)
}

/// A key as part of a name: masked if it may be secret, unless the spec has it too. `outer` is the
/// key's map, or None at the top level.
fn shown_step<'a>(
    key: &'a Node,
    outer: Option<&ValueVisit<'_>>,
    job: Option<&Job>,
) -> Cow<'a, str> {
    let step = key.key_text();
    if key_name::is_public(key) {
        return step;
    }
    let name = match outer {
        Some(outer) if outer.hint.is_some_and(|hint| hint.get(&step).is_some()) => return step,
        Some(outer) => format!("{}.{step}", outer.name),
        None => step.to_string(),
    };
    let mut declared = job.iter().flat_map(|job| job.properties.keys());
    if declared.any(|own| properties::is_within(own, &name)) {
        step
    } else {
        key_name::path_step(key)
    }
}

fn descend<'a>(outer: ValueVisit<'a>, job: Option<&Job>, values: &mut Vec<ValueVisit<'a>>) {
    match &outer.node.value {
        Value::Null => {}
        Value::Map(map) => {
            for (key, node) in map.iter() {
                let step = shown_step(key, Some(&outer), job);
                let inner = ValueVisit {
                    name: format!("{}.{step}", outer.name),
                    position: outer.position.as_ref().map(|at| format!("{at}.{step}")),
                    node,
                    hint: outer.hint.and_then(|hint| hint.get(&key.key_text())),
                    ..outer
                };
                descend(inner, job, values);
            }
        }
        Value::List(items) => {
            let list = outer.position.as_ref().unwrap_or(&outer.name);
            for (index, node) in items.iter().enumerate() {
                let inner = ValueVisit {
                    name: outer.name.clone(),
                    position: Some(format!("{list}.{index}")),
                    node,
                    hint: outer.hint.and_then(|hint| hint.items().first()),
                    ..outer
                };
                descend(inner, job, values);
            }
        }
        _ => values.push(outer),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_support::parse;

    #[test]
    fn only_a_value_in_a_list_has_a_position() {
        let properties = parse("{a: {b: 1, c: null}, users: [{name: x}, {name: y}]}");
        let values = all_values(&properties, None);
        let found: Vec<_> = values
            .iter()
            .map(|value| (&*value.name, value.position.as_deref()))
            .collect();
        let expected = [
            ("a.b", None),
            ("users.name", Some("users.0.name")),
            ("users.name", Some("users.1.name")),
        ];
        assert_eq!(found, expected);
    }
}
