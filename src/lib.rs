//! Renders and validates BOSH job configuration offline, as the Director would.
//!
//! Describe a deployment with [`Inputs`], and pass it to [`validate`], [`render`] or
//! [`interpolate`].
//!
//! ```
//! let manifest = "
//! instance_groups:
//! - name: master
//!   jobs:
//!   - name: cloud-provider
//!     properties:
//!       cloud-provider:
//!         type: gce
//!         gce: {project-id: ((project)), network-name: k8s}
//! ";
//! let inputs = jobsmith::Inputs::from_text("manifest.yml", manifest).var("project", "acme");
//! assert_eq!(jobsmith::validate(&inputs)?.errors(), 0);
//!
//! let rendered = jobsmith::render(&inputs)?;
//! let ini = rendered.file("master/0/cloud-provider/config/cloud-provider.ini");
//! assert_eq!(ini, Some(&b"\n[Global]\nproject-id=acme\nnetwork-name=k8s\n\n\n"[..]));
//! # Ok::<(), jobsmith::Error>(())
//! ```

// Only the command line reaches some of the commands.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod base;
mod bosh;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod commands;
mod diagnostic;
#[cfg(fuzzing)]
#[doc(hidden)]
pub mod fuzzing;
mod inputs;
mod output;
mod pipeline;
mod render;
mod rules;
mod secrets;
#[cfg(test)]
mod test_support;
mod yaml;

use base::progress::SILENT;
use inputs::project::Project;
use pipeline::BaselineUse;

pub use diagnostic::{Diagnostic, Error, ErrorKind, Severity};
pub use inputs::Inputs;
pub use output::Rendered;
pub use output::report::{Format, Report};

/// Checks a deployment. Faults in it are the report's findings, so the error is only for a file
/// that cannot be read, a Ruby that cannot be started, or an unknown rule name.
pub fn validate(inputs: &Inputs) -> Result<Report, Error> {
    let project = Project::of(inputs.clone());
    let mut validation = commands::validate::run(&project, BaselineUse::Read, SILENT)?;
    match validation.io_errors.pop() {
        Some(error) => Err(error),
        None => Ok(validation.report),
    }
}

/// Renders the selected jobs in memory. Any error in them, or any variable that they lack, fails
/// the whole call.
pub fn render(inputs: &Inputs) -> Result<Rendered, Error> {
    commands::render::run(&Project::of(inputs.clone()), SILENT)
}

/// The manifest as `bosh interpolate` prints it. Missing credentials are generated into the vars
/// store, if there is one.
pub fn interpolate(inputs: &Inputs) -> Result<String, Error> {
    let document = commands::interpolate::run(inputs, &mut Vec::new(), SILENT)?;
    Ok(yaml::to_string(&document))
}
