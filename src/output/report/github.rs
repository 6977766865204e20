//! Workflow commands for GitHub Actions, one line for each finding.

use super::regions::{FileRegion, RegionFinder};
use super::{Report, full_text};
use crate::diagnostic::{Diagnostic, Related, Severity, wording};

pub fn render(report: &Report) -> String {
    let mut regions = RegionFinder::new(report);
    let mut text = String::new();
    for finding in &report.diagnostics {
        text += &annotation(finding, &mut regions);
    }
    text
}

fn annotation(finding: &Diagnostic, regions: &mut RegionFinder<'_>) -> String {
    let command = match finding.severity() {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let mut location = String::new();
    let mut text = full_text(finding);
    // An annotation needs no file, so a finding about the whole run gets none.
    if finding.file().is_some()
        && let Some(region) = regions.of_finding(finding, &mut text)
    {
        location = properties(&region);
        // GitHub shows only ten annotations of a kind, and its log has only their text.
        text.insert_str(
            0,
            &wording::printable(&format!("{}:{}: ", region.path, region.start.0)),
        );
    }
    for Related { span, label } in finding.related() {
        text.push('\n');
        text += &wording::printable(&format!("{span}: {label}"));
    }
    let rule = finding.rule();
    format!("::{command} {location}title={rule}::{}\n", escaped(&text))
}

fn properties(region: &FileRegion) -> String {
    let (line, column) = region.start;
    let file = escaped(&region.path)
        .replace(':', "%3A")
        .replace(',', "%2C");
    format!("file={file},line={line},col={column},")
}

fn escaped(text: &str) -> String {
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
            render(&Report::new(vec![finding_in(&["a", "100%\n"])])),
            "::error file=m.yml,line=1,col=1,title=release-invalid::\
             m.yml:1: wrong%0Ain deployments `a`, `100%25\\n`%0Ahelp: mend it\n"
        );
        let lone = Report::new(vec![finding_in(&[])]);
        assert!(render(&lone).ends_with("::m.yml:1: wrong%0Ahelp: mend it\n"));
    }
}
