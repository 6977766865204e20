//! SARIF 2.1.0. It has no snippets, so it needs no masking.

use std::collections::HashMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::regions::{FileRegion, RegionFinder};
use super::{Report, full_text};
use crate::base::hex;
use crate::diagnostic::{Diagnostic, Related, Rule};

const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_')
    .remove(b'~');

pub fn render(report: &Report) -> Value {
    let mut writer = ResultWriter {
        regions: RegionFinder::new(report),
        seen: HashMap::new(),
    };
    let mut results = Vec::new();
    for finding in &report.diagnostics {
        results.push(writer.result(finding));
    }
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
            "results": results,
        }],
    })
}

fn descriptor(rule: &Rule) -> Value {
    let entry = rule.reference();
    let description = entry.split("\n\n").next().unwrap_or_default();
    json!({
        "id": rule.name(),
        "shortDescription": {"text": rule.summary()},
        "fullDescription": {"text": description.replace('\n', " ")},
        "help": {"text": entry, "markdown": entry},
        "defaultConfiguration": {"level": rule.severity().to_string()},
    })
}

struct ResultWriter<'a> {
    regions: RegionFinder<'a>,
    /// How many results have each hash.
    seen: HashMap<String, usize>,
}

impl ResultWriter<'_> {
    fn result(&mut self, finding: &Diagnostic) -> Value {
        let mut text = full_text(finding);
        let mut locations = Vec::new();
        let mut path = String::new();
        if let Some(region) = self.regions.of_finding(finding, &mut text) {
            locations.push(json!({"physicalLocation": location(&region)}));
            path = region.path;
        }
        let mut result = json!({
            "ruleId": finding.rule(),
            "ruleIndex": finding.kind() as usize,
            "level": finding.severity().to_string(),
            "message": message(&text),
            "locations": locations,
            "relatedLocations": self.related(finding),
            "partialFingerprints": {"primaryLocationLineHash": self.fingerprint(finding, &path)},
        });
        if !finding.deployments().is_empty() {
            result["properties"] = json!({"deployments": finding.deployments()});
        }
        result
    }

    fn related(&mut self, finding: &Diagnostic) -> Vec<Value> {
        let mut related = Vec::new();
        for (id, Related { span, label }) in finding.related().iter().enumerate() {
            if let Some(region) = self.regions.in_file(span) {
                let at = location(&region);
                related.push(json!({"id": id, "message": message(label), "physicalLocation": at}));
            }
        }
        related
    }

    /// Identifies a result even after lines move or numbers in its message change. The line's text
    /// is not hashed, since a short secret could be guessed from the hash.
    fn fingerprint(&mut self, finding: &Diagnostic, path: &str) -> String {
        let words = finding.message().replace(char::is_numeric, "");
        let facts = json!([finding.rule(), path, finding.property(), words]);
        let hash = hex::sha256(facts.to_string())[..16].to_owned();
        let count = self.seen.entry(hash.clone()).or_default();
        *count += 1;
        format!("{hash}:{count}")
    }
}

/// In a SARIF message, `[text](target)` is a link.
fn message(text: &str) -> Value {
    json!({"text": text.replace("](", "\\](")})
}

fn location(FileRegion { path, start, end }: &FileRegion) -> Value {
    let scheme = if path.starts_with('/') { "file://" } else { "" };
    let path = utf8_percent_encode(path, ESCAPED_IN_PATH);
    json!({
        "artifactLocation": {"uri": format!("{scheme}{path}")},
        "region": {
            "startLine": start.0,
            "startColumn": start.1,
            "endLine": end.0,
            "endColumn": end.1,
        },
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::output::report::tests::finding_in;

    fn result(finding: &Diagnostic) -> Value {
        render(&Report::new(vec![finding.clone()]))["runs"][0]["results"][0].clone()
    }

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
