//! The properties that a manifest gives its jobs.

pub mod built_in_mismatch;
pub mod discarded;
pub mod dotted_key;
pub mod free_config;
pub mod hidden;
pub mod malformed;
pub mod non_finite;
pub mod overrides;
pub mod renamed;
pub mod retyped;
pub mod schema;
pub mod text_for_boolean;
pub mod undeclared;
mod undeclared_keys;
pub mod unread;
pub mod untyped_values;
