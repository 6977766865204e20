//! Gives each group its jobs, addons included, and each job its definition and properties.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{Definition, Instance, PlannedGroup, PlannedJob, World, properties};
use crate::bosh::manifest::{Group, JobEntry, Name};
use crate::bosh::release::{BUILT_IN, Release};
use crate::diagnostic::{Diagnostic, JobId, JobRef, Rule, wording};
use crate::yaml::{Map, Node};

/// A job of a group, with the position of the addon that brought it.
type Placed<'a> = (&'a JobEntry, Option<usize>);

pub fn assemble(
    world: &World,
    instances: Vec<Vec<Instance>>,
    findings: &mut Vec<Diagnostic>,
) -> Vec<PlannedGroup> {
    let deployment = &world.deployment;
    let entries: Vec<Vec<Placed<'_>>> = deployment
        .groups
        .iter()
        .map(|group| entries_of(world, group, findings))
        .collect();
    let outer_lists = ["instance_groups", "addons"].map(|key| {
        deployment
            .root
            .get(key)
            .into_iter()
            .chain(deployment.root.items_of(key))
    });
    let mut shared_unknowns: Vec<&Node> = outer_lists
        .into_iter()
        .flatten()
        .filter(|node| node.is_unknown())
        .collect();
    shared_unknowns.extend(deployment.addons.iter().flat_map(|addon| addon.unknowns()));
    let plan_group = |(position, ((group, instances), entries)): (
        usize,
        ((&Group, Vec<Instance>), Vec<Placed<'_>>),
    )| {
        let outer = properties::deep_merge(
            deployment.root.get("properties"),
            group.node.get("properties"),
        );
        let networks = group
            .networks
            .iter()
            .filter_map(|entry| world.cloud.as_ref()?.network(&entry.name));
        let unknowns = [
            group.unknowns(),
            networks.flat_map(|network| network.unknowns()).collect(),
            shared_unknowns.clone(),
        ];
        PlannedGroup {
            jobs: entries
                .into_iter()
                .enumerate()
                .map(|(job, (entry, addon))| {
                    let id = JobId {
                        deployment: world.id,
                        group: position,
                        job,
                    };
                    plan_job(
                        world,
                        JobRef::new(id, &group.name, &entry.name),
                        entry,
                        addon,
                        outer.as_ref(),
                        findings,
                    )
                })
                .collect(),
            group: group.clone(),
            instances,
            unknowns: unknowns.into_iter().flatten().cloned().collect(),
        }
    };
    deployment
        .groups
        .iter()
        .zip(instances)
        .zip(entries)
        .enumerate()
        .map(plan_group)
        .collect()
}

/// The group's jobs, then those of each addon that applies. A repeated name is reported and dropped.
fn entries_of<'a>(
    world: &'a World,
    group: &'a Group,
    findings: &mut Vec<Diagnostic>,
) -> Vec<Placed<'a>> {
    let mut entries: IndexMap<&str, Placed<'_>> = IndexMap::new();
    let mut add =
        |entries: &mut IndexMap<&'a str, Placed<'a>>, entry: &'a JobEntry, addon: Option<usize>| {
            if let Some((first, _)) = entries.get(entry.name.as_str()) {
                let message = format!(
                    "instance group `{}` already has a job named `{}`",
                    group.name, entry.name
                );
                let help = if addon.is_some() {
                    "remove one, or exclude the group from the addon"
                } else {
                    "remove one"
                };
                findings.push(
                    entry
                        .name
                        .finding(Rule::DuplicateName, message)
                        .with_related(first.name.span(), "the first")
                        .with_help(help),
                );
            } else {
                entries.insert(entry.name.as_str(), (entry, addon));
            }
        };
    group
        .jobs
        .iter()
        .for_each(|entry| add(&mut entries, entry, None));
    for (position, addon) in world.deployment.addons.iter().enumerate() {
        let present: Vec<&JobEntry> = entries.values().map(|(entry, _)| *entry).collect();
        if addon.unknowns().is_empty() && addon.applies(&world.deployment, group, &present) {
            addon
                .jobs
                .iter()
                .for_each(|entry| add(&mut entries, entry, Some(position)));
        }
    }
    entries.into_values().collect()
}

impl World {
    /// The supplied release that a manifest's release name stands for.
    pub fn release(&self, name: &Name) -> Option<&Release> {
        self.releases.get(
            name.as_str(),
            self.deployment
                .release_version(name)
                .as_ref()
                .map(Name::as_str),
        )
    }
}

/// A built-in job stands in for any job of its name whose release is not supplied.
fn release_of<'a>(world: &'a World, entry: &JobEntry) -> Option<&'a Release> {
    let has_job = |release: &&Release| release.has_job(entry.name.as_str());
    match &entry.release {
        Some(name) => world.release(name).or(Some(&*BUILT_IN).filter(has_job)),
        None => world.releases.all().find(has_job),
    }
}

fn plan_job(
    world: &World,
    identity: JobRef,
    entry: &JobEntry,
    addon: Option<usize>,
    outer: Option<&Node>,
    findings: &mut Vec<Diagnostic>,
) -> PlannedJob {
    let mut faults = Vec::new();
    let release = release_of(world, entry).filter(|_| entry.name.is_known());
    let definition = release.map_or(Definition::Unsupplied, |release| {
        definition(release, entry, &mut faults)
    });
    let outer = addon.map_or(outer, |position| {
        world.deployment.addons[position].node.get("properties")
    });
    let given = entry
        .node
        .get("properties")
        .or(outer)
        .filter(|given| given.as_map().is_some() || given.is_unknown());
    let given = given
        .cloned()
        .unwrap_or_else(|| Node::new(Map::new(), entry.name.span()));
    let properties = match &definition {
        Definition::Found(job) => {
            properties::bind(job, &given, world.stand_ins.as_deref(), &mut faults)
        }
        _ => Node::default(),
    };
    findings.extend(faults.into_iter().map(|fault| fault.in_job(&identity)));

    let version = entry
        .release
        .as_ref()
        .and_then(|name| world.deployment.release_version(name))
        .map(|version| version.to_node());
    let floating = version.as_ref().is_none_or(|version| {
        version
            .as_str()
            .is_some_and(|text| text.ends_with("latest") || text == "create")
    });
    let actual = release
        .and_then(|release| release.version.as_deref())
        .filter(|_| floating)
        .map(Node::from);
    let name = entry.release.as_ref().map_or_else(
        || release.map(|release| release.name.as_str()).into(),
        Name::to_node,
    );
    let release = Node::map([
        ("name", name),
        (
            "version",
            actual.or(version).unwrap_or_else(|| "latest".into()),
        ),
    ]);
    PlannedJob {
        entry: entry.clone(),
        identity,
        definition,
        addon,
        given,
        properties,
        release,
        links: IndexMap::new(),
    }
}

fn definition(release: &Release, entry: &JobEntry, faults: &mut Vec<Diagnostic>) -> Definition {
    match release.job(entry.name.as_str()) {
        Some(Ok(job)) => return Definition::Found(Arc::clone(job)),
        Some(Err(found)) => faults.extend(found.iter().map(|fault| {
            fault
                .clone()
                .with_related(entry.name.span(), "the job is used here")
        })),
        None => faults.push(
            entry
                .name
                .finding(
                    Rule::JobNotFound,
                    format!("release `{}` has no job `{}`", release.name, entry.name),
                )
                .with_help(format!(
                    "its jobs are {}",
                    wording::names(release.job_names())
                ))
                .suggesting(entry.name.as_str(), release.job_names()),
        ),
    }
    Definition::Faulty
}
