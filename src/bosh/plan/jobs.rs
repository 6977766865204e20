//! Gives each group its jobs, addons included, and each job its definition and properties.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{Instance, JobDefinition, PlanInput, PlannedGroup, PlannedJob, properties};
use crate::bosh::Target;
use crate::bosh::manifest::{Deployment, Group, JobEntry};
use crate::bosh::release::{BUILT_IN, Release};
use crate::diagnostic::{Diagnostic, JobId, JobRef, Rule, wording};
use crate::yaml::{Map, Node};

/// A job that a group runs.
struct ListedJob<'a> {
    entry: &'a JobEntry,
    /// The position of the addon that brought it.
    addon: Option<usize>,
}

pub fn assemble(
    input: &PlanInput,
    instances: Vec<Vec<Instance>>,
    findings: &mut Vec<Diagnostic>,
) -> Vec<PlannedGroup> {
    let deployment = &input.deployment;
    let shared_unknowns = unknown_structure(deployment);
    let mut groups = Vec::new();
    for (position, (group, instances)) in deployment.groups.iter().zip(instances).enumerate() {
        let mut outer = None;
        for owner in deployment.property_owners(group) {
            outer = properties::deep_merge(owner.get_non_null("properties"), outer.as_ref());
        }
        let mut jobs = Vec::new();
        for listed in jobs_of(deployment, group, findings) {
            let id = JobId {
                deployment: input.id,
                group: position,
                job: jobs.len(),
            };
            let identity = JobRef::new(id, &group.name, &listed.entry.name);
            jobs.push(plan_job(input, identity, &listed, outer.as_ref(), findings));
        }
        let mut unknowns = group.unknowns();
        for entry in &group.networks {
            if let Some(network) = input.network(&entry.name) {
                unknowns.extend(network.unknowns());
            }
        }
        unknowns.extend(&shared_unknowns);
        groups.push(PlannedGroup {
            group: group.clone(),
            instances,
            jobs,
            unknowns: unknowns.into_iter().cloned().collect(),
        });
    }
    groups
}

/// The job entries of every group, addons included. No release has to be read for this.
pub fn all_job_entries(input: &PlanInput) -> Vec<&JobEntry> {
    let mut entries = Vec::new();
    for group in &input.deployment.groups {
        let jobs = jobs_of(&input.deployment, group, &mut Vec::new());
        entries.extend(jobs.iter().map(|listed| listed.entry));
    }
    entries
}

/// The unresolved variables that may hide a whole group or addon.
pub fn unknown_structure(deployment: &Deployment) -> Vec<&Node> {
    let mut unknowns = Vec::new();
    let keys = match deployment.target {
        Target::Director => ["instance_groups", "addons"],
        Target::CreateEnv => ["instance_groups", "cloud_provider"],
    };
    for key in keys {
        unknowns.extend(deployment.root.get(key));
        unknowns.extend(deployment.root.items_of(key));
    }
    unknowns.retain(|node| node.is_unknown());
    for addon in &deployment.addons {
        unknowns.extend(addon.unknowns());
    }
    unknowns
}

/// The group's jobs, then those of each addon that applies. A repeat is reported and dropped.
fn jobs_of<'a>(
    deployment: &'a Deployment,
    group: &'a Group,
    findings: &mut Vec<Diagnostic>,
) -> Vec<ListedJob<'a>> {
    let mut jobs = IndexMap::new();
    for entry in &group.jobs {
        add_job(&mut jobs, ListedJob { entry, addon: None }, group, findings);
    }
    for (position, addon) in deployment.addons.iter().enumerate() {
        let present: Vec<&JobEntry> = jobs.values().map(|listed| listed.entry).collect();
        if addon.unknowns().is_empty() && addon.applies(deployment, group, &present) {
            for entry in &addon.jobs {
                let addon = Some(position);
                add_job(&mut jobs, ListedJob { entry, addon }, group, findings);
            }
        }
    }
    jobs.into_values().collect()
}

