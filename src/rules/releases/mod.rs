//! The supplied releases.

pub mod mismatch;
