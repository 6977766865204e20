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
    accepted: usize,
}

impl Report {
    pub(crate) fn new(findings: Vec<Diagnostic>) -> Self {
        Self {
            diagnostics: diagnostic::tidy(findings),
            accepted: 0,
        }
    }

    pub(crate) fn with_accepted(mut self, accepted: usize) -> Self {
        self.accepted = accepted;
        self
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
        self.diagnostics.iter().map(Diagnostic::unchecked).sum()
    }

    /// How many warnings a baseline accepted. They are not among the findings.
    pub fn accepted(&self) -> usize {
        self.accepted
    }

    /// The report as text, without colour.
    pub fn to_text(&self, format: Format) -> String {
        match format {
            Format::Human => human::plain(&self.diagnostics) + &self.summary(),
            Format::Json => format!("{:#}\n", json::render(self)),
            Format::Sarif => format!("{:#}\n", sarif::render(self)),
            Format::Github => github::render(&self.diagnostics) + &self.summary(),
        }
    }

    /// The human format, with colour codes.
    pub(crate) fn to_styled_text(&self) -> String {
        human::styled(&self.diagnostics) + &self.summary()
    }

    fn count(&self, severity: Severity) -> usize {
        self.diagnostics
            .iter()
            .filter(|finding| finding.severity() == severity)
            .count()
    }

    fn summary(&self) -> String {
        let mut line = format!(
            "{}, {}, {} not checked",
            wording::count(self.errors(), "error"),
            wording::count(self.warnings(), "warning"),
            self.not_checked()
        );
        if self.accepted > 0 {
            line += &format!(", {} accepted by the baseline", self.accepted);
        }
        line + "\n"
    }
}

/// The message with its deployments and its help, for formats that have one text field.
fn full_text(finding: &Diagnostic) -> String {
    let mut lines = vec![wording::printable(finding.message())];
    lines.extend(deployments_note(finding));
    if let Some(help) = finding.help() {
        lines.push(format!("help: {help}"));
    }
    lines.join("\n")
}

/// ``in deployments `a`, `b` ``. It is never cut short: one left out would seem free of the fault.
fn deployments_note(finding: &Diagnostic) -> Option<String> {
    let noun = match finding.deployments() {
        [] => return None,
        [_] => "deployment",
        _ => "deployments",
    };
    let names = finding.deployments().join("`, `");
    Some(wording::printable(&format!("in {noun} `{names}`")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::source::{Exposure, Source};
    use crate::diagnostic::Rule;

    pub fn finding_in(deployments: &[&str]) -> Diagnostic {
        let span = Source::new("m.yml", "name: cf\n", Exposure::Open).line_span(1);
        let mut finding = Diagnostic::new(Rule::ReleaseInvalid, &span, "wrong");
        for name in deployments {
            finding = finding.in_deployment(name);
        }
        finding.with_help("mend it")
    }

    #[test]
    fn the_summary_mentions_a_baseline_only_if_it_accepted_something() {
        for format in [Format::Human, Format::Github] {
            let report = Report::new(Vec::new());
            assert_eq!(
                report.to_text(format),
                "0 errors, 0 warnings, 0 not checked\n"
            );
            assert_eq!(
                report.with_accepted(16).to_text(format),
                "0 errors, 0 warnings, 0 not checked, 16 accepted by the baseline\n"
            );
        }
    }
}
