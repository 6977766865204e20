//! Findings as text, for people and for machines.

mod github;
pub mod human;
mod json;
mod sarif;

use crate::diagnostic::{self, Diagnostic, Severity, wording};

/// A way to write a [`Report`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Text with masked source snippets.
    Human,
    /// One JSON object with a `version`.
    Json,
    /// SARIF 2.1.0.
    Sarif,
    /// Workflow commands, which GitHub Actions shows as annotations.
    Github,
}

/// What [`validate`](crate::validate) found.
#[derive(Clone, Debug)]
pub struct Report {
    diagnostics: Vec<Diagnostic>,
}

impl Report {
    pub(crate) fn new(findings: Vec<Diagnostic>) -> Self {
        Self {
            diagnostics: diagnostic::tidy(findings),
        }
    }

    /// Errors, then warnings, then notes, each in the order of their places.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// How many findings are errors.
    pub fn errors(&self) -> usize {
        self.count(Severity::Error)
    }

    /// How many findings are warnings.
    pub fn warnings(&self) -> usize {
        self.count(Severity::Warning)
    }

    /// How many variables, jobs, links and templates could not be checked with the given inputs.
    pub fn not_checked(&self) -> usize {
        self.diagnostics
            .iter()
            .map(|finding| finding.unchecked())
            .sum()
    }

    /// The report as text, without colour.
    pub fn to_text(&self, format: Format) -> String {
        self.to_styled_text(format, false)
    }

    pub(crate) fn to_styled_text(&self, format: Format, colour: bool) -> String {
        match format {
            Format::Human => format!(
                "{}{}\n",
                human::render(&self.diagnostics, colour),
                self.summary()
            ),
            Format::Json => format!("{:#}\n", json::render(self)),
            Format::Sarif => format!("{:#}\n", sarif::render(self)),
            Format::Github => {
                format!(
                    "{}{}\n",
                    self.diagnostics
                        .iter()
                        .map(github::render)
                        .collect::<String>(),
                    self.summary()
                )
            }
        }
    }

    fn count(&self, severity: Severity) -> usize {
        self.diagnostics
            .iter()
            .filter(|finding| finding.severity() == severity)
            .count()
    }

    fn summary(&self) -> String {
        format!(
            "{}, {}, {} not checked",
            wording::count(self.errors(), "error"),
            wording::count(self.warnings(), "warning"),
            self.not_checked()
        )
    }
}

/// The message with its help, for formats that have one text field.
fn full_text(finding: &Diagnostic) -> String {
    let help = finding
        .help()
        .map(|help| format!("\nhelp: {help}"))
        .unwrap_or_default();
    format!("{}{help}", wording::printable(finding.message()))
}
