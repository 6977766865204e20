//! Rendered JSON and YAML that does not parse.

use crate::diagnostic::{Diagnostic, Rule, Topic};
use crate::rules::walk::{FileVisit, OutputRule};

pub struct InvalidSyntax;

impl OutputRule for InvalidSyntax {
    fn visit_file(&self, file: &FileVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let template = file.template;
        // A file that is copied unchanged cannot be broken, or fixed, by a manifest.
        if *file.content == *template.content || file.content.trim_ascii().is_empty() {
            return;
        }
        let Some(error) = file.syntax_error() else {
            return;
        };
        if is_not_read_as_data(file) {
            return;
        }
        let job = &file.spec.name;
        let destination = &template.destination;
        let message = format!("{destination} of job `{job}` is not valid {error}");
        let help = format!(
            "a value probably needs escaping; \
             see the file with `render --job {job} --show {destination}`"
        );
        let written = file
            .values
            .iter()
            .filter(|value| file.text.contains(value.text()));
        let place = &file.planned.entry.name;
        let finding = place
            .finding(Rule::OutputInvalid, message)
            .with_related(&template.line_span(1), "rendered from this template")
            .with_help(help)
            .with_suspects(written.map(|value| value.name.clone()).collect())
            .about(Topic::Template(destination.clone()));
        findings.push(finding);
    }
}

/// Whether the template only checks values, or the file is itself ERB. No program parses such a
/// file.
fn is_not_read_as_data(file: &FileVisit<'_>) -> bool {
    let survey = file.subject.surveys.of_template(file.template);
    survey.is_some_and(|survey| survey.only_checks)
        || (file.template.mentions("<%%") && file.text.contains("<%"))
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
    fn a_file_that_no_program_reads_as_data_is_not_parsed() {
        let check = "raise 'empty' if p('a').empty?";
        for (template, is_data) in [
            (format!("<%= {check}; p('a').each {{}} %>"), false),
            (
                format!("<% {check} %>\n<%= if true then p('a').each {{}} end %>"),
                false,
            ),
            ("{<%= 1 %>: <%%= ENV['A'] %>}".to_owned(), false),
            (format!("<%= {check}; p('a') %>"), true),
            (format!("<% {check} %>[<%= p('a').each {{}} %>]"), true),
            ("<%= p('a').each {} # raise\n%>".to_owned(), true),
        ] {
            let found = rendered("c.json", &template, "{k: 1}");
            assert_eq!(found.len(), usize::from(is_data), "{template}");
        }
    }

    #[test]
    fn a_file_that_is_unfinished_or_only_copied_is_not_parsed() {
        assert_eq!(rendered("c.json", "[<%= p('a') %>]", "((a))"), NONE);
        assert_eq!(rendered("c.json", "[", "1"), NONE);
    }
}
