//! The releases that are listed, and those that are supplied.

pub mod built_in_only;
pub mod exported_from;
pub mod modified_jobs;
pub mod package_conflict;
pub mod runtime_version;
pub mod singular_latest;
pub mod spec_faults;
pub mod unlisted;
pub mod url_mismatch;
pub mod version_mismatch;

use crate::bosh::manifest::{Deployment, Name};

/// The releases that the manifest and the runtime configs list.
fn listed_names(deployment: &Deployment) -> Vec<Name> {
    deployment
        .releases()
        .filter_map(|entry| Name::at(entry, "name"))
        .collect()
}
