//! What a test run gives.

use std::fmt;
use std::path::PathBuf;

use super::case::Case;
use super::checker::CaseOutcome;
use super::{junit, present};
use crate::commands::without_colour;
use crate::diagnostic::Error;

/// The results of [`test`](crate::test()).
#[derive(Debug)]
pub struct TestRun {
    pub(super) results: Vec<CaseResult>,
    /// The golden files that no case names. Only a run that rewrites golden files looks for them.
    pub(super) stale: Vec<PathBuf>,
    pub(super) gaps: Vec<String>,
    /// The branches that no case reaches, which fail nothing.
    pub(super) unreached: Vec<String>,
}

/// The result of one case of a [`TestRun`].
pub struct CaseResult {
    pub(super) case: Case,
    pub(super) outcome: CaseOutcome,
}

impl TestRun {
    /// Whether every case passed, and coverage has no gap.
    pub fn is_success(&self) -> bool {
        self.results.iter().all(CaseResult::passed) && self.gaps.is_empty()
    }

    /// The cases that ran, in the order of their files.
    pub fn cases(&self) -> &[CaseResult] {
        &self.results
    }

    /// With [`coverage`](crate::TestInputs::coverage), a line for each template or property that
    /// has no case.
    pub fn coverage_gaps(&self) -> &[String] {
        &self.gaps
    }

    /// The failures, warnings and totals as text, without colour.
    pub fn to_text(&self) -> String {
        without_colour(&present::human(self))
    }

    /// The results as JUnit XML.
    pub fn to_junit(&self) -> Result<String, Error> {
        junit::of_run(self)
    }
}

impl CaseResult {
    /// `web: defaults`, for the case `defaults` in `web_spec.yml`.
    pub fn title(&self) -> String {
        self.case.title()
    }

    /// Whether the case met every expectation.
    pub fn passed(&self) -> bool {
        self.outcome.failures.is_empty()
    }

    /// A text for each expectation that was not met. The values of variables are masked.
    pub fn failures(&self) -> impl Iterator<Item = String> {
        let styled = self.outcome.failures.iter();
        styled.map(|failure| without_colour(failure))
    }

    /// The golden files that the run wrote for this case.
    pub fn written(&self) -> &[PathBuf] {
        &self.outcome.written
    }
}

/// Shows none of the case's properties.
impl fmt::Debug for CaseResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CaseResult")
            .field("title", &self.title())
            .field("passed", &self.passed())
            .finish_non_exhaustive()
    }
}
