//! The JSON report. Within a version, fields are only ever added.

use serde_json::{Value, json};

use super::Report;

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
        },
        "diagnostics": report.diagnostics.iter().map(finding).collect::<Value>(),
    })
}

fn finding(finding: &Diagnostic) -> Value {
    let related = |Related { span, label }: &Related| {
        let (line, column) = span.position().unzip();
        json!({"message": label, "file": span.file(), "line": line, "column": column})
    };
    json!({
        "rule": finding.rule(),
        "severity": finding.severity().to_string(),
        "message": finding.message(),
        "file": finding.file(),
        "line": finding.line(),
        "column": finding.column(),
        "property": finding.property(),
        "jobs": finding.job_labels().iter().collect::<Vec<_>>(),
        "help": finding.help(),
        "related": finding.related().iter().map(related).collect::<Value>(),
    })
}
