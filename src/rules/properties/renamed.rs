//! Properties that are still set under a name from their `renamed_from`.

use crate::bosh::interpolate::{pointer, whole_reference};
use crate::bosh::plan::properties::{self, Lookup};
use crate::diagnostic::{Diagnostic, Fix, Rule, Topic};
use crate::rules::walk::{InputRule, JobVisit};
use crate::yaml::{Node, edit};

#[derive(Default)]
pub struct Renamed;

impl InputRule for Renamed {
    fn visit_job(&mut self, job: &JobVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let given = &job.planned.given;
        for (new, property) in &job.spec.properties {
            for old in &property.renamed_from {
                if let Some(key) = properties::key_of(given, old)
                    && let Lookup::Set(value) = properties::lookup(given, old)
                {
                    let message = format!("`{old}` is now `{new}`, and the old name is ignored");
                    findings.push(
                        key.finding(Rule::RenamedProperty, message)
                            .with_help_lines(ops_that_move(job, old, new, &value))
                            .with_fix(rename_fix(given, old, new))
                            .with_related(&property.span, "the new name")
                            .with_property(new)
                            .about(Topic::Property(old.clone())),
                    );
                }
            }
        }
    }
}

/// A fix that only renames keys. There is none if the value must move to another depth, if a new
/// key exists already, or if a renamed key also holds other properties.
fn rename_fix(given: &Node, old: &str, new: &str) -> Option<Fix> {
    if old.split('.').count() != new.split('.').count() {
        return None;
    }
    let mut edits = Vec::new();
    let mut map = given;
    for (from, to) in old.split('.').zip(new.split('.')) {
        let (key, value) = map.entry(from)?;
        let has_others = !edits.is_empty() && map.entries().count() > 1;
        if has_others || (from != to && map.get(to).is_some()) {
            return None;
        }
        if from != to {
            edits.push(edit::rename_edit(key, to)?);
        }
        map = value;
    }
    Some(Fix {
        title: format!("rename it to `{new}`"),
        edits,
    })
}

/// The help: a line of introduction, and then a line for each op that moves the value.
fn ops_that_move(job: &JobVisit<'_>, old: &str, new: &str, value: &Node) -> Vec<String> {
    let owner = owner_path(job, old);
    let old_path = quoted_path(&owner, &steps(old));
    let remove = format!("- {{type: remove, path: {old_path}}}");
    if properties::key_of(&job.planned.given, new).is_some() {
        let opening = format!("`{new}` is set already, so this op finishes the move:");
        return vec![opening, remove];
    }

    // A literal value may be a secret, so the op shows a variable in its place.
    let mut variable = new.replace('.', "_");
    let mut opening = format!("these ops move it, with its value as `(({variable}))`:");
    if let Some(reference) = whole_reference(value.span.text().trim_matches(['"', '\''])) {
        variable = reference.name.to_owned();
        opening = "these ops move it:".to_owned();
    }
    let mut target = steps(new);
    target[0].push('?');
    let new_path = quoted_path(&owner, &target);
    let replace = format!("- {{type: replace, path: {new_path}, value: (({variable}))}}");
    vec![opening, replace, remove]
}

/// The ops path of the job, the addon, the group or the manifest whose `properties` set `name`.
fn owner_path(job: &JobVisit<'_>, name: &str) -> String {
    let entry = &job.planned.entry;
    if sets(&entry.node, name) {
        entry.ops_path.clone()
    } else if let Some(position) = job.planned.addon {
        job.subject.plan_input.deployment.addons[position].ops_path()
    } else if sets(&job.group.node, name) {
        job.group.ops_path.clone()
    } else {
        String::new()
    }
}

fn sets(owner: &Node, name: &str) -> bool {
    owner
        .get("properties")
        .is_some_and(|map| properties::key_of(map, name).is_some())
}

fn steps(name: &str) -> Vec<String> {
    name.split('.').map(pointer::escape).collect()
}

fn quoted_path(owner: &str, steps: &[String]) -> String {
    serde_json::Value::from(format!("{owner}/properties/{}", steps.join("/"))).to_string()
}
