//! Keys, types and names in the manifest and the configs.

pub mod conflicting_keys;
pub mod names;
pub mod structure;
pub mod unknown_link;
