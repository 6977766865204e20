//! A property that has no effect, since the job's templates read a slightly different name.

use crate::bosh::plan::properties;
use crate::bosh::release::Job;
use crate::diagnostic::{Diagnostic, Rule, wording};
use crate::rules::walk::{InputRule, JobVisit};
use crate::yaml::Node;

const MIN_SIMILARITY: f64 = 0.8;

#[derive(Default)]
pub struct Unread;

impl InputRule for Unread {
    fn visit_job(&mut self, job: &JobVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let spec = job.spec;
        let is_skipped = job.subject.skipped_groups.contains(job.group.name.as_str());
        if is_skipped || !may_have_a_typo(spec, &job.planned.given) {
            return;
        }
        let surveys = job.subject.survey(spec).unwrap_or_default();
        for (template, survey) in &surveys {
            let reads = survey.properties.iter();
            let undeclared = reads.filter(|read| !spec.declares(&read.name));
            for read in undeclared.take(wording::MAX_SUGGESTIONS) {
                let names = spec.properties.keys().map(String::as_str);
                if let Some(declared) = wording::nearest(&read.name, names)
                    && wording::are_similar(&read.name, declared, MIN_SIMILARITY)
                    && !spec.provides_property(declared)
                    && !surveys.iter().any(|(_, other)| other.may_read(declared))
                    && let Some(key) = properties::key_of(&job.planned.given, declared)
                {
                    let message = format!(
                        "`{declared}` has no effect, since job `{}` reads `{}`, which its \
                         spec does not declare",
                        spec.name, read.name
                    );
                    findings.push(
                        key.finding(Rule::UnreadProperty, message)
                            .with_related(&template.line_span(read.line), "read here")
                            .with_help(
                                "no manifest can set it: the release must give both one name",
                            )
                            .with_property(declared),
                    );
                }
            }
        }
    }
}

/// Whether the text of a template gives `p` or `if_p` a name that is not declared, and is much like a
/// property that is set. Few jobs have one, and only those need to be parsed.
fn may_have_a_typo(job: &Job, given: &Node) -> bool {
    let mut set: Vec<&String> = job.properties.keys().collect();
    set.retain(|name| properties::key_of(given, name).is_some());
    for template in &job.templates {
        let source = String::from_utf8_lossy(&template.content);
        let mut pieces = source.split(['"', '\'']);
        let mut before = pieces.next().unwrap_or_default().trim_end();
        for word in pieces {
            let call = before.trim_end_matches(['(', '[']);
            let is_argument =
                call.ends_with('p') && !call.ends_with(".p") && !call.ends_with(".if_p");
            if is_argument
                && !job.declares(word)
                && set
                    .iter()
                    .any(|name| wording::are_similar(word, name, MIN_SIMILARITY))
            {
                return true;
            }
            before = word.trim_end();
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::with_job;
    use crate::test_support::{Folder, messages};

    fn count(properties: &str, template: &str) -> usize {
        let folder = Folder::new();
        folder.job("j", "properties: {log_level: {}}", &[("a", template)]);
        let manifest = with_job(&format!("properties: {{{properties}}}"));
        messages("unread-property", &folder.inputs(&manifest)).len()
    }

    #[test]
    fn a_property_counts_only_if_it_is_set_and_read_under_a_similar_name() {
        assert_eq!(count("log_level: a", "<% if_p('loglevel') {} %>"), 1);
        assert_eq!(
            count(
                "log_level: a",
                "<%# p('log_level') %><%= p('loglevel', 1) %>"
            ),
            1
        );
        assert_eq!(
            count("log_level: a", "p('loglevel') <% # p('loglevel')\n %>"),
            0
        );
        assert_eq!(count("", "<% if_p('loglevel') {} %>"), 0);
        assert_eq!(count("log_level: a", "<%= p('colour', 1) %>"), 0);
        assert_eq!(count("log_level: a", "<%= link('l').p('loglevel') %>"), 0);
        assert_eq!(
            count("log_level: a", "<%= p('loglevel', p(['log_level'])) %>"),
            0
        );
    }
}
