//! The certificates and keys that a job gets, judged by their values or else their declarations.

pub mod facts;
pub mod mismatched_pair;
mod pem_properties;
pub mod wrong_ca;
pub mod wrong_usage;
