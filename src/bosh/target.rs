//! Who deploys a manifest. That picks its shape, how values are typed, and what templates see.

use crate::yaml::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Director,
    CreateEnv,
}

impl Target {
    pub fn of(manifest: &Node) -> Self {
        match manifest.get("cloud_provider") {
            Some(_) => Self::CreateEnv,
            None => Self::Director,
        }
    }

    /// For messages.
    pub fn name(self) -> &'static str {
        match self {
            Self::Director => "the Director",
            Self::CreateEnv => "create-env",
        }
    }
}
