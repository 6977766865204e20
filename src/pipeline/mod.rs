//! The stages in order: load, fetch, place, collect providers, resolve links, evaluate.
//!
//! Each stage takes the whole project and reports every finding. [`Policy`] then decides which
//! findings are shown.

mod assumptions;
mod baseline;
mod check;
mod consequences;
mod deployed;
mod failures;
mod fetching;
pub mod fixes;
mod load;
mod masking;
mod missing_inputs;
mod paths;
mod planning;
mod policy;
pub mod provider_files;
mod rendering;
mod second_try;
mod selection;
mod stand_ins;
mod unchecked;
mod uses;
mod workspace;

#[cfg(fuzzing)]
pub use baseline::file as baseline_file;
pub use baseline::{BaselineUse, accept};
pub use check::{Checked, Files, Work, check};
pub use deployed::with_deployed_providers;
pub use load::{Loaded, patched_manifest};
pub use masking::{FileToMask, redactors};
pub use planning::{Neighbours, Planned, PlannedProject, Stopped, plan, plan_after};
pub use policy::{Findings, Policy};
pub use rendering::{render, verify_selection};
pub use workspace::Workspace;
