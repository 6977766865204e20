//! Faults in files that render without error, but fail on the VM.

pub mod absent_path;
pub mod bpm;
mod bpm_schema;
mod cycle;
pub mod damaged_pem;
pub mod dns_aliases;
pub mod monit_names;
pub mod monit_syntax;
pub mod port_conflict;
pub mod shell_syntax;
pub mod store_without_disk;
pub mod unescaped_in_shell;
pub mod unescaped_in_url;

use crate::diagnostic::{Diagnostic, Severity};

/// For a fault that an addon of a runtime config, or the job itself, may still prevent.
fn as_warning(finding: Diagnostic) -> Diagnostic {
    finding.with_severity(Severity::Warning)
}

/// Nearly every Director adds bosh-dns by a runtime config, which users seldom pass to jobsmith.
fn is_usually_an_addon(name: &str) -> bool {
    name.starts_with("bosh-dns")
}
