//! Links that resolve, but that the Director still refuses.

pub mod conflicting_entry;
pub mod errand_provider;
