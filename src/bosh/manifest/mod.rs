//! The typed deployment, cloud config and runtime config.
//!
//! Reading is lenient: what has the wrong shape is left out here, and reported by
//! `rules::manifest`.

mod addon;
mod cloud_config;
pub mod create_env;
mod deployment;
mod instances_file;
pub mod ip;
mod lone_config;
mod name;
pub mod shape;
mod stemcell;
pub mod values;

pub use addon::Addon;
pub use cloud_config::{CloudConfig, Network, NetworkKind, Subnet};
pub use deployment::{Deployment, Features, Group, JobEntry, NetworkEntry};
pub use instances_file::{ExistingInstance, InstanceState, parse_instances, read_instances_file};
pub use lone_config::LoneConfig;
pub use name::Name;
pub use stemcell::Stemcell;
