//! Networks, addresses, and what the manifest takes from the cloud config.

pub mod addressing;
pub mod cloud_config_mismatch;
