//! The commands. Each returns data, and leaves printing to `cli`.

pub mod diff;
pub mod explain;
pub mod fix;
pub mod interpolate;
pub mod release;
pub mod render;
pub mod schema;
pub mod test;
pub mod validate;
