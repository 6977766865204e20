//! SARIF 2.1.0. It has no snippets, so it needs no masking.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Report, full_text};
use crate::base::source::Span;
use crate::diagnostic::{Diagnostic, Related, Rule};

const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_')
    .remove(b'~');

pub fn render(report: &Report) -> Value {
    let rule = |rule: &Rule| json!({"id": rule.name(), "shortDescription": {"text": rule.summary()}, "defaultConfiguration": {"level": rule.severity().to_string()}});
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "jobsmith", "version": env!("CARGO_PKG_VERSION"), "rules": Rule::ALL.iter().map(rule).collect::<Value>()}},
            "columnKind": "unicodeCodePoints",
            "results": report.diagnostics.iter().map(result).collect::<Value>(),
        }],
    })
}

fn result(finding: &Diagnostic) -> Value {
    let related = finding.related().iter().enumerate().filter_map(
        |(id, Related { span, label })| {
            Some(json!({"id": id, "message": message(label), "physicalLocation": location(span)?}))
        },
    );
    json!({
        "ruleId": finding.rule(),
        "ruleIndex": finding.kind() as usize,
        "level": finding.severity().to_string(),
        "message": message(&full_text(finding)),
        "locations": location(finding.span()).map(|place| json!({"physicalLocation": place})).into_iter().collect::<Value>(),
        "relatedLocations": related.collect::<Value>(),
    })
}

/// In a SARIF message, `[text](target)` is a link.
fn message(text: &str) -> Value {
    json!({"text": text.replace("](", "\\](")})
}

fn location(span: &Span) -> Option<Value> {
    let (file, (line, column)) = span.file().zip(span.position())?;
    let uri = format!(
        "{}{}",
        if file.starts_with('/') { "file://" } else { "" },
        utf8_percent_encode(file, ESCAPED_IN_PATH)
    );
    Some(
        json!({"artifactLocation": {"uri": uri}, "region": {"startLine": line, "startColumn": column}}),
    )
}
