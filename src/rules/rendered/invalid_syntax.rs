//! Rendered JSON and YAML that does not parse.

use crate::diagnostic::{Diagnostic, Rule, Topic};
use crate::rules::walk::{FileVisit, OutputRule, VmVisit};

pub struct InvalidSyntax;

impl OutputRule for InvalidSyntax {
    fn visit_file(&self, file: &FileVisit<'_>, findings: &mut Vec<Diagnostic>) {
        if !is_all_code(file) {
            findings.extend(finding(file));
        }
    }

    /// Such a template may only check values. Its survey tells, but must wait for an idle Ruby.
    fn needs_on_vm(&self, file: &FileVisit<'_>) -> bool {
        is_all_code(file) && finding(file).is_some()
    }

    fn visit_vm(&self, vm: &VmVisit<'_>, findings: &mut Vec<Diagnostic>) {
        for file in vm.files.iter().filter(|file| self.needs_on_vm(file)) {
            let survey = vm.subject.rubies.map(|rubies| rubies.survey(file.template));
            if !matches!(survey, Some(Ok(survey)) if survey.only_checks) {
                findings.extend(finding(file));
            }
        }
    }
}

fn is_all_code(file: &FileVisit<'_>) -> bool {
    let source = file.template.content.trim_ascii();
    source.starts_with(b"<%") && source.ends_with(b"%>")
}

fn finding(file: &FileVisit<'_>) -> Option<Diagnostic> {
    let template = file.template;
    // A file that is copied unchanged cannot be broken, or fixed, by a manifest.
    if *file.content == *template.content || file.content.trim_ascii().is_empty() {
        return None;
    }
    let error = file.syntax_error()?;
    // The file is itself ERB, which a program evaluates before it parses the result.
    if template.mentions("<%%") && file.text.contains("<%") {
        return None;
    }
    let job = &file.spec.name;
    let destination = &template.destination;
    let message = format!("{destination} of job `{job}` is not valid {error}");
    let help = format!(
        "a value probably needs escaping; \
         see the file with `render --job {job} --show {destination}`"
    );
    let values = file.values.iter();
    let written = values.filter(|value| file.text.contains(value.text()));
    let finding = file
        .planned
        .entry
        .name
        .finding(Rule::OutputInvalid, message);
    Some(
        finding
            .with_related(&template.line_span(1), "rendered from this template")
            .with_help(help)
            .with_suspects(written.map(|value| value.name.clone()).collect())
            .about(Topic::Template(destination.clone()))
            .in_job(&file.planned.identity),
    )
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
