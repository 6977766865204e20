//! The sentences of the section "not known offline": where a real deploy may differ from the plan.

use std::collections::BTreeSet;

use super::files::FileComparison;
use super::inventory::{declared_variables, deployed_releases};
use super::sides::Sides;
use super::{Action, InstanceChange};
use crate::bosh::Target;
use crate::bosh::interpolate::references;
use crate::bosh::manifest::{Deployment, Group, Name};
use crate::bosh::plan;
use crate::diagnostic::wording;
use crate::yaml::Node;

pub fn of(
    sides: &Sides<'_>,
    changes: &[InstanceChange],
    files: &FileComparison<'_>,
) -> Vec<String> {
    let mut unknowns = Vec::new();
    unknowns.extend(uncompared_jobs(sides, files));
    unknowns.extend(unpinned_versions(sides));
    unknowns.extend(variables_without_values(sides));
    unknowns.extend(variables_in_structure(sides));
    let [old, new] = sides.deployments();
    if new.lone_config.is_some() {
        let sentence = "a config alone has no instances; diff a deployment that uses it";
        unknowns.push(sentence.to_owned());
    }
    if new.target == Target::CreateEnv || new.is_sketch {
        return unknowns;
    }
    if old.name != new.name && !sides.is_new {
        unknowns.push(
            "the names differ, so a Director would make a second deployment and leave the first"
                .to_owned(),
        );
    }
    if !sides.is_new
        && [sides.old, sides.new]
            .iter()
            .any(|side| side.loaded.plan_input.cloud.is_none())
    {
        unknowns.push(
            "without a cloud config, VM types, disk types and networks are compared by name"
                .to_owned(),
        );
    }
    if sides
        .new
        .loaded
        .plan_input
        .on_director
        .as_ref()
        .is_some_and(|state| state.is_locked)
    {
        unknowns.push("a task holds the deployment's lock, and may be changing it".to_owned());
    }
    unknowns.extend(overwritten_variables(sides, new));
    unknowns.extend(ignored_instances(sides));
    unknowns.extend(of_placement(sides, changes));
    unknowns
}

fn uncompared_jobs(sides: &Sides<'_>, files: &FileComparison<'_>) -> Option<String> {
    let uncompared: BTreeSet<&str> = files.uncompared.iter().map(|(_, job)| *job).collect();
    let mut names = BTreeSet::new();
    for (_, planned) in sides.old.plan.jobs().chain(sides.new.plan.jobs()) {
        if uncompared.contains(planned.entry.name.as_str()) {
            names.insert(sides.shown(&planned.entry.name));
        }
    }
    let count = wording::count(names.len(), "job");
    (!names.is_empty()).then(|| {
        format!(
            "the files of {count} were not compared, so more may restart: {}",
            wording::list(names)
        )
    })
}

fn unpinned_versions(sides: &Sides<'_>) -> Option<String> {
    let mut entries: Vec<(Name, &Node)> = deployed_releases(sides.new).into_values().collect();
    let [_, new] = sides.deployments();
    for entry in new.root.items_of("stemcells") {
        entries.extend(
            Name::at(entry, "os")
                .or_else(|| Name::at(entry, "name"))
                .map(|name| (name, entry)),
        );
    }
    entries.retain(|(_, entry)| {
        Name::at(entry, "version").is_some_and(|version| {
            version.as_str().ends_with("latest") || version.as_str() == "create"
        })
    });
    // Two releases that were supplied, one for each side, have been compared.
    entries.retain(|(name, _)| {
        let [before, after] =
            [sides.old, sides.new].map(|side| side.loaded.plan_input.release(name));
        before
            .zip(after)
            .is_none_or(|(before, after)| before.path == after.path)
    });
    let names = wording::list(entries.iter().map(|(name, _)| sides.shown(name)));
    (!entries.is_empty())
        .then(|| format!("with `latest` or `create`, a new version is not seen: {names}"))
}

fn variables_without_values(sides: &Sides<'_>) -> Option<String> {
    let documents = sides.new.loaded.documents.iter();
    let names: BTreeSet<&String> = documents.flat_map(|filled| filled.missing.keys()).collect();
    let count = wording::count(names.len(), "variable");
    (!names.is_empty()).then(|| {
        format!("a new value in the config server is not seen, for {count} without a value here")
    })
}

/// The variables without a value that decide which instances there are, where, and with which jobs.
fn variables_in_structure(sides: &Sides<'_>) -> Option<String> {
    let mut names = BTreeSet::new();
    for deployment in sides.deployments() {
        let of_groups = deployment.groups.iter().flat_map(Group::unknowns);
        for unknown in of_groups.chain(plan::unknown_structure(deployment)) {
            let written = unknown.written();
            names.extend(references(&written).map(|found| found.variable().to_owned()));
        }
    }
    (!names.is_empty()).then(|| {
        format!(
            "the plan guesses at instances, AZs, networks or jobs, for lack of {}",
            wording::list(names)
        )
    })
}

fn overwritten_variables(sides: &Sides<'_>, deployment: &Deployment) -> Option<String> {
    let mut names = Vec::new();
    for entry in declared_variables(deployment) {
        if entry.get("update_mode").and_then(Node::as_str) == Some("overwrite") {
            names.extend(Name::at(entry, "name").map(|name| sides.shown(&name)));
        }
    }
    (!names.is_empty()).then(|| {
        format!(
            "every deploy overwrites {}; --rotate shows what that touches",
            wording::list(names)
        )
    })
}

fn ignored_instances(sides: &Sides<'_>) -> Option<String> {
    let ignored = sides
        .after
        .values()
        .filter(|placed| placed.instance.is_ignored);
    let labels: Vec<String> = ignored.map(|placed| sides.label(placed.name())).collect();
    (!labels.is_empty()).then(|| {
        format!(
            "ignored instances stay as they are, until `bosh unignore`: {}",
            wording::list(labels)
        )
    })
}

fn of_placement(sides: &Sides<'_>, changes: &[InstanceChange]) -> Vec<String> {
    let mut unknowns = Vec::new();
    let actions: BTreeSet<Action> = changes.iter().map(|change| change.action).collect();
    let deployment = &sides.new.loaded.plan_input.deployment;
    let inputs = &sides.new.loaded.member.inputs;
    if actions.contains(&Action::Delete) && inputs.instances.is_none() && inputs.deployed.is_none()
    {
        unknowns.push(
            "without --instances, the indexes and AZs are those of a first deploy of OLD"
                .to_owned(),
        );
    }
    let randomize = deployment
        .root
        .get("features")
        .and_then(|features| features.get("randomize_az_placement"));
    if actions.contains(&Action::Create) && randomize.and_then(Node::as_bool) == Some(true) {
        unknowns
            .push("with `randomize_az_placement`, new instances may go to other AZs".to_owned());
    }
    if actions.contains(&Action::Recreate)
        && deployment
            .groups
            .iter()
            .any(|group| deployment.swaps_vms(group))
    {
        unknowns.push(
            "with `create-swap-delete`, a new VM gets a new IP, so files that hold it change too"
                .to_owned(),
        );
    }
    unknowns
}
