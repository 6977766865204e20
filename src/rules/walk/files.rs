//! A rendered file as the rules see it. It is parsed only when a rule first asks for its data.

use std::borrow::Cow;
use std::sync::OnceLock;

use serde::de::IgnoredAny;

use super::values::ValueVisit;
use crate::bosh::plan::{PlannedGroup, PlannedJob};
use crate::bosh::release::{Job, Template};
use crate::diagnostic::{Diagnostic, Rule, Topic};
use crate::render::formats::escape::Syntax;
use crate::render::formats::{gcfg, monit, read_back};
use crate::render::{Run, Task};
use crate::rules::Subject;
use crate::yaml::{self, Node, fragment};

/// A file that a template wrote on one instance, or identically on several.
pub struct FileVisit<'a> {
    pub subject: &'a Subject<'a>,
    pub group: &'a PlannedGroup,
    pub planned: &'a PlannedJob,
    pub spec: &'a Job,
    pub template: &'a Template,
    pub content: &'a [u8],
    pub text: Cow<'a, str>,
    /// The strings that the manifest gives the job, by its properties or through its links.
    pub values: &'a [ValueVisit<'a>],
    /// Every value that the template read is known.
    pub is_fully_known: bool,
    /// It is of the group's second instance, the first that is usually not the bootstrap.
    pub is_on_second: bool,
    syntax_error: OnceLock<Option<String>>,
    ini_entries: OnceLock<Vec<gcfg::Entry>>,
    monit: OnceLock<monit::MonitFile>,
    tree: OnceLock<Option<Node>>,
}

