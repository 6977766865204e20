//! One finding, and the builder that makes it.

use std::fmt;

use indexmap::IndexSet;

use super::{Fix, JobRef, Key, Rule, Severity, Topic, wording};
use crate::base::source::Span;

/// One finding. It names keys, types and places, and never a property's or a variable's value.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Finding>);

#[derive(Clone, Debug)]
struct Finding {
    rule: Rule,
    severity: Severity,
    message: String,
    span: Span,
    related: Vec<Related>,
    help: Option<String>,
    fix: Option<Fix>,
    property: Option<String>,
    /// The other properties that may have caused the fault. An empty name stands for all.
    suspects: Vec<String>,
    topic: Option<Topic>,
    /// The span's path in its document. The key uses it if the finding has no topic or property.
    path: Option<String>,
    jobs: IndexSet<JobRef>,
    is_outside_jobs: bool,
    is_lint: bool,
    /// Its snippets need no mask.
    is_unmasked: bool,
    deployments: Vec<String>,
    unchecked: usize,
}

/// Another place that belongs to a finding.
#[derive(Clone, Debug)]
pub struct Related {
    pub span: Span,
    pub label: String,
}

impl Diagnostic {
    /// The stable name of the rule, such as `unknown-property`.
    pub fn rule(&self) -> &'static str {
        self.0.rule.name()
    }

    /// How much the finding matters.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What to do about it.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// What `validate --fix` would do about it, if there is one certain remedy.
    pub fn fix_title(&self) -> Option<&str> {
        Some(&self.0.fix.as_ref()?.title)
    }

    /// The dotted name of the job property concerned.
    pub fn property(&self) -> Option<&str> {
        self.0.property.as_deref()
    }

    /// The file that brought the fault in, as it was named in the inputs.
    pub fn file(&self) -> Option<&str> {
        self.0.span.file()
    }

    /// The line in [`file`](Self::file), counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.span.position().map(|(line, _)| line)
    }

    /// The column in characters, counted from 1.
    pub fn column(&self) -> Option<usize> {
        self.0.span.position().map(|(_, column)| column)
    }

    /// The names that `jobsmith.yml` gives the deployments in which the fault shows. Empty for a
    /// lone manifest, and for a fault of the project as a whole.
    pub fn deployments(&self) -> &[String] {
        &self.0.deployments
    }
}

impl Diagnostic {
    pub(crate) fn kind(&self) -> Rule {
        self.0.rule
    }

    pub(crate) fn is_error(&self) -> bool {
        self.0.severity == Severity::Error
    }

    /// Whether it is an error for which `render` refuses the deployment.
    pub(crate) fn stops_render(&self) -> bool {
        self.is_error() && !self.0.is_lint
    }

    pub(crate) fn span(&self) -> &Span {
        &self.0.span
    }

    pub(crate) fn related(&self) -> &[Related] {
        &self.0.related
    }

    pub(crate) fn fix(&self) -> Option<&Fix> {
        self.0.fix.as_ref()
    }

    pub(crate) fn topic(&self) -> Option<&Topic> {
        self.0.topic.as_ref()
    }

    pub(crate) fn suspects(&self) -> &[String] {
        &self.0.suspects
    }

    /// The jobs in which the fault shows.
    pub(crate) fn jobs(&self) -> &IndexSet<JobRef> {
        &self.0.jobs
    }

    /// Each `group/job` once, though several deployments may have it.
    pub(crate) fn job_labels(&self) -> IndexSet<String> {
        self.0.jobs.iter().map(JobRef::to_string).collect()
    }

    /// One key for each of the finding's jobs, or one without a job.
    pub(crate) fn keys(&self) -> Vec<Key> {
        if self.0.jobs.is_empty() || self.0.is_outside_jobs {
            return vec![self.key(None)];
        }
        self.0.jobs.iter().map(|job| self.key(Some(job))).collect()
    }

    pub(crate) fn key(&self, job: Option<&JobRef>) -> Key {
        // A property's name tells findings apart only within a job.
        let own = self
            .own_topic()
            .filter(|_| job.is_some() || self.0.topic.is_some());
        let topic = own.or_else(|| self.0.path.clone().map(Topic::Path));
        Key {
            rule: self.0.rule,
            job: job.map(JobRef::to_string),
            topic,
        }
    }

    /// The topic that the rule gave the finding, or else the finding's property.
    pub(crate) fn own_topic(&self) -> Option<Topic> {
        let property = || self.0.property.clone().map(Topic::Property);
        self.0.topic.clone().or_else(property)
    }

    /// A copy without the jobs whose keys are known. None if all of the finding's keys are known.
    pub(crate) fn without_known_keys(&self, is_known: impl Fn(&Key) -> bool) -> Option<Self> {
        if self.keys().iter().all(&is_known) {
            return None;
        }
        let mut rest = self.clone();
        if !self.0.is_outside_jobs {
            rest.0.jobs.retain(|job| !is_known(&self.key(Some(job))));
        }
        Some(rest)
    }

    /// How many things a `not-checked` note stands for.
    pub(crate) fn unchecked(&self) -> usize {
        self.0.unchecked
    }
}