fn add_job<'a>(
    jobs: &mut IndexMap<&'a str, ListedJob<'a>>,
    job: ListedJob<'a>,
    group: &Group,
    findings: &mut Vec<Diagnostic>,
) {
    let name = &job.entry.name;
    let Some(first) = jobs.get(name.as_str()) else {
        jobs.insert(name.as_str(), job);
        return;
    };
    let message = format!(
        "instance group `{}` already has a job named `{name}`",
        group.name
    );
    let help = match job.addon {
        Some(_) => "remove one, or exclude the group from the addon",
        None => "remove one",
    };
    let finding = name.finding(Rule::DuplicateName, message).with_help(help);
    findings.push(finding.with_related(first.entry.name.span(), "the first"));
}

/// `outer` holds the group's properties, merged over the manifest's.
fn plan_job(
    input: &PlanInput,
    identity: JobRef,
    listed: &ListedJob<'_>,
    outer: Option<&Node>,
    findings: &mut Vec<Diagnostic>,
) -> PlannedJob {
    let entry = listed.entry;
    let mut errors = Vec::new();
    let release = release_of(input, entry);
    let definition = match release {
        Some(release) => definition(input.deployment.target, release, entry, &mut errors),
        None => JobDefinition::Unsupplied,
    };
    let outer = match listed.addon {
        Some(position) => input.deployment.addons[position].node.get("properties"),
        None => outer,
    };
    let given = match entry.own_properties().or(outer) {
        Some(given) if given.as_map().is_some() || given.is_unknown() => given.clone(),
        _ => Node::new(Map::new(), entry.name.span()),
    };
    let properties = match &definition {
        JobDefinition::Found(job) => {
            properties::bind(job, &given, input.stand_ins.as_deref(), &mut errors)
        }
        _ => Node::default(),
    };
    let is_bound = !errors.iter().any(Diagnostic::is_error);
    findings.extend(errors.into_iter().map(|error| error.in_job(&identity)));
    PlannedJob {
        entry: entry.clone(),
        identity,
        definition,
        addon: listed.addon,
        given,
        properties,
        is_bound,
        release: spec_release(input, entry, release),
        links: IndexMap::new(),
        own_spec_members: Node::default(),
    }
}

/// The job's release. If that is not supplied, a built-in job of the same name is used.
fn release_of<'a>(input: &'a PlanInput, entry: &JobEntry) -> Option<&'a Release> {
    if !entry.name.is_known() {
        return None;
    }
    let job = entry.name.as_str();
    let Some(name) = &entry.release else {
        return input.releases.all().find(|release| release.has_job(job));
    };
    match input.release(name) {
        None if BUILT_IN.has_job(job) => Some(&BUILT_IN),
        supplied => supplied,
    }
}

/// Builds `spec.release`. A tarball's own version replaces `latest` or `create`.
fn spec_release(input: &PlanInput, entry: &JobEntry, release: Option<&Release>) -> Node {
    let name = match &entry.release {
        Some(name) => name.to_node(),
        None => release.map(|release| release.name.as_str()).into(),
    };
    let listed = entry
        .release
        .as_ref()
        .and_then(|name| input.deployment.release_version(name));
    let mut version = listed.map_or_else(|| "latest".into(), |version| version.to_node());
    if let Some(actual) = release.and_then(|release| release.version.as_deref())
        && version
            .as_str()
            .is_some_and(|text| text.ends_with("latest") || text == "create")
    {
        version = actual.into();
    }
    Node::map([("name", name), ("version", version)])
}

fn definition(
    target: Target,
    release: &Release,
    entry: &JobEntry,
    errors: &mut Vec<Diagnostic>,
) -> JobDefinition {
    let name = &entry.name;
    match release.job_for(target, name.as_str()) {
        Some(Ok(job)) => return JobDefinition::Found(Arc::clone(job)),
        Some(Err(found)) => {
            for error in found.iter().cloned() {
                errors.push(error.with_related(name.span(), "the job is used here"));
            }
        }
        None => {
            let message = format!("release `{}` has no job `{name}`", release.name);
            let help = format!("its jobs are {}", wording::names(release.job_names()));
            let finding = name.finding(Rule::JobNotFound, message).with_help(help);
            errors.push(finding.suggesting(name.as_str(), release.job_names()));
        }
    }
    JobDefinition::Invalid
}
