//! The stages in order: load, fetch, place, collect providers, resolve links, evaluate.
//!
//! Each takes the whole project and reports everything. [`Policy`] then decides what is shown.

mod assumptions;
mod baseline;
mod evaluation;
mod failures;
mod fetching;
pub mod fixes;
mod load;
mod needs;
mod outputs;
mod paths;
mod planning;
mod policy;
mod rendering;
mod selection;
mod shadows;
mod stand_ins;
mod unchecked;
mod uses;
mod workspace;

#[cfg(fuzzing)]
pub use baseline::file as baseline_file;
pub use baseline::{BaselineUse, Checked, accept};
pub use evaluation::{Lint, Purpose, evaluate};
pub use load::{Loaded, patched_manifest};
pub use planning::{Planned, PlannedProject, Stopped, plan, plan_after};
pub use policy::{Findings, Policy};
pub use rendering::{render, render_in_part, verify_selection};
pub use shadows::{FileOf, veils};
pub use workspace::Workspace;
