//! The JSON report. Within a version, fields are only ever added.

use serde_json::{Value, json};

use super::{CheckedCount, Report};
use crate::diagnostic::{Diagnostic, Related, Severity};

const VERSION: u32 = 1;

pub fn render(report: &Report) -> Value {
    json!({
        "version": VERSION,
        "summary": {
            "errors": report.errors(),
            "warnings": report.warnings(),
            "notes": report.count(Severity::Note),
            "not_checked": report.not_checked(),
            "accepted": report.accepted(),
            "fixable": report.fixable(),
            "generated": report.generated(),
            "jobs": tally(report.checks.jobs),
            "templates": tally(report.checks.templates),
            "provider_files": report.checks.provider_files,
            "skipped_objects": report.checks.skipped_objects,
        },
        "diagnostics": report.diagnostics.iter().map(finding).collect::<Value>(),
    })
}

fn tally(tally: CheckedCount) -> Value {
    json!({"checked": tally.checked, "total": tally.total})
}

fn finding(finding: &Diagnostic) -> Value {
    json!({
        "rule": finding.rule(),
        "severity": finding.severity().to_string(),
        "message": finding.message(),
        "file": finding.file(),
        "line": finding.line(),
        "column": finding.column(),
        "property": finding.property(),
        "jobs": finding.job_labels().iter().collect::<Vec<_>>(),
        "deployments": finding.deployments(),
        "help": finding.help(),
        "fix": finding.fix_title(),
        "related": finding.related().iter().map(related).collect::<Value>(),
    })
}

fn related(Related { span, label }: &Related) -> Value {
    let (line, column) = span.position().unzip();
    json!({"message": label, "file": span.file(), "line": line, "column": column})
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::output::report::tests::finding_in;

    #[test]
    fn a_finding_lists_its_deployments_apart_from_its_message() {
        let shown = finding(&finding_in(&["a", "b\n"]));
        assert_eq!(shown["deployments"], json!(["a", "b\n"]));
        assert_eq!(shown["message"], "wrong");
        assert_eq!(finding(&finding_in(&[]))["deployments"], json!([]));
    }

    #[test]
    fn the_summary_counts_what_a_baseline_accepted() {
        let report = Report::new(Vec::new());
        assert_eq!(render(&report)["summary"]["accepted"], 0);
        assert_eq!(render(&report.with_accepted(3))["summary"]["accepted"], 3);
    }
}
