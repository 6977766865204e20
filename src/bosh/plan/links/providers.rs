//! The links that a deployment's jobs and disks provide, and what a consumer sees of one.

use super::super::dns::{self, Names, Scope};
use super::super::properties::{self, Lookup};
use super::super::{Instance, PlannedGroup, PlannedJob, World};
use crate::base::source::Span;
use crate::bosh::manifest::Name;
use crate::bosh::release::{Engine, Job, Provided};
use crate::diagnostic::{Diagnostic, JobId, Rule};
use crate::yaml::{Map, Node, psych};

pub struct Provider {
    pub group: usize,
    pub job: Option<JobId>,
    pub place: Span,
    /// `group/job`, for messages.
    pub label: String,
    /// Its `as`, or else its name.
    pub alias: Name,
    pub kind: String,
    /// Each dotted name with its value, and whether that came from the manifest.
    properties: Vec<(String, Node, bool)>,
}

/// How one consumer wants to see a provider.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct View {
    pub network: usize,
    pub prefer_dns: bool,
    pub engine: Engine,
}

/// In the order in which the Director meets them: the groups' own jobs and disks, then addons.
pub fn collect(
    world: &World,
    groups: &[PlannedGroup],
    findings: &mut Vec<Diagnostic>,
) -> Vec<Provider> {
    let mut providers = Vec::new();
    for addons in [false, true] {
        for (position, group) in groups.iter().enumerate() {
            for planned in group
                .jobs
                .iter()
                .filter(|planned| planned.addon.is_some() == addons)
            {
                let mut faults = Vec::new();
                providers.extend(
                    planned
                        .job()
                        .into_iter()
                        .flat_map(|job| of_job(world, position, planned, job, &mut faults)),
                );
                findings.extend(
                    faults
                        .into_iter()
                        .map(|fault| fault.in_job(&planned.identity)),
                );
            }
            for disk in Name::of_entries(&group.group.node, "persistent_disks", "name")
                .into_iter()
                .filter(|_| !addons)
            {
                let properties = vec![("name".to_owned(), disk.to_node(), false)];
                providers.push(Provider {
                    group: position,
                    job: None,
                    place: disk.span().clone(),
                    label: group.group.name.to_string(),
                    alias: disk,
                    kind: "disk".to_owned(),
                    properties,
                });
            }
        }
    }
    providers
}

/// The spec's links, and the custom ones unless the job is an addon's.
pub fn declared_by(planned: &PlannedJob, job: &Job) -> Vec<Provided> {
    let custom = planned
        .entry
        .node
        .items_of("custom_provider_definitions")
        .iter()
        .filter(|_| planned.addon.is_none());
    job.provides
        .iter()
        .cloned()
        .chain(custom.filter_map(Provided::of))
        .collect()
}

fn of_job(
    world: &World,
    group: usize,
    planned: &PlannedJob,
    job: &Job,
    faults: &mut Vec<Diagnostic>,
) -> Vec<Provider> {
    let declared = declared_by(planned, job);
    let mut providers = Vec::new();
    for (position, link) in declared.iter().enumerate() {
        if let Some(first) = declared[..position]
            .iter()
            .find(|earlier| earlier.name == link.name)
        {
            let message = format!(
                "job `{}` already provides a link named `{}`",
                job.name, link.name
            );
            faults.push(
                Diagnostic::new(Rule::DuplicateName, &link.span, message)
                    .with_related(&first.span, "the first"),
            );
            continue;
        }
        let properties = link
            .properties
            .iter()
            .filter_map(|listed| {
                link_property(world, planned, job, listed)
                    .map_err(|fault| faults.push(fault))
                    .ok()
            })
            .collect();
        let entry = planned
            .entry
            .node
            .get("provides")
            .and_then(|provides| provides.get(&link.name));
        if entry.and_then(Node::as_str) != Some("nil") {
            let alias = entry
                .and_then(|entry| Name::at(entry, "as"))
                .unwrap_or_else(|| Name::assumed(&link.name, planned.entry.name.span()));
            providers.push(Provider {
                group,
                job: Some(planned.identity.id),
                place: planned.entry.name.span().clone(),
                label: planned.identity.to_string(),
                alias,
                kind: link.kind.clone(),
                properties,
            });
        }
    }
    providers
}

