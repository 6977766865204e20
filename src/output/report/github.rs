//! Workflow commands for GitHub Actions, one line for each finding.

use super::full_text;
use crate::diagnostic::{Diagnostic, Related, Severity};

pub fn render(findings: &[Diagnostic]) -> String {
    findings.iter().map(annotation).collect()
}

fn annotation(finding: &Diagnostic) -> String {
    let command = match finding.severity() {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let place = place(finding).unwrap_or_default();
    let mut text = full_text(finding);
    for Related { span, label } in finding.related() {
        text += &format!("\n{span}: {label}");
    }
    let rule = finding.rule();
    format!("::{command} {place}title={rule}::{}\n", data(&text))
}

fn place(finding: &Diagnostic) -> Option<String> {
    let (line, column) = finding.span().position()?;
    let file = data(finding.file()?)
        .replace(':', "%3A")
        .replace(',', "%2C");
    Some(format!("file={file},line={line},col={column},"))
}

fn data(text: &str) -> String {
    text.replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::output::report::tests::finding_in;

    #[test]
    fn the_message_names_the_deployments_on_the_same_line() {
        assert_eq!(
            annotation(&finding_in(&["a", "100%\n"])),
            "::error file=m.yml,line=1,col=1,title=release-invalid::\
             wrong%0Ain deployments `a`, `100%25\\n`%0Ahelp: mend it\n"
        );
        assert!(annotation(&finding_in(&[])).ends_with("::wrong%0Ahelp: mend it\n"));
    }
}