impl Diagnostic {
    pub(crate) fn new(rule: Rule, span: &Span, message: impl Into<String>) -> Self {
        Self(Box::new(Finding {
            rule,
            severity: rule.severity(),
            message: message.into(),
            span: span.clone(),
            related: Vec::new(),
            help: None,
            fix: None,
            property: None,
            suspects: Vec::new(),
            topic: None,
            path: None,
            jobs: IndexSet::new(),
            is_outside_jobs: false,
            is_lint: false,
            is_unmasked: false,
            deployments: Vec::new(),
            unchecked: usize::from(rule == Rule::NotChecked),
        }))
    }

    /// A finding that points at no file.
    pub(crate) fn without_span(rule: Rule, message: impl Into<String>) -> Self {
        Self::new(rule, &Span::default(), message)
    }

    pub(crate) fn with_help(self, help: impl AsRef<str>) -> Self {
        self.with_help_lines([help])
    }

    /// The line breaks between these are the only control characters that a help can hold.
    pub(crate) fn with_help_lines(
        mut self,
        lines: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        let lines: Vec<String> = lines
            .into_iter()
            .map(|line| wording::printable(line.as_ref()))
            .collect();
        self.0.help = Some(lines.join("\n"));
        self
    }

    /// Replaces the help with a did-you-mean, if one of `known` is close to `name`.
    pub(crate) fn suggesting<'a>(
        self,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        match wording::nearest(name, known) {
            Some(meant) => self.with_help(format!("did you mean `{meant}`?")),
            None => self,
        }
    }

    pub(crate) fn with_related(mut self, span: &Span, label: impl Into<String>) -> Self {
        if span.source().is_some() {
            self.0.related.push(Related {
                span: span.clone(),
                label: label.into(),
            });
        }
        self
    }

    /// The related places are dropped, since they belong to the old place's file.
    pub(crate) fn moved_to(mut self, span: &Span) -> Self {
        self.0.span = span.clone();
        self.0.related.clear();
        self
    }

    pub(crate) fn with_fix(mut self, fix: Option<Fix>) -> Self {
        self.0.fix = fix;
        self
    }

    pub(crate) fn withdraw_fix(&mut self) {
        self.0.fix = None;
    }

    pub(crate) fn with_severity(mut self, severity: Severity) -> Self {
        self.0.severity = severity;
        self
    }

    /// The same finding under another rule, with that rule's severity.
    pub(crate) fn with_rule(mut self, rule: Rule) -> Self {
        self.0.rule = rule;
        self.0.severity = rule.severity();
        self.0.unchecked = usize::from(rule == Rule::NotChecked);
        self
    }

    pub(crate) fn with_prefix(mut self, text: &str) -> Self {
        self.0.message.insert_str(0, text);
        self
    }

    pub(crate) fn with_suffix(mut self, text: &str) -> Self {
        self.0.message.push_str(text);
        self
    }

    pub(crate) fn with_property(mut self, name: impl Into<String>) -> Self {
        self.0.property = Some(name.into());
        self
    }

    pub(crate) fn with_suspects(mut self, properties: Vec<String>) -> Self {
        self.0.suspects = properties;
        self
    }

    /// Sets the topic. A rule needs this if two of its findings would otherwise have the same key.
    pub(crate) fn about(mut self, topic: Topic) -> Self {
        self.0.topic = Some(topic);
        self
    }

    pub(crate) fn in_job(mut self, job: &JobRef) -> Self {
        self.0.jobs.insert(job.clone());
        self
    }

    /// Marks a fault in something that the jobs share, such as a group's properties. The finding
    /// then has one key, with its path and no job.
    pub(crate) fn outside_jobs(mut self) -> Self {
        self.0.is_outside_jobs = true;
        self
    }

    pub(crate) fn unmask(&mut self) {
        self.0.is_unmasked = true;
    }

    pub(crate) fn is_unmasked(&self) -> bool {
        self.0.is_unmasked
    }

    /// A lint is a finding that `render` does not look for.
    pub(crate) fn set_lint(&mut self, is_lint: bool) {
        self.0.is_lint = is_lint;
    }

    pub(crate) fn set_path(&mut self, path: String) {
        self.0.path = Some(path);
    }

    pub(crate) fn in_deployment(mut self, name: &str) -> Self {
        self.add_deployment(name);
        self
    }

    /// Sets how many things a `not-checked` note stands for.
    pub(crate) fn with_unchecked_count(mut self, unchecked: usize) -> Self {
        self.0.unchecked = unchecked;
        self
    }

    /// Merges a repeat into this finding. The more severe of the two is shown.
    pub(crate) fn merge_repeat(&mut self, mut repeat: Self) {
        if self.fix_title() != repeat.fix_title() {
            self.withdraw_fix();
            repeat.withdraw_fix();
        }
        if repeat.severity() < self.severity() {
            std::mem::swap(self, &mut repeat);
            std::mem::swap(&mut self.0.jobs, &mut repeat.0.jobs);
            std::mem::swap(&mut self.0.deployments, &mut repeat.0.deployments);
        }
        for name in &repeat.0.deployments {
            self.add_deployment(name);
        }
        self.0.is_lint &= repeat.0.is_lint;
        self.0.jobs.extend(repeat.0.jobs);
    }

    fn add_deployment(&mut self, name: &str) {
        if !self.0.deployments.iter().any(|known| known == name) {
            self.0.deployments.push(name.to_owned());
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.file().is_some() {
            write!(f, "{}: ", self.0.span)?;
        }
        let message = wording::printable(self.message());
        write!(f, "{}[{}]: {message}", self.severity(), self.rule())
    }
}
