//! Properties that are still set under a name from their `renamed_from`.

use crate::bosh::interpolate::{pointer, whole_reference};
use crate::bosh::manifest::Deployment;
use crate::bosh::plan::properties::{self, Lookup};
use crate::bosh::plan::{PlannedGroup, PlannedJob};
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::Subject;
use crate::yaml::Node;

pub fn check(subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
    for (group, planned) in subject.plan.jobs() {
        for (name, property) in planned.job().into_iter().flat_map(|job| &job.properties) {
            let in_use = property
                .renamed_from
                .iter()
                .filter_map(|old| renamed(&subject.world.deployment, group, planned, old, name));
            findings.extend(in_use.map(|finding| {
                finding
                    .with_related(&property.span, "the new name")
                    .with_property(name)
                    .in_job(&planned.identity)
            }));
        }
    }
}

fn renamed(
    deployment: &Deployment,
    group: &PlannedGroup,
    planned: &PlannedJob,
    old: &str,
    new: &str,
) -> Option<Diagnostic> {
    let key = properties::key_of(&planned.given, old)?;
    let Lookup::Set(value) = properties::lookup(&planned.given, old) else {
        return None;
    };
    let holds_it = |owner: &Node| {
        owner
            .get("properties")
            .and_then(|map| properties::key_of(map, old))
            .is_some()
    };
    let owner = match planned.addon {
        _ if holds_it(&planned.entry.node) => planned.entry.ops_path.clone(),
        Some(position) => deployment.addons[position].ops_path(),
        None if holds_it(&group.group.node) => group.group.ops_path(),
        None => String::new(),
    };
    let steps = |name: &str| {
        name.split('.')
            .map(pointer::escape)
            .collect::<Vec<String>>()
    };
    let path = |steps: Vec<String>| {
        serde_json::Value::from(format!("{owner}/properties/{}", steps.join("/")))
    };
    let mut lines = Vec::new();
    if properties::key_of(&planned.given, new).is_some() {
        lines.push(format!(
            "`{new}` is set already, so this op finishes the move:"
        ));
    } else {
        // A literal value may be a secret, so a variable stands for it.
        let variable = variable_of(&value);
        let placeholder = new.replace('.', "_");
        lines.push(if variable.is_some() {
            "these ops move it:".to_owned()
        } else {
            format!("these ops move it, with its value as `(({placeholder}))`:")
        });
        let mut target = steps(new);
        target[0].push('?');
        lines.push(format!(
            "- {{type: replace, path: {}, value: (({}))}}",
            path(target),
            variable.unwrap_or(placeholder)
        ));
    }
    lines.push(format!("- {{type: remove, path: {}}}", path(steps(old))));
    Some(
        key.finding(
            Rule::RenamedProperty,
            format!("`{old}` is now `{new}`, and the old name is ignored"),
        )
        .with_help_lines(lines),
    )
}

/// The variable that is the whole value.
fn variable_of(value: &Node) -> Option<String> {
    whole_reference(value.span.text().trim_matches(['"', '\'']))
        .map(|reference| reference.name.to_owned())
}
