//! Findings as plain data, and the error that ends a run.

mod error;
mod finding;
mod fix;
mod identity;
mod rule;
pub mod slip;
pub mod wording;

use std::fmt;

use indexmap::IndexMap;
use indexmap::map::Entry;

pub use error::{Error, ErrorKind};
pub use finding::{Diagnostic, Related};
pub use fix::{Edit, Fix};
pub use identity::{DeploymentId, JobId, JobRef, Key, Topic};
pub use rule::Rule;

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// The deploy, or the software that reads the result, would fail.
    Error,
    /// BOSH would silently ignore or change something.
    Warning,
    /// Worth knowing. A note never fails a run.
    Note,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        })
    }
}

/// Folds repeats of a finding into one, and orders the rest by severity and place.
pub(crate) fn sort_and_dedup(findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut distinct: IndexMap<(Rule, Option<String>, u32, String), Diagnostic> = IndexMap::new();
    for finding in findings {
        let (file, start) = finding.span().key();
        let message = finding.message().to_owned();
        match distinct.entry((finding.kind(), file.map(str::to_owned), start, message)) {
            Entry::Occupied(mut first) => first.get_mut().merge_repeat(finding),
            Entry::Vacant(entry) => _ = entry.insert(finding),
        }
    }
    let mut kept: Vec<Diagnostic> = distinct.into_values().collect();
    kept.sort_by(|a, b| (a.severity(), a.span().key()).cmp(&(b.severity(), b.span().key())));
    kept
}
