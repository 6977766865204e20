//! The variables that get a new value: those of `--rotate`, and those that CredHub converges.

use std::collections::HashMap;

use super::inventory::declared_variables;
use crate::bosh::manifest::Deployment;
use crate::diagnostic::Error;
use crate::pipeline::{Planned, PlannedProject};
use crate::yaml::Node;

/// Fails if `--rotate` names a variable that the deployment neither declares nor uses.
pub fn verify(project: &PlannedProject<'_>) -> Result<(), Error> {
    let loaded = &project.only()?.loaded;
    let known = loaded.variable_names();
    match loaded
        .member
        .inputs
        .rotated
        .iter()
        .find(|name| !known.contains(name.as_str()))
    {
        Some(name) => Err(project.no_such_variable("--rotate", name)),
        None => Ok(()),
    }
}

/// The variables that CredHub generates again because their options change.
pub fn converged(old: &Planned<'_>, new: &Planned<'_>) -> Vec<String> {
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
