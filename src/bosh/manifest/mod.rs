//! The typed deployment, cloud config and runtime config.
//!
//! Reading is lenient: what has the wrong shape is left out here, and reported by
//! `rules::manifest`.

mod addon;
mod cloud_config;
pub mod create_env;
mod deployment;
pub mod ip;
mod name;
mod pinned;
pub mod shape;
mod stemcell;

pub use addon::Addon;
pub use cloud_config::{CloudConfig, Network, NetworkKind, Subnet};
pub use deployment::{Deployment, Features, Group, JobEntry, NetworkEntry};
pub use name::Name;
pub use pinned::{Pinned, read_pinned};
pub use stemcell::Stemcell;