/// A link's properties skip the merge: each is copied from the manifest, or else is that very name's default.
fn link_property(
    world: &World,
    planned: &PlannedJob,
    job: &Job,
    listed: &Node,
) -> Result<(String, Node, bool), Diagnostic> {
    let name = listed.key_text().into_owned();
    if name.split('.').count() > crate::base::limits::DEPTH {
        return Err(crate::yaml::too_deep(&listed.span));
    }
    match (
        properties::lookup(&planned.given, &name),
        job.properties.get(&name),
    ) {
        (Lookup::Set(value), _) => Ok((
            name.clone(),
            properties::settled(job, &name, value, world.stand_ins.as_deref()),
            true,
        )),
        (_, Some(property)) => Ok((name, property.default.clone(), false)),
        _ => {
            let message = format!(
                "job `{}` lists `{name}` in a link, but neither declares it nor is given it",
                job.name
            );
            Err(planned
                .entry
                .name
                .finding(Rule::LinkInvalid, message)
                .with_related(&listed.span, "listed here")
                .with_property(name))
        }
    }
}

impl Provider {
    pub fn group_name(&self) -> String {
        format!("{}-{}", self.alias.as_str(), self.kind)
    }

    /// The Director's members of a link, and `query`, from which `link.address` is built.
    pub fn content(
        &self,
        world: &World,
        names: &Names,
        planned: &PlannedGroup,
        number: usize,
        view: View,
    ) -> Node {
        let mut values = Node::from(Map::new());
        for (name, value, from_manifest) in &self.properties {
            let value = if *from_manifest {
                psych::stored(&properties::as_received(value, view.engine))
            } else {
                value.clone()
            };
            // A child listed after its scalar parent has nowhere to go, and binding has reported that.
            let _ = properties::set(&mut values, name, value);
        }
        let scope = Scope {
            group: &planned.group,
            position: self.group,
            network: view.network,
            link: Some(number),
        };
        let describe = |(nth, instance): (usize, &Instance)| {
            Node::map([
                ("name", planned.group.name.to_node()),
                ("id", instance.id.as_str().into()),
                ("index", instance.index.into()),
                ("bootstrap", instance.bootstrap.into()),
                (
                    "az",
                    instance.az.as_ref().map(Name::to_node).unwrap_or_default(),
                ),
                (
                    "address",
                    names.address(&scope, instance, nth, view.prefer_dns),
                ),
            ])
        };
        let mut instances: Vec<(usize, &Instance)> = planned.instances.iter().enumerate().collect();
        let home = planned
            .instances
            .iter()
            .find(|instance| instance.bootstrap)
            .map(|instance| &instance.az);
        instances.sort_by_key(|(_, instance)| {
            (
                !instance.bootstrap,
                Some(&instance.az) != home,
                instance.az.as_ref().map(Name::as_str),
                &instance.id,
            )
        });
        let (network_term, suffix) = names.query_parts(&scope);
        let features = world.deployment.features;
        let unresolved = planned.unknowns.iter().chain(
            world
                .deployment
                .root
                .get("features")
                .into_iter()
                .flat_map(Node::unknowns),
        );
        let unresolved = unresolved
            .chain([&world.deployment.name.node])
            .filter(|node| node.is_unknown())
            .cloned();
        Node::map([
            ("deployment_name", world.deployment.name.to_node()),
            ("domain", dns::DOMAIN.into()),
            (
                "default_network",
                planned.group.networks[view.network].name.to_node(),
            ),
            ("instance_group", planned.group.name.to_node()),
            ("properties", values),
            ("use_short_dns_addresses", features.short_dns.into()),
            ("use_link_dns_names", features.link_dns_names.into()),
            ("instances", Node::list(instances.into_iter().map(describe))),
            ("group_name", self.group_name().into()),
            (
                "query",
                Node::map([
                    ("terms", Node::list(network_term)),
                    ("suffix", suffix.into()),
                    ("unresolved", Node::list(unresolved)),
                ]),
            ),
        ])
    }
}
