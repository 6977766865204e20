//! `"false"` in quotes for a property whose default is a boolean. To Ruby, any text is true.

use crate::bosh::release::Engine;
use crate::diagnostic::{Diagnostic, Rule};
use crate::render::JobSurvey;
use crate::rules::Subject;
use crate::rules::walk::{InputRule, ValueVisit};
use crate::yaml::Node;

#[derive(Default)]
pub struct TextForBoolean;

impl InputRule for TextForBoolean {
    fn visit_value(
        &mut self,
        subject: &Subject<'_>,
        value: &ValueVisit<'_>,
        findings: &mut Vec<Diagnostic>,
    ) {
        if value.hint.and_then(Node::as_bool).is_some()
            && ["false", "no", "off"]
                .iter()
                .any(|word| value.text().eq_ignore_ascii_case(word))
            && let Some(job) = value.spec
            && job.engine == Engine::Erb
            && job.schema.is_none()
            && let Some(surveys) = subject.survey(job)
            && !is_only_printed(&surveys, &value.name)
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
fn is_only_printed(surveys: &JobSurvey<'_>, name: &str) -> bool {
    let mut is_read = false;
    for (_, survey) in surveys {
        let mut reads = survey.properties.iter().filter(|read| read.name == name);
        is_read |= reads.clone().next().is_some();
        if reads.any(|read| !read.is_printed) || survey.maybe_read.iter().any(|it| it == name) {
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
        findings(&folder.inputs(&with_job(&format!("properties: {{skip: {value}}}")))).len()
    }

    #[test]
    fn only_a_false_word_that_is_tested_counts() {
        let tested = "<%= p('skip') ? 1 : 2 %>";
        assert_eq!(count("'False'", tested), 1);
        assert_eq!(
            count("'no'", r##"<%# 'skip' %><%= "#{p('skip', 1)}" %>"##),
            0
        );
        assert_eq!(count("false", tested), 0);
        assert_eq!(count("'true'", tested), 0);
        assert_eq!(count("'false'", "skip: <%= p('skip') %>"), 0);
    }
}
