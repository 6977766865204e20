//! Workflow commands for GitHub Actions, one line for each finding.

use super::full_text;
use crate::diagnostic::{Diagnostic, Related, Severity};

pub fn render(finding: &Diagnostic) -> String {
    let command = match finding.severity() {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let place = finding.file().zip(finding.span().position());
    let place = place.map(|(file, (line, column))| {
        format!(
            "file={},line={line},col={column},",
            data(file).replace(':', "%3A").replace(',', "%2C")
        )
    });
    let related: String = finding
        .related()
        .iter()
        .map(|Related { span, label }| format!("\n{span}: {label}"))
        .collect();
    format!(
        "::{command} {}title={}::{}\n",
        place.unwrap_or_default(),
        finding.rule(),
        data(&(full_text(finding) + &related))
    )
}

fn data(text: &str) -> String {
    text.replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
}
