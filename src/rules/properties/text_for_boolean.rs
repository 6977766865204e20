//! `"false"` in quotes for a property whose default is a boolean. To Ruby, any text is true.

use regex::Regex;

use crate::bosh::release::{Engine, Job};
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::walk::{InputRule, ValueVisit};
use crate::yaml::Node;

#[derive(Default)]
pub struct TextForBoolean;

impl InputRule for TextForBoolean {
    fn visit_value(&mut self, value: &ValueVisit<'_>, findings: &mut Vec<Diagnostic>) {
        if value.hint.and_then(Node::as_bool).is_some()
            && ["false", "no", "off"]
                .iter()
                .any(|word| value.text().eq_ignore_ascii_case(word))
            && let Some(job) = value.spec
            && job.engine == Engine::Erb
            && job.schema.is_none()
            && !is_only_printed_or_compared(job, &value.name)
        {
            let message = format!(
                "{} is text where the spec has a boolean, and to a template any text is true",
                value.phrase()
            );
            findings.push(
                value
                    .finding(Rule::TextForBoolean, message)
                    .with_help("write false, without quotes"),
            );
        }
    }
}

/// `<%= p("a") %>` and `p("a").to_s` give the same for the text as for the boolean.
fn is_only_printed_or_compared(job: &Job, name: &str) -> bool {
    let call = format!(r#"p\(\s*["']{}["']\s*\)"#, regex::escape(name));
    let Ok(harmless) = Regex::new(&format!(r"<%=\s*{call}\s*-?%>|{call}\.to_s\b")) else {
        return false;
    };
    let mut is_read = false;
    for template in &job.templates {
        let source = String::from_utf8_lossy(&template.content);
        is_read |= harmless.is_match(&source);
        if harmless
            .replace_all(&source, "")
            .split(['"', '\''])
            .any(|quoted| quoted == name)
        {
            return false;
        }
    }
    is_read
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::with_job;
    use crate::test_support::{Folder, findings};

    fn count(value: &str, template: &str) -> usize {
        let folder = Folder::new();
        folder.job(
            "j",
            "properties: {skip: {default: true}}",
            &[("a", template)],
        );
        findings(
            &folder
                .inputs(&with_job(&format!("properties: {{skip: {value}}}")))
                .no_templates(),
        )
        .len()
    }

    #[test]
    fn only_a_false_word_that_is_tested_counts() {
        let tested = "<%= p('skip') ? 1 : 2 %>";
        assert_eq!(count("'False'", tested), 1);
        assert_eq!(count("false", tested), 0);
        assert_eq!(count("'true'", tested), 0);
        assert_eq!(count("'false'", "skip: <%= p('skip') %>"), 0);
    }
}
