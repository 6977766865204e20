//! The links that a deployment's jobs and disks provide.

use indexmap::IndexSet;

use super::entry;
use crate::base::limits;
use crate::base::source::Span;
use crate::bosh::Target;
use crate::bosh::manifest::Name;
use crate::bosh::plan::properties::{self, Lookup};
use crate::bosh::plan::{PlanInput, PlannedGroup, PlannedJob};
use crate::bosh::release::{Job, ProvidedLink};
use crate::diagnostic::{DeploymentId, Diagnostic, JobId, Rule};
use crate::yaml::{self, Node};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ProviderId {
    deployment: DeploymentId,
    pub group: usize,
    /// None for a disk.
    pub job: Option<JobId>,
    /// The position among the job's links, or among the group's disks.
    position: usize,
}

pub struct Provider {
    pub id: ProviderId,
    /// Where the manifest names the job or the disk.
    pub place: Span,
    /// `group/job`, for messages.
    pub label: String,
    /// Its `as`, or else its name.
    pub alias: Name,
    pub kind: String,
    /// Other deployments may consume it.
    pub is_shared: bool,
    pub properties: Vec<LinkProperty>,
}

pub struct LinkProperty {
    /// A dotted name, such as `db.port`.
    pub name: String,
    pub value: Node,
    /// The Director retypes a value from the manifest, but not a default from the spec.
    pub is_from_manifest: bool,
}

impl Provider {
    /// The link's group name in DNS. Providers with the same group name share a group number.
    pub fn group_name(&self) -> String {
        format!("{}-{}", self.alias.as_str(), self.kind)
    }
}

/// The distinct group names, in the order in which DNS numbers them.
pub fn group_names(providers: &[Provider]) -> IndexSet<String> {
    providers.iter().map(Provider::group_name).collect()
}

/// All providers, in the Director's order: each group's own jobs and disks, then addons' jobs.
pub fn collect(
    input: &PlanInput,
    groups: &[PlannedGroup],
    findings: &mut Vec<Diagnostic>,
) -> Vec<Provider> {
    if input.deployment.target == Target::CreateEnv {
        return Vec::new();
    }
    let mut own = Vec::new();
    let mut of_addons = Vec::new();
    for (group_position, group) in groups.iter().enumerate() {
        for planned in &group.jobs {
            let provided = of_job(input, planned, findings);
            match planned.addon {
                None => own.extend(provided),
                Some(_) => of_addons.extend(provided),
            }
        }
        let disks = Name::of_entries(&group.group.node, "persistent_disks", "name");
        for (position, disk) in disks.into_iter().enumerate() {
            let id = ProviderId {
                deployment: input.id,
                group: group_position,
                job: None,
                position,
            };
            own.push(of_disk(id, group, disk));
        }
    }
    own.extend(of_addons);
    own
}

/// The spec's links, and the custom ones unless the job is an addon's.
pub fn declared_by(planned: &PlannedJob, job: &Job) -> Vec<ProvidedLink> {
    let mut declared = job.provides.clone();
    if planned.addon.is_none() {
        let custom = planned.entry.node.items_of("custom_provider_definitions");
        declared.extend(custom.iter().filter_map(ProvidedLink::of));
    }
    declared
}

fn of_disk(id: ProviderId, group: &PlannedGroup, disk: Name) -> Provider {
    Provider {
        id,
        place: disk.span().clone(),
        label: group.name().to_string(),
        properties: vec![LinkProperty {
            name: "name".to_owned(),
            value: disk.to_node(),
            is_from_manifest: false,
        }],
        alias: disk,
        kind: "disk".to_owned(),
        is_shared: false,
    }
}

fn of_job(
    input: &PlanInput,
    planned: &PlannedJob,
    findings: &mut Vec<Diagnostic>,
) -> Vec<Provider> {
    let Some(job) = planned.job() else {
        return Vec::new();
    };
    let declared = declared_by(planned, job);
    let mut providers = Vec::new();
    for (position, link) in declared.iter().enumerate() {
        let earlier = &declared[..position];
        if let Some(first) = earlier.iter().find(|other| other.name == link.name) {
            let message = format!(
                "job `{}` already provides a link named `{}`",
                job.name,
                link.shown_name()
            );
            let finding = Diagnostic::new(Rule::DuplicateName, &link.span, message);
            let finding = finding.with_related(&first.span, "the first");
            findings.push(finding.in_job(&planned.identity));
            continue;
        }
        let mut properties = Vec::new();
        for listed in &link.properties {
            match link_property(input, planned, job, listed) {
                Ok(property) => properties.push(property),
                Err(fault) => findings.push(fault.in_job(&planned.identity)),
            }
        }
        let provides = planned.entry.node.get("provides");
        let settings = provides.and_then(|provides| provides.get(&link.name));
        if settings.and_then(Node::as_str) == Some("nil") {
            continue;
        }
        let place = planned.entry.name.span();
        // With `as: null` the provider has no name, and only its type can match.
        let alias = settings
            .and_then(|settings| settings.get("as"))
            .map(|alias| Name::of(alias).unwrap_or_else(|| Name::assumed("", &alias.span)));
        let mut own_name = Name::assumed(&link.name, place);
        own_name.node.origin.clone_from(&link.name_origin);
        providers.push(Provider {
            id: ProviderId {
                deployment: input.id,
                group: planned.identity.id.group,
                job: Some(planned.identity.id),
                position,
            },
            place: place.clone(),
            label: planned.identity.to_string(),
            alias: alias.unwrap_or(own_name),
            kind: link.kind.clone(),
            is_shared: settings.is_some_and(entry::is_shared),
            properties,
        });
    }
    providers
}

/// A link's property is the manifest's value, or else the default of exactly that name. Unlike a
/// job's own properties, it is not merged with the defaults of names above or below it.
fn link_property(
    input: &PlanInput,
    planned: &PlannedJob,
    job: &Job,
    listed: &Node,
) -> Result<LinkProperty, Diagnostic> {
    let name = listed.key_text().into_owned();
    if name.split('.').count() > limits::DEPTH {
        return Err(yaml::too_deep(&listed.span));
    }
    if let Lookup::Set(value) = properties::lookup(&planned.given, &name) {
        let value = properties::with_stand_ins(job, &name, value, input.stand_ins.as_deref());
        return Ok(LinkProperty {
            name,
            value,
            is_from_manifest: true,
        });
    }
    if let Some(property) = job.properties.get(&name) {
        return Ok(LinkProperty {
            name,
            value: property.default.clone(),
            is_from_manifest: false,
        });
    }
    let name = listed
        .origin
        .as_ref()
        .map_or(name, |origin| origin.written());
    let message = format!(
        "job `{}` lists `{name}` in a link, but neither declares it nor is given it",
        job.name
    );
    let finding = planned.entry.name.finding(Rule::LinkInvalid, message);
    Err(finding
        .with_related(&listed.span, "listed here")
        .with_property(name))
}
