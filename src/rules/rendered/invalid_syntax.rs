//! Rendered JSON and YAML that does not parse.

use crate::diagnostic::{Diagnostic, Rule, Severity, Topic};
use crate::rules::walk::{FileVisit, OutputRule};

pub struct InvalidSyntax;

impl OutputRule for InvalidSyntax {
    fn visit_file(&self, file: &FileVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let template = file.template;
        // No manifest can mend a file that is copied as it is.
        if *file.content == *template.content || file.content.trim_ascii().is_empty() {
            return;
        }
        let Some(fault) = file.syntax_fault() else {
            return;
        };
        let job = &file.spec.name;
        let destination = &template.destination;
        let message = format!("{destination} of job `{job}` is not valid {fault}");
        let help = format!(
            "a value probably needs escaping; \
             see the file with `render --job {job} --show {destination}`"
        );
        let written = file
            .values
            .iter()
            .filter(|value| file.text.contains(value.text()));
        let place = &file.planned.entry.name;
        let mut finding = place
            .finding(Rule::OutputInvalid, message)
            .with_related(&template.line_span(1), "rendered from this template")
            .with_help(help)
            .with_suspects(written.map(|value| value.name.clone()).collect())
            .about(Topic::Template(destination.clone()));
        if only_raises(&template.content) {
            finding = finding.with_severity(Severity::Warning);
        }
        findings.push(finding);
    }
}

/// A template that is one block of code may be there only to raise, and its file read by nothing.
fn only_raises(source: &[u8]) -> bool {
    let source = String::from_utf8_lossy(source);
    let Some(rest) = source.trim().strip_prefix("<%") else {
        return false;
    };
    let Some(code) = rest.strip_suffix("%>") else {
        return false;
    };
    !code.contains("%>") && code.contains("raise")
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::{NONE, with_job};
    use crate::test_support::{Folder, findings};

    fn rendered(destination: &str, template: &str, value: &str) -> Vec<String> {
        let folder = Folder::new();
        folder.job("j", "properties: {a: {}}", &[(destination, template)]);
        findings(&folder.inputs(&with_job(&format!("properties: {{a: {value}}}"))))
    }

    #[test]
    fn a_value_may_break_json_or_yaml() {
        for destination in ["c.json", "c.yml"] {
            let template = "[<%= p('a') %>]";
            assert_eq!(
                rendered(destination, template, "'\"'"),
                ["output-invalid:4"]
            );
            assert_eq!(rendered(destination, template, "1"), NONE);
        }
    }

    #[test]
    fn a_file_that_is_unfinished_or_only_copied_is_not_parsed() {
        assert_eq!(rendered("c.json", "[<%= p('a') %>]", "((a))"), NONE);
        assert_eq!(rendered("c.json", "[", "1"), NONE);
    }
}
