//! What a deploy would decide before it renders: instances, addons, links and merged properties.

mod addresses;
mod dns;
mod jobs;
mod links;
mod placement;
pub mod properties;
mod spec;

use std::sync::Arc;

use indexmap::IndexMap;

pub use links::declared_by as provided_links;
pub use placement::Instance;

use crate::base::limits;
use crate::base::source::Span;
use crate::bosh::credentials::StandIns;
use crate::bosh::manifest::{CloudConfig, Deployment, Group, JobEntry, Name, Pinned};
use crate::bosh::release::{Job, Releases};
use crate::diagnostic::{DeploymentId, Diagnostic, Error, JobId, JobRef, Rule};
use crate::yaml::Node;

/// Everything that a plan is made from.
pub struct World {
    pub id: DeploymentId,
    pub deployment: Deployment,
    pub cloud: Option<CloudConfig>,
    pub pinned: Vec<Pinned>,
    pub releases: Arc<Releases>,
    pub stand_ins: Option<Arc<StandIns>>,
}

pub struct Plan {
    pub groups: Vec<PlannedGroup>,
    /// The number of each AZ in DNS queries.
    pub az_numbers: Node,
}

pub struct PlannedGroup {
    pub group: Group,
    /// In index order.
    pub instances: Vec<Instance>,
    /// The group's own, then the addons'.
    pub jobs: Vec<PlannedJob>,
    /// The unresolved variables that leave the group's instances or jobs open.
    pub unknowns: Vec<Node>,
}

#[derive(Clone)]
pub struct PlannedJob {
    pub entry: JobEntry,
    pub identity: JobRef,
    pub definition: Definition,
    /// The addon that brought the job, by position.
    pub addon: Option<usize>,
    /// The properties that the manifest offers the job, as the bosh CLI types them.
    pub given: Node,
    /// What templates see.
    pub properties: Node,
    /// What templates see as `spec.release`.
    pub release: Node,
    pub links: IndexMap<String, Link>,
}

#[derive(Clone)]
pub enum Definition {
    Found(Arc<Job>),
    /// Its release was not supplied, or its name is unresolved.
    Unsupplied,
    /// A finding says what is wrong with it.
    Faulty,
}

#[derive(Clone)]
pub struct Link {
    pub resolution: Resolution,
    /// What templates see. Null if there is no link, unknown if that cannot be told offline.
    pub content: Node,
}

#[derive(Clone)]
pub enum Resolution {
    Provider {
        /// None for a disk.
        job: Option<JobId>,
        /// Where the manifest names that job or disk.
        place: Span,
        /// `group/job`, for messages.
        label: String,
        name: Name,
        explicit: bool,
    },
    Manual,
    Blocked,
    /// Optional, and nothing provides it.
    Absent,
    /// Optional, and only a job that is not supplied could provide it.
    PresumedAbsent,
    /// The finding says why, and how to supply it.
    Unavailable(Diagnostic),
    Failed,
}

impl PlannedJob {
    pub fn with_properties(&self, properties: Node) -> Self {
        Self {
            properties,
            ..self.clone()
        }
    }

    pub fn job(&self) -> Option<&Arc<Job>> {
        if let Definition::Found(job) = &self.definition {
            Some(job)
        } else {
            None
        }
    }
}

impl Plan {
    pub fn new(world: &World, findings: &mut Vec<Diagnostic>) -> Result<Self, Error> {
        let mut total = 0_usize;
        for group in &world.deployment.groups {
            total = total.saturating_add(group.instances);
            if total > limits::INSTANCES {
                let message = format!(
                    "the deployment is past the limit of {} instances",
                    limits::INSTANCES
                );
                return Err(group
                    .node
                    .get("instances")
                    .unwrap_or(&group.node)
                    .finding(Rule::LimitExceeded, message)
                    .into());
            }
        }
        let instances = placement::place(world, findings)?;
        let mut groups = jobs::assemble(world, instances, findings);
        let names = dns::Names::new(world, &groups);
        links::resolve(world, &names, &mut groups, findings);
        for (position, group) in groups.iter_mut().enumerate() {
            spec::describe(world, &names, position, group);
        }
        Ok(Self {
            groups,
            az_numbers: names.az_numbers,
        })
    }

    pub fn jobs(&self) -> impl Iterator<Item = (&PlannedGroup, &PlannedJob)> {
        self.groups
            .iter()
            .flat_map(|group| group.jobs.iter().map(move |job| (group, job)))
    }
}
