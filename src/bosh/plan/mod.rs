//! What a deploy would decide before it renders: instances, addons, links and merged properties.
//!
//! The stages take all deployments at once, since a link may join them:
//! [`place`], then `collect_providers`, then `resolve_links`.

mod create_env;
mod derived;
mod dns;

mod jobs;
mod joins;
mod links;
mod placement;
pub mod properties;

mod spec;
mod stages;
mod state;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use indexmap::IndexMap;

pub use create_env::has_dynamic_address;
pub use derived::COMPUTED_SUFFIX;
pub use jobs::{all_job_entries, unknown_structure};
pub use joins::{consumed_deployments, may_be_joined, needed_for};
pub use links::entry::{is_manual as is_manual_link, is_shared as is_shared_link};
pub use links::{VariableLink, declared_by as provided_links, unknown_link};
pub use placement::{Instance, check_limits, lack_of_spare_addresses};
pub use stages::place;
pub use state::DeployedState;

use dns::Numbering;

use crate::base::source::Span;
use crate::bosh::director::OnDirector;
use crate::bosh::manifest::{
    CloudConfig, Deployment, ExistingInstance, Group, JobEntry, Name, Network,
};
use crate::bosh::release::{Job, ProvidedLink, Release, Releases};
use crate::bosh::stand_ins::StandIns;
use crate::diagnostic::{DeploymentId, Diagnostic, JobId, JobRef};
use crate::yaml::Node;

/// Everything that one deployment's plan is made from.
pub struct PlanInput {
    pub id: DeploymentId,
    /// Links reach only deployments of the same Director.
    pub director: Option<String>,
    pub deployment: Deployment,
    pub cloud: Option<CloudConfig>,
    /// Their variables are unknown.
    pub cpi_configs: Vec<Node>,
    /// The CPI that the user has named.
    pub cpi: Option<String>,
    /// The instances that exist before the deploy.
    pub existing_instances: Vec<ExistingInstance>,
    /// The DNS numbers that an earlier deploy gave out.
    pub earlier_numbers: Option<Arc<Numbering>>,
    pub releases: Arc<Releases>,
    pub stand_ins: Option<Arc<StandIns>>,
    /// The names in jobsmith.yml of this Director's deployments that could not be read.
    pub unread_deployments: Vec<String>,
    /// What the Director said, with `--deployed`.
    pub on_director: Option<Arc<OnDirector>>,
}

#[derive(Default)]
pub struct Plan {
    pub groups: Vec<PlannedGroup>,
    pub variable_links: Vec<VariableLink>,
    /// The number of each AZ in DNS queries.
    pub az_numbers: Node,
    pub numbers: Arc<Numbering>,
    /// If any of these findings is an error, the Director would render nothing.
    pub findings: Vec<Diagnostic>,
}

pub struct PlannedGroup {
    pub group: Group,
    /// In index order.
    pub instances: Vec<Instance>,
    /// The group's own jobs, then those of addons.
    pub jobs: Vec<PlannedJob>,
    /// The unresolved variables on which the group's instances or jobs depend.
    pub unknowns: Vec<Node>,
}

#[derive(Clone)]
pub struct PlannedJob {
    pub entry: JobEntry,
    pub identity: JobRef,
    pub definition: JobDefinition,
    /// The position of the addon that added the job.
    pub addon: Option<usize>,
    /// The properties that the manifest offers the job, as the bosh CLI types them.
    pub given: Node,
    /// What templates see.
    pub properties: Node,
    /// False if `given` does not fit the spec, so that `properties` is incomplete.
    is_bound: bool,
    /// What templates see as `spec.release`.
    pub release: Node,
    /// For create-env, the members of `spec` that differ from job to job.
    pub own_spec_members: Node,
    pub links: IndexMap<String, Link>,
}

/// The outcome of looking a job up in its release.
#[derive(Clone)]
pub enum JobDefinition {
    Found(Arc<Job>),
    /// Its release was not supplied, or its name is unresolved.
    Unsupplied,
    /// A finding says what is wrong with it.
    Invalid,
}

