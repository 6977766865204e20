//! Passwords, keys and certificates: generating them as the bosh CLI does, and reading given ones.

mod certificate;
pub mod credhub_options;
mod generation_spec;
mod keys;
pub mod made_up;
pub mod pem_text;
mod store;

pub use generation_spec::GenerationSpec;
pub use store::fill_from_store;