impl<'a> FileVisit<'a> {
    /// None if the template gave no file.
    pub(super) fn of(
        subject: &'a Subject<'a>,
        task: &Task<'a>,
        run: Run<'a>,
        values: &'a [ValueVisit<'a>],
    ) -> Option<Self> {
        let content = run.outcome.content.as_deref()?;
        Some(Self {
            subject,
            group: task.group,
            planned: task.planned,
            spec: task.job,
            template: run.template,
            content,
            text: String::from_utf8_lossy(content),
            values,
            is_fully_known: run.outcome.unresolved.is_none(),
            is_on_second: task
                .instances
                .get(1)
                .is_some_and(|second| second.index == run.instance.index),
            syntax_error: OnceLock::new(),
            ini_entries: OnceLock::new(),
            monit: OnceLock::new(),
            tree: OnceLock::new(),
        })
    }

    /// Why a JSON or YAML file does not parse, as in `JSON: expected value at line 1 column 7`.
    /// Both parsers' syntax errors are fixed sentences, which quote nothing.
    pub fn syntax_error(&self) -> Option<&str> {
        self.syntax_error
            .get_or_init(|| match Syntax::of(&self.template.destination) {
                Syntax::Json => json_error(self.content),
                Syntax::Yaml => yaml_error(&self.text),
                _ => None,
            })
            .as_deref()
    }

    /// The file as Kubernetes reads an ini file.
    pub fn ini_entries(&self) -> &[gcfg::Entry] {
        self.ini_entries.get_or_init(|| gcfg::read(&self.text))
    }

    /// Empty unless the agent hands the file to monit.
    pub fn monit(&self) -> &monit::MonitFile {
        let text = if self.template.is_for_monit() {
            &*self.text
        } else {
            ""
        };
        self.monit.get_or_init(|| monit::read(text))
    }

    pub fn services(&self) -> &[monit::Service] {
        &self.monit().services
    }

    /// The data of a JSON, YAML or ini file that parses. Its spans point at no file of the user.
    pub fn tree(&self) -> Option<&Node> {
        let destination = &self.template.destination;
        self.tree
            .get_or_init(|| read_back::tree(destination, self.content, false))
            .as_ref()
    }

    /// Whether the file is a script that a shell runs or sources.
    pub fn is_shell(&self) -> bool {
        let first_line = self.text.lines().next().unwrap_or_default();
        match first_line.strip_prefix("#!") {
            Some(interpreter) => interpreter
                .split(['/', ' '])
                .any(|word| matches!(word, "sh" | "bash" | "dash")),
            None => Syntax::of(&self.template.destination) == Syntax::Shell,
        }
    }

    /// The file's name for a message, such as "config/bpm.yml of job `web`".
    pub fn title(&self) -> String {
        format!("{} of job `{}`", self.template.destination, self.spec.name)
    }

    /// Quotes a name from the file, such as a process's. It is masked if a variable may have given
    /// it.
    pub fn shown(&self, name: &str) -> String {
        let spec = self.spec.spec.span.source();
        let is_in_release =
            self.template.mentions(name) || spec.is_some_and(|source| source.text.contains(name));
        let is_in_manifest = self
            .value_with(name)
            .is_some_and(|value| value.node.origin.is_none());
        let is_public = is_in_release || is_in_manifest;
        format!("`{}`", if is_public { name } else { fragment::MASK })
    }

    /// A finding about some text of the file: at the value that brought it in, or else at the job.
    pub fn finding_on_text(
        &self,
        text: &str,
        rule: Rule,
        message: impl Into<String>,
    ) -> Diagnostic {
        let line = self.template_line_with(text);
        if line.is_none()
            && let Some(value) = self.value_with(text)
        {
            return self.finding_at_value(value, rule, message);
        }
        let place = &self.planned.entry.name;
        place
            .finding(rule, message)
            .with_related(
                &self.template.line_span(line.unwrap_or(1)),
                "rendered from this template",
            )
            .about(Topic::Template(self.template.destination.clone()))
            .in_job(&self.planned.identity)
    }

    /// A finding about a line of the file, counted from 1: at a value that the template wrote into
    /// that line, or else at the job.
    pub fn finding_on_line(
        &self,
        number: usize,
        rule: Rule,
        message: impl Into<String>,
    ) -> Diagnostic {
        let line = self.text.lines().nth(number - 1).unwrap_or_default().trim();
        let is_from_template = self.template.mentions(line);
        let written = self
            .values
            .iter()
            .filter(|value| !is_from_template && line.contains(value.text()));
        match written.max_by_key(|value| value.text().len()) {
            Some(value) => self.finding_at_value(
                value,
                rule,
                format!("{}, where {} is written", message.into(), value.phrase()),
            ),
            None => self.finding_on_text(
                if is_from_template {
                    line
                } else {
                    line.split(' ').next().unwrap_or_default()
                },
                rule,
                message,
            ),
        }
    }

    /// A finding at a value that the template writes.
    pub fn finding_at_value(
        &self,
        value: &ValueVisit<'_>,
        rule: Rule,
        message: impl Into<String>,
    ) -> Diagnostic {
        let line = self.template_line_with(&value.name);
        value
            .finding(rule, message)
            .with_related(
                &self.template.line_span(line.unwrap_or(1)),
                "this template writes it",
            )
            .in_job(&self.planned.identity)
    }

    fn template_line_with(&self, text: &str) -> Option<usize> {
        let source = String::from_utf8_lossy(&self.template.content);
        Some(source.lines().position(|line| line.contains(text))? + 1)
    }

    /// The shortest value that contains `text`, which is its most likely source.
    fn value_with(&self, text: &str) -> Option<&ValueVisit<'a>> {
        let candidates = self
            .values
            .iter()
            .filter(|value| !text.is_empty() && value.text().contains(text));
        candidates.min_by_key(|value| value.text().len())
    }
}

fn json_error(content: &[u8]) -> Option<String> {
    let error = serde_json::from_slice::<IgnoredAny>(content).err()?;
    Some(format!("JSON: {error}"))
}

fn yaml_error(text: &str) -> Option<String> {
    let error = yaml::check_syntax(text).err()?;
    let before = &text.as_bytes()[..error.offset.min(text.len())];
    let line = before.split(|byte| *byte == b'\n').count();
    Some(format!("YAML: {} at line {line}", error.problem))
}
