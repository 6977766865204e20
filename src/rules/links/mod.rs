//! Links that resolve, and that the Director still refuses.

pub mod conflicting_entry;
pub mod errand_provider;
