//! The properties that a manifest gives its jobs.

pub mod renamed;
pub mod retyped;
pub mod schema;
pub mod undeclared;
