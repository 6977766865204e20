//! The certificates and keys that a job gets, judged by their values or else their declarations.

pub mod foreign_key;
mod pem_properties;
pub mod traits;
pub mod wrong_authority;
pub mod wrong_usage;
