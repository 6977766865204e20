//! The ids of deployments, jobs and findings. Displayed names cannot serve as ids: two groups whose
//! names come from one variable look alike.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::Rule;

/// A deployment's position in its project.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DeploymentId(pub usize);

/// A job of an instance group, by their positions in the plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct JobId {
    pub deployment: DeploymentId,
    pub group: usize,
    pub job: usize,
}

/// A job as findings name it. It compares by id, and shows as `group/job`.
#[derive(Clone, Debug)]
pub struct JobRef {
    pub id: JobId,
    label: String,
}

impl JobRef {
    pub fn new(id: JobId, group: impl fmt::Display, job: impl fmt::Display) -> Self {
        Self {
            id,
            label: format!("{group}/{job}"),
        }
    }
}

impl PartialEq for JobRef {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for JobRef {}

impl Hash for JobRef {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl fmt::Display for JobRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.label)
    }
}

/// What a finding is about. It holds names as they are written, and never a value.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Topic {
    /// A job property's dotted name.
    Property(String),
    /// A place in a document, such as `/addons/name=dns/include`.
    Path(String),
    Variable(String),
    Link(String),
    Release(String),
    /// A template's destination.
    Template(String),
    /// What was assumed, for a note that has no place.
    Assumption(&'static str),
}

impl Topic {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Property(_) => "property",
            Self::Path(_) => "path",
            Self::Variable(_) => "variable",
            Self::Link(_) => "link",
            Self::Release(_) => "release",
            Self::Template(_) => "template",
            Self::Assumption(_) => "assumption",
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Property(name)
            | Self::Path(name)
            | Self::Variable(name)
            | Self::Link(name)
            | Self::Release(name)
            | Self::Template(name) => name,
            Self::Assumption(what) => what,
        }
    }
}

/// Identifies a finding from one run to the next, wherever its line has moved.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key {
    pub rule: Rule,
    /// `group/job` as written, since positions do not last from one run to the next.
    pub job: Option<String>,
    pub topic: Option<Topic>,
}
