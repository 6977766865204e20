//! The variables that get a new value: those of `--rotate`, and those that CredHub converges.

use std::collections::HashMap;

use super::inventory::declared_variables;
use super::pairs::Pair;
use crate::bosh::manifest::Deployment;
use crate::diagnostic::Error;
use crate::inputs::project::Project;
use crate::pipeline::{Planned, PlannedProject};
use crate::yaml::Node;

/// Fails if `--rotate` names a variable that no deployment declares or uses.
pub fn verify(project: &PlannedProject<'_>) -> Result<(), Error> {
    let all = || project.planned.iter().map(|planned| &planned.loaded);
    for name in all().flat_map(|loaded| &loaded.member.inputs.rotated) {
        if !all().any(|loaded| loaded.variable_names().contains(name.as_str())) {
            return Err(project.no_such_variable("--rotate", name));
        }
    }
    Ok(())
}

/// Rotates in `project` what CredHub would generate again. False if there is nothing.
pub fn add_converged(project: &mut Project, pairs: &[Pair<'_>]) -> bool {
    let mut has_any = false;
    for Pair { old, new } in pairs {
        let names = old.map(|old| converged(old, new)).unwrap_or_default();
        has_any |= !names.is_empty();
        project.rotate(&names, Some(new.loaded.plan_input.id));
    }
    has_any
}

/// The variables that CredHub generates again because their options change.
fn converged(old: &Planned<'_>, new: &Planned<'_>) -> Vec<String> {
    let before = declarations(&old.loaded.plan_input.deployment);
    let deployment = &new.loaded.plan_input.deployment;
    let feature = deployment
        .root
        .get("features")
        .and_then(|features| features.get("converge_variables"));
    let mut names = Vec::new();
    for (name, entry) in declarations(deployment) {
        let converges = match entry.get_non_null("update_mode") {
            Some(mode) => mode.as_str() != Some("no-overwrite"),
            None => feature.and_then(Node::as_bool) == Some(true),
        };
        if converges
            && let Some(former) = before.get(name)
            && ["options", "consumes"]
                .iter()
                .any(|key| former.get_non_null(key) != entry.get_non_null(key))
            && !new.loaded.variables.is_resolved_by_cli(name)
        {
            names.push(name.to_owned());
        }
    }
    names.sort();
    names
}

fn declarations(deployment: &Deployment) -> HashMap<&str, &Node> {
    declared_variables(deployment)
        .filter_map(|entry| Some((entry.get("name")?.as_str()?, entry)))
        .collect()
}
