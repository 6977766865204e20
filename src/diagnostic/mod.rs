//! Findings as plain data, and the error that ends a run.

mod error;
mod rule;
pub mod wording;

use std::collections::HashMap;
use std::fmt;

use indexmap::IndexSet;

pub use error::{Error, ErrorKind};
pub use rule::Rule;

use crate::base::source::Span;

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// The deploy, or the software that reads the result, would fail.
    Error,
    /// BOSH would silently ignore or change something.
    Warning,
    /// Worth knowing. A note never fails a run.
    Note,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        })
    }
}

/// One finding. It names keys, types and places, and never a property's or a variable's value.
#[derive(Clone, Debug)]
pub struct Diagnostic(pub(crate) Box<Finding>);

#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub rule: Rule,
    pub severity: Severity,
    pub message: String,
    pub span: Span,
    /// Other places that belong to the finding, each with what it is.
    pub related: Vec<(Span, String)>,
    pub help: Option<String>,
    pub property: Option<String>,
    /// The `group/job` pairs in which the fault shows.
    pub jobs: IndexSet<String>,
    /// How many things a `not-checked` note stands for.
    pub unchecked: usize,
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

    pub(crate) fn new(rule: Rule, span: &Span, message: impl Into<String>) -> Self {
        Self(Box::new(Finding {
            rule,
            severity: rule.severity(),
            message: message.into(),
            span: span.clone(),
            related: Vec::new(),
            help: None,
            property: None,
            jobs: IndexSet::new(),
            unchecked: usize::from(rule == Rule::NotChecked),
        }))
    }

    pub(crate) fn unplaced(rule: Rule, message: impl Into<String>) -> Self {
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
            self.0.related.push((span.clone(), label.into()));
        }
        self
    }

    pub(crate) fn with_severity(mut self, severity: Severity) -> Self {
        self.0.severity = severity;
        self
    }

    pub(crate) fn with_property(mut self, name: impl Into<String>) -> Self {
        self.0.property = Some(name.into());
        self
    }

    pub(crate) fn in_job(mut self, job: impl Into<String>) -> Self {
        self.0.jobs.insert(job.into());
        self
    }

    pub(crate) fn counting(mut self, unchecked: usize) -> Self {
        self.0.unchecked = unchecked;
        self
    }

    pub(crate) fn is_error(&self) -> bool {
        self.0.severity == Severity::Error
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.file().is_some() {
            write!(f, "{}: ", self.0.span)?;
        }
        write!(
            f,
            "{}[{}]: {}",
            self.severity(),
            self.rule(),
            wording::printable(self.message())
        )
    }
}

/// Folds repeats of a finding into one, and orders the rest by severity and place.
pub(crate) fn tidy(findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut kept: Vec<Diagnostic> = Vec::new();
    let mut seen: HashMap<(Rule, Option<String>, u32, String), usize> = HashMap::new();
    for finding in findings {
        let (file, start) = finding.0.span.key();
        let key = (
            finding.0.rule,
            file.map(str::to_owned),
            start,
            finding.0.message.clone(),
        );
        let index = *seen.entry(key).or_insert(kept.len());
        match kept.get_mut(index) {
            Some(first) => first.0.jobs.extend(finding.0.jobs),
            None => kept.push(finding),
        }
    }
    kept.sort_by(|a, b| (a.severity(), a.0.span.key()).cmp(&(b.severity(), b.0.span.key())));
    kept
}