#[derive(Clone)]
pub struct Link {
    pub resolution: LinkResolution,
    /// What templates see: null if there is no link, and unknown if it cannot be resolved offline.
    pub content: Node,
}

/// The outcome of resolving a consumed link.
#[derive(Clone)]
pub enum LinkResolution {
    Provider {
        /// None for a disk.
        job: Option<JobId>,
        /// Where its manifest names that job or disk.
        place: Span,
        /// `group/job`, for messages.
        label: String,
        name: Name,
        explicit: bool,
    },
    Manual,
    /// Switched off with `nil`.
    Blocked,
    /// Optional, and nothing provides it.
    Absent,
    /// Optional, and only a job that is not supplied could provide it.
    PresumedAbsent,
    /// The finding says why, and how to supply it.
    Unavailable(Diagnostic),
    Failed,
}

impl PlanInput {
    /// The existing instances that belong to this deployment.
    pub fn own_instances(&self) -> impl Iterator<Item = &ExistingInstance> {
        let name = &self.deployment.name;
        self.existing_instances.iter().filter(|row| {
            row.deployment.is_empty() || !name.is_known() || row.deployment == name.as_str()
        })
    }

    fn dns_domain(&self) -> &str {
        self.on_director
            .as_ref()
            .map_or(dns::DOMAIN, |state| &state.dns_domain)
    }

    /// The cloud config's network of that name.
    fn network(&self, name: &Name) -> Option<&Network> {
        self.cloud.as_ref()?.network(name)
    }

    /// The supplied release that a manifest's release name stands for.
    pub fn release(&self, name: &Name) -> Option<&Release> {
        let version = self.deployment.release_version(name);
        self.releases
            .get(name.as_str(), version.as_ref().map(Name::as_str))
    }

    /// The unresolved variables in `features`, which decide whether addresses are IPs or DNS names.
    fn unknown_features(&self) -> Vec<&Node> {
        let features = self.deployment.root.get("features");
        features.map(Node::unknowns).unwrap_or_default()
    }
}

impl Plan {
    /// The job that offers other deployments a link of this name and type.
    pub fn shared_provider(
        &self,
        alias: &str,
        kind: &str,
    ) -> Option<(&PlannedGroup, &PlannedJob, ProvidedLink)> {
        for (group, planned) in self.jobs() {
            for link in planned
                .job()
                .into_iter()
                .flat_map(|job| provided_links(planned, job))
            {
                let is_shared = planned.provides(&link.name).is_some_and(is_shared_link);
                if is_shared && link.kind == kind && planned.alias_of(&link.name) == alias {
                    return Some((group, planned, link));
                }
            }
        }
        None
    }

    pub fn jobs(&self) -> impl Iterator<Item = (&PlannedGroup, &PlannedJob)> {
        self.groups
            .iter()
            .flat_map(|group| group.jobs.iter().map(move |job| (group, job)))
    }
}

impl PlannedGroup {
    pub fn name(&self) -> &Name {
        &self.group.name
    }
}

impl PlannedJob {
    pub fn with_properties(&self, properties: Node) -> Self {
        Self {
            properties,
            ..self.clone()
        }
    }

    pub fn job(&self) -> Option<&Arc<Job>> {
        match &self.definition {
            JobDefinition::Found(job) => Some(job),
            _ => None,
        }
    }

    /// The name under which it provides a link.
    pub fn alias_of(&self, link: &str) -> String {
        let alias = self.provides(link).and_then(|settings| settings.get("as"));
        alias.map_or_else(|| link.to_owned(), |alias| alias.key_text().into_owned())
    }

    /// The link's entry under `provides`.
    pub fn provides(&self, link: &str) -> Option<&Node> {
        self.entry.node.get("provides")?.get(link)
    }

    /// The job, if its templates can run. Ignoring a finding does not change the answer.
    pub fn runnable_job(&self) -> Option<&Arc<Job>> {
        self.job().filter(|job| self.is_bound && !job.is_spec_only)
    }
}
