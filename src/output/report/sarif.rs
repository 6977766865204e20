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
    let driver = json!({
        "name": "jobsmith",
        "version": env!("CARGO_PKG_VERSION"),
        "rules": Rule::ALL.iter().map(descriptor).collect::<Value>(),
    });
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": driver},
            "columnKind": "unicodeCodePoints",
            "results": report.diagnostics.iter().map(result).collect::<Value>(),
        }],
    })
}

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.name(),
        "shortDescription": {"text": rule.summary()},
        "defaultConfiguration": {"level": rule.severity().to_string()},
    })
}

fn result(finding: &Diagnostic) -> Value {
    let locations = match location(finding.span()) {
        Some(place) => json!([{"physicalLocation": place}]),
        None => json!([]),
    };
    let mut related = Vec::new();
    for (id, Related { span, label }) in finding.related().iter().enumerate() {
        if let Some(place) = location(span) {
            related.push(json!({"id": id, "message": message(label), "physicalLocation": place}));
        }
    }
    let mut result = json!({
        "ruleId": finding.rule(),
        "ruleIndex": finding.kind() as usize,
        "level": finding.severity().to_string(),
        "message": message(&full_text(finding)),
        "locations": locations,
        "relatedLocations": related,
    });
    if !finding.deployments().is_empty() {
        result["properties"] = json!({"deployments": finding.deployments()});
    }
    result
}

/// In a SARIF message, `[text](target)` is a link.
fn message(text: &str) -> Value {
    json!({"text": text.replace("](", "\\](")})
}

fn location(span: &Span) -> Option<Value> {
    let file = span.file()?;
    let (line, column) = span.position()?;
    let scheme = if file.starts_with('/') { "file://" } else { "" };
    let path = utf8_percent_encode(file, ESCAPED_IN_PATH);
    Some(json!({
        "artifactLocation": {"uri": format!("{scheme}{path}")},
        "region": {"startLine": line, "startColumn": column},
    }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::output::report::tests::finding_in;

    #[test]
    fn a_result_names_its_deployments_in_its_text_and_its_properties() {
        let shown = result(&finding_in(&["a", "[b](c)"]));
        assert_eq!(
            shown["message"]["text"],
            "wrong\nin deployments `a`, `[b\\](c)`\nhelp: mend it"
        );
        assert_eq!(shown["properties"], json!({"deployments": ["a", "[b](c)"]}));
    }

    #[test]
    fn a_result_for_a_lone_manifest_has_neither() {
        let shown = result(&finding_in(&[]));
        assert_eq!(shown["message"]["text"], "wrong\nhelp: mend it");
        assert_eq!(shown.get("properties"), None);
    }
}
