//! What the bosh CLI and the Director do with a deployment before any template runs.

pub mod credentials;
pub mod director;
pub mod interpolate;
pub mod manifest;
pub mod plan;
pub mod release;
pub mod stand_ins;
mod target;

pub use target::Target;
