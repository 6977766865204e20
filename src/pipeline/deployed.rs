//! Puts what a Director says in place of the user's files, for `--deployed`.

use std::borrow::Cow;
use std::sync::Arc;

use super::Workspace;
use super::load::{Config, Loaded, Sources, load};
use crate::bosh::director::{OnDirector, best_version};
use crate::bosh::interpolate::{self, Variables};
use crate::bosh::manifest::Name;
use crate::bosh::plan::{self, PlanInput};
use crate::diagnostic::{DeploymentId, Error};
use crate::inputs::project::{Project, ProjectDeployment};
use crate::inputs::{Deployed, Inputs, Manifest};
use crate::secrets::deployed::PublicValues;
use crate::yaml::Node;

/// Adds the deployments that the chosen ones take links from, as their Director runs them. They
/// replace the project's other deployments, whose files may not be deployed.
pub fn with_deployed_providers<'p>(
    workspace: &Workspace<'_>,
    project: &'p Project,
) -> Cow<'p, Project> {
    if project
        .chosen()
        .all(|member| member.inputs.deployed.is_none())
    {
        return Cow::Borrowed(project);
    }
    let mut result = project.clone();
    result.deployments.retain(|member| member.is_chosen);
    let mut known = Vec::new();
    let mut wanted = Vec::new();
    for member in &mut result.deployments {
        member.director.clone_from(&member.inputs.environment);
        // One that cannot be loaded stops later, with its error.
        if let Ok(Loaded { plan_input, .. }) = load(workspace, DeploymentId(0), member) {
            known.push((
                member.director.clone(),
                plan_input.deployment.name.as_str().to_owned(),
            ));
            for name in plan::consumed_deployments(&plan_input) {
                wanted.push((name, member.clone()));
            }
        }
    }
    for (name, consumer) in wanted {
        let key = (consumer.director.clone(), name.as_str().to_owned());
        if !known.contains(&key) {
            known.push(key);
            result.deployments.push(provider(&name, consumer));
        }
    }
    Cow::Owned(result)
}

fn provider(name: &Name, consumer: ProjectDeployment) -> ProjectDeployment {
    let mut inputs = Inputs::of(Manifest::Tree(empty_manifest(name)));
    inputs.deployed = Some(Deployed::Current);
    inputs.environment = consumer.inputs.environment;
    ProjectDeployment {
        name: Some(name.to_string()),
        director: consumer.director,
        inputs,
        is_chosen: false,
    }
}

fn empty_manifest(name: &Name) -> Node {
    let groups = name.node.with_value(Vec::<Node>::new());
    name.node
        .with_value(Node::map([("name", name.to_node()), ("instance_groups", groups)]).value)
}

/// Takes the configs from the Director, and for the current deploy the manifest too.
pub fn replace_sources(
    workspace: &Workspace<'_>,
    inputs: &Inputs,
    variables: &mut Variables,
    sources: &mut Sources,
) -> Result<OnDirector, Error> {
    let own = interpolate::fill(&sources.manifest, variables, &mut |_, _| Ok(None))?;
    let Some(name) = Name::at(&own.document, "name").filter(Name::is_known) else {
        return Err(Error::usage(
            "--deployed needs the manifest's `name`, and the variables in it",
        ));
    };
    let state = OnDirector::read(workspace.director(inputs), name.as_str())?;
    let public = PublicValues::of(&own);
    let is_current = inputs.deployed == Some(Deployed::Current);
    let configs = if is_current {
        // A team's user may not read the used ones either, and should learn why.
        state.latest_configs(!sources.cloud_configs.is_empty())?;
        sources.cloud_configs.clear();
        sources.runtime_configs.clear();
        sources.manifest = state.manifest()?.map_or(empty_manifest(&name), |deployed| {
            public.hide_in_manifest(&deployed)
        });
        state.used_configs()?
    } else {
        state.latest_configs(!sources.cloud_configs.is_empty())?
    };
    for (list, documents) in [
        (&mut sources.cloud_configs, configs.cloud),
        (&mut sources.runtime_configs, configs.runtime),
        (&mut sources.cpi_configs, configs.cpi),
    ] {
        if list.is_empty() {
            list.extend(
                documents
                    .iter()
                    .map(|document| Config::of(public.hide_in_config(document))),
            );
        }
    }
    pin_versions(&state, is_current, &mut sources.manifest);
    Ok(state)
}

/// Replaces `latest` by the version that it meant in the last deploy, or else that it means now.
fn pin_versions(state: &OnDirector, is_current: bool, manifest: &mut Node) {
    for (list, is_release) in [("releases", true), ("stemcells", false)] {
        let entries = manifest
            .as_map_mut()
            .and_then(|map| map.get_mut(list)?.as_list_mut());
        for entry in entries.into_iter().flatten() {
            let versions = match is_release {
                _ if is_current => state.versions_in_use(entry, is_release),
                // The upload from that URL decides what is latest.
                _ if entry.get_non_null("url").is_some() => continue,
                true => state.uploads.release_versions(entry),
                false => state.uploads.stemcell_versions(entry),
            };
            if let Some(version) = entry.as_map_mut().and_then(|map| map.get_mut("version"))
                && let Some(wanted) = version.as_str().filter(|text| text.ends_with("latest"))
                && let Some(exact) = best_version(wanted, versions)
            {
                *version = version.with_value(exact);
            }
        }
    }
}

/// Adds the instances, and what the rules ask about uploads and links.
pub fn complete(
    mut state: OnDirector,
    is_chosen: bool,
    plan_input: &mut PlanInput,
) -> Result<(), Error> {
    state.read_releases(&plan_input.deployment)?;
    plan_input.existing_instances = state.own_instances()?;
    if is_chosen {
        plan_input
            .existing_instances
            .extend(state.other_instances()?);
        state.read_consumers()?;
    }
    plan_input.on_director = Some(Arc::new(state));
    Ok(())
}

/// A deploy uses the release that is uploaded, whatever was supplied or fetched.
pub fn use_uploaded_releases(plan_input: &mut PlanInput) {
    let Some(state) = &plan_input.on_director else {
        return;
    };
    let releases = Arc::make_mut(&mut plan_input.releases);
    for uploaded in &state.releases {
        let release = state.release(
            uploaded,
            releases.get(&uploaded.name, Some(&uploaded.version)),
        );
        releases.named.push(release);
    }
    releases.preload_jobs(&plan_input.deployment.root);
}
