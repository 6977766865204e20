//! A property that is set in vain, since the job's templates read it under a slightly other name.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::bosh::plan::properties;
use crate::bosh::release::{Job, Template, overlap};
use crate::diagnostic::{Diagnostic, Rule, wording};
use crate::rules::walk::{InputRule, JobVisit};

/// `p("name")` and `if_p("name")` of the job itself, but not `p("start." + rest)`. No Ruby is
/// needed, so `--no-templates` has it too.
static READ: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?-u)p\(\s*["'][\w.-]+["']\s*[,)]"#).expect("the crate's own patterns are valid")
});

const ALIKE: f64 = 0.8;

#[derive(Default)]
pub struct Unread {
    by_job: HashMap<*const Job, Vec<Slip>>,
}

/// A declared name that nothing reads, and the undeclared one that is read in its place.
struct Slip {
    declared: String,
    read: String,
    template: usize,
    line: usize,
}

impl InputRule for Unread {
    fn visit_job(&mut self, job: &JobVisit<'_>, findings: &mut Vec<Diagnostic>) {
        for slip in self
            .by_job
            .entry(job.spec)
            .or_insert_with(|| slips(job.spec))
            .iter()
        {
            let Slip { declared, read, .. } = slip;
            let Some(key) = properties::key_of(&job.planned.given, declared) else {
                continue;
            };
            let message = format!(
                "`{declared}` has no effect, since job `{}` reads `{read}`, which its \
                 spec does not declare",
                job.spec.name
            );
            findings.push(
                key.finding(Rule::UnreadProperty, message)
                    .with_related(
                        &job.spec.templates[slip.template].line_span(slip.line),
                        "read here",
                    )
                    .with_help("no manifest can set it: the release must give both one name")
                    .with_property(declared),
            );
        }
    }
}

fn slips(job: &Job) -> Vec<Slip> {
    let reads: Vec<Vec<(&str, usize)>> = job.templates.iter().map(reads_of).collect();
    let mut slips = Vec::new();
    for (position, own) in reads.iter().enumerate() {
        let undeclared = own
            .iter()
            .filter(|(name, _)| !job.properties.contains_key(*name) && !job.declares(name));
        for &(read, offset) in undeclared.take(wording::MOST_SUGGESTIONS) {
            if let Some(declared) =
                wording::nearest(read, job.properties.keys().map(String::as_str))
                && wording::are_alike(read, declared, ALIKE)
                && !job.passes_on(declared)
                && !reads
                    .iter()
                    .flatten()
                    .any(|(name, _)| overlap(name, declared))
                && !job
                    .templates
                    .iter()
                    .any(|template| is_quoted_in(template, declared))
            {
                let before = &job.templates[position].content[..offset];
                let line = before.split(|byte| *byte == b'\n').count();
                slips.push(Slip {
                    declared: declared.to_owned(),
                    read: read.to_owned(),
                    template: position,
                    line,
                });
            }
        }
    }
    slips
}

/// Each name with its offset.
fn reads_of(template: &Template) -> Vec<(&str, usize)> {
    let mut reads = Vec::new();
    for found in READ.find_iter(&template.content) {
        let before = &template.content[..found.start()];
        let before = before.strip_suffix(b"if_").unwrap_or(before);
        let has_receiver = before
            .last()
            .is_some_and(|byte| byte.is_ascii_alphanumeric() || b"._".contains(byte));
        let call = str::from_utf8(found.as_bytes()).unwrap_or_default();
        if !has_receiver && let Some(name) = call.split(['"', '\'']).nth(1) {
            reads.push((name, found.start()));
        }
    }
    reads
}

fn is_quoted_in(template: &Template, name: &str) -> bool {
    [
        format!("\"{name}\""),
        format!("'{name}'"),
        format!("properties.{name}"),
    ]
    .iter()
    .any(|text| template.mentions(text))
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::with_job;
    use crate::test_support::{Folder, findings};

    fn count(properties: &str, template: &str) -> usize {
        let folder = Folder::new();
        folder.job("j", "properties: {log_level: {}}", &[("a", template)]);
        findings(
            &folder
                .inputs(&with_job(&format!("properties: {{{properties}}}")))
                .no_templates(),
        )
        .len()
    }

    #[test]
    fn only_one_that_is_set_and_read_under_a_like_name_counts() {
        assert_eq!(count("log_level: a", "<% if_p('loglevel') {} %>"), 1);
        assert_eq!(count("", "<% if_p('loglevel') {} %>"), 0);
        assert_eq!(count("log_level: a", "<%= p('colour', 1) %>"), 0);
        assert_eq!(count("log_level: a", "<%= link('l').p('loglevel') %>"), 0);
        assert_eq!(
            count("log_level: a", "<%= p('loglevel', p(['log_level'])) %>"),
            0
        );
    }
}
