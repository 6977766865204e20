//! Finds the variables and releases that any deployment of the project uses. Another deployment may
//! use a shared input, so it is not unused.

use std::collections::HashSet;

use super::{Loaded, Stopped, Workspace};
use crate::bosh::interpolate::Variables;
use crate::bosh::manifest::Name;
use crate::bosh::release::Release;
use crate::inputs::InputUses;

pub fn of(
    workspace: &Workspace<'_>,
    deployments: &[Loaded<'_>],
    stopped: &[Stopped<'_>],
) -> InputUses {
    let mut uses = InputUses::default();
    if deployments.len() + stopped.len() < 2 {
        return uses;
    }
    let mut opened: Vec<&Release> = Vec::new();
    for loaded in deployments {
        opened.extend(&loaded.plan_input.releases.named);
    }
    for loaded in deployments {
        add_variables(&mut uses, loaded);
        add_releases(&mut uses, loaded, &opened);
    }
    // A deployment that cannot be read may use all that it is given.
    for Stopped { member, .. } in stopped {
        let layers = &member.inputs.variables;
        let variables = Variables::load(layers, &workspace.documents, &mut Vec::new());
        for (name, given_at, _) in variables.unwrap_or_default().iter() {
            uses.add_variable(name, given_at);
        }
        for (_, path) in &member.inputs.releases {
            uses.add_release(path);
        }
    }
    uses
}

fn add_variables(uses: &mut InputUses, loaded: &Loaded<'_>) {
    let mut needed: HashSet<&str> = HashSet::new();
    for filled in &loaded.documents {
        needed.extend(filled.looked_up.keys().map(String::as_str));
        for declaration in &filled.declarations {
            needed.extend(declaration.options.get("ca").and_then(|ca| ca.as_str()));
        }
    }
    for (name, given_at, _) in loaded.variables.iter() {
        if needed.contains(name) {
            uses.add_variable(name, given_at);
        }
    }
}

/// Only the chosen deployments have opened their releases. For the others, a release's name is
/// looked up by its path in `opened`.
fn add_releases(uses: &mut InputUses, loaded: &Loaded<'_>, opened: &[&Release]) {
    let entries = loaded.plan_input.deployment.releases();
    let listed: Vec<Name> = entries
        .filter_map(|entry| Name::at(entry, "name"))
        .collect();
    for (given_name, path) in &loaded.member.inputs.releases {
        let release = opened.iter().find(|release| release.path == *path);
        let name = given_name.as_ref().or(release.map(|release| &release.name));
        if listed
            .iter()
            .any(|listed| name.is_some_and(|name| listed.as_str() == name))
        {
            uses.add_release(path);
        }
    }
}
