//! What only a Director's answers show, with `--deployed`.

pub mod consumed_link;
pub mod not_uploaded;
pub mod stored_configs;
