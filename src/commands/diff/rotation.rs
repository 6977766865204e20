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

/// Rotates in `project` what CredHub would generate again, and defers what waits for a stemcell.
/// False if there is neither.
pub fn adjust(project: &mut Project, pairs: &[Pair<'_>]) -> bool {
    let mut has_any = false;
    for Pair { old, new } in pairs {
        let Some(old) = old else {
            continue;
        };
        let id = new.loaded.plan_input.id;
        let converged = converged(old, new);
        let deferred = deferred(old, new, &converged);
        has_any |= !converged.is_empty() || !deferred.is_empty();
        project.rotate(&converged, Some(id));
        project.deployments[id.0].inputs.deferred = deferred;
    }
    has_any
}

/// The rotated variables with the strategy `on-stemcell-change`, if no stemcell changes.
fn deferred(old: &Planned<'_>, new: &Planned<'_>, converged: &[String]) -> Vec<String> {
    let [before, after] = [old, new].map(|side| &side.loaded.plan_input.deployment);
    let variables = &new.loaded.variables;
    let mut names = Vec::new();
    for (name, entry) in declarations(after) {
        let strategy = entry
            .get("update")
            .and_then(|update| update.get("strategy")?.as_str());
        if strategy == Some("on-stemcell-change")
            && (variables.rotation.has(name) || converged.iter().any(|own| own == name))
            && !variables.is_resolved_by_cli(name)
            && before.root.get("stemcells") == after.root.get("stemcells")
        {
            names.push(name.to_owned());
        }
    }
    names.sort();
    names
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
