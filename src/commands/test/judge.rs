//! Holds what a case rendered against what it expects.

use std::path::{Path, PathBuf};
use std::{fs, io};

use indexmap::IndexSet;

use super::case::{Case, ExpectedFinding, Tested};
use crate::bosh::interpolate::{self, Variables};
use crate::commands::diff::{changes, present};
use crate::diagnostic::wording::{self, printable};
use crate::diagnostic::{Diagnostic, Error, Severity};
use crate::output::Rendered;
use crate::output::report::human;
use crate::render::formats::escape::Syntax;
use crate::render::formats::read_back;
use crate::secrets::redact::Redactor;
use crate::yaml::{Node, go};

/// What may happen to golden files.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goldens {
    Compare,
    WriteMissing,
    Rewrite,
}

#[derive(Default)]
pub struct Verdict {
    /// Text with colour codes, one for each expectation that is not met.
    pub failures: Vec<String>,
    pub written: Vec<PathBuf>,
    /// Those that the case does not expect.
    pub warnings: Vec<Diagnostic>,
}

impl Verdict {
    /// `what` is the end of a sentence about the file, with its line break.
    fn fail(&mut self, file: &str, what: &str) {
        self.failures.push(format!("{} {what}", printable(file)));
    }

    /// Fails for each of `wanted` that no finding matches, and returns the findings of that
    /// severity that nobody wanted.
    fn look_for(
        &mut self,
        wanted: &[ExpectedFinding],
        severity: Severity,
        findings: &[Diagnostic],
    ) -> Vec<Diagnostic> {
        let mut found = findings.to_vec();
        found.retain(|finding| finding.severity() == severity);
        for wanted in wanted {
            if !found.iter().any(|finding| wanted.matches(finding)) {
                let described = printable(&wanted.describe());
                self.failures
                    .push(format!("there is no {severity} {described}\n"));
            }
        }
        found.retain(|finding| !wanted.iter().any(|wanted| wanted.matches(finding)));
        found
    }
}

pub struct Judge<'a> {
    pub case: &'a Case,
    pub goldens: Goldens,
    pub variables: Option<&'a Variables>,
    /// The job's ini files are for Kubernetes.
    pub as_gcfg: bool,
}

impl Judge<'_> {
    pub fn verdict(&self, result: &Result<Rendered, Error>) -> Verdict {
        let expected = &self.case.expected;
        let findings = result
            .as_ref()
            .map_or_else(Error::diagnostics, Rendered::diagnostics);
        let mut verdict = Verdict::default();
        let errors = verdict.look_for(&expected.errors, Severity::Error, findings);
        if !errors.is_empty() {
            let text = human::styled(&errors);
            verdict.failures.push(format!("{}\n", text.trim_end()));
        }
        verdict.warnings = verdict.look_for(&expected.warnings, Severity::Warning, findings);
        match result {
            Ok(rendered) => self.files(rendered, &mut verdict),
            Err(error) if findings.is_empty() => {
                verdict.failures.push(printable(&error.to_string()) + "\n");
            }
            Err(_) => {}
        }
        verdict
    }

    fn files(&self, rendered: &Rendered, verdict: &mut Verdict) {
        let expected = &self.case.expected;
        for file in &expected.absent {
            if self.content(rendered, file).is_some() {
                verdict.fail(file, "is rendered, and should be absent\n");
            }
        }
        for file in expected.present_files().collect::<IndexSet<_>>() {
            match self.content(rendered, file) {
                Some(content) => self.file(file, content, verdict),
                None => verdict.fail(file, "is not rendered\n"),
            }
        }
    }

    fn content<'r>(&self, rendered: &'r Rendered, file: &str) -> Option<&'r [u8]> {
        match self.case.subject {
            Tested::Job { .. } => rendered
                .jobs
                .iter()
                .flat_map(|job| &job.files)
                .find(|(destination, _)| **destination == *file)
                .map(|(_, content)| &**content),
            Tested::Deployment(_) => rendered.file(file),
        }
    }

    fn file(&self, file: &str, content: &[u8], verdict: &mut Verdict) {
        let expected = &self.case.expected;
        let text = String::from_utf8_lossy(content);
        for wanted in expected.contains.get(file).into_iter().flatten() {
            if !text.contains(wanted) {
                verdict.fail(file, &self.lacking(wanted, &text));
            }
        }
        if let Some(values) = self.expected_values(file) {
            for fault in self.wrong_values(file, content, values) {
                verdict.fail(file, &(printable(&fault) + "\n"));
            }
        }
        if expected.golden.iter().any(|golden| golden == file) {
            match self.golden(&self.case.golden_file(file), content) {
                Ok(written) => verdict.written.extend(written),
                Err(fault) => verdict.fail(file, &fault),
            }
        }
    }

    fn lacking(&self, wanted: &str, text: &str) -> String {
        let nearest = wording::by_likeness(wanted, text.lines().map(str::trim))
            .first()
            .map(|line| self.redactor().apply(line))
            .unwrap_or_default();
        format!("does not contain {wanted:?}; the nearest line is {nearest:?}\n")
    }

    fn expected_values(&self, file: &str) -> Option<&Node> {
        self.case.node.get("expect")?.get("values")?.get(file)
    }

    fn redactor(&self) -> Redactor {
        Redactor::of_variables(self.variables)
    }

    fn wrong_values(&self, file: &str, content: &[u8], values: &Node) -> Vec<String> {
        let Some(tree) = read_back::tree(file, content, self.as_gcfg) else {
            return vec!["is not a JSON, YAML or ini file that parses".to_owned()];
        };
        let mut faults = Vec::new();
        for (path, wanted) in values.entries() {
            // An ini file has only text.
            let wanted = if Syntax::of(file) == Syntax::Ini {
                wanted.map_scalars(&|scalar| scalar.spelling().unwrap_or_default().as_ref().into())
            } else {
                go::rewritten(wanted)
            };
            faults.extend(self.wrong_value(&tree, &path.key_text(), &wanted));
        }
        faults
    }

    fn wrong_value(&self, tree: &Node, path: &str, wanted: &Node) -> Option<String> {
        let found = match interpolate::value_at(tree, path) {
            Ok(found) => found,
            Err(fault) => return Some(format!("has nothing at {path}: {}", fault.message())),
        };
        if go::rewritten(&found) == *wanted {
            return None;
        }
        let redactor = self.redactor();
        let found = changes::shown_value(&found, &redactor);
        let wanted = changes::shown_value(wanted, &redactor);
        Some(format!("has {found} at {path}, not {wanted}"))
    }

    /// The path, if the golden file was written.
    fn golden(&self, path: &Path, content: &[u8]) -> Result<Option<PathBuf>, String> {
        let shown = printable(&path.to_string_lossy());
        match (fs::read(path), self.goldens) {
            (Ok(golden), _) if golden == content => Ok(None),
            (Ok(golden), Goldens::Compare | Goldens::WriteMissing) => Err(format!(
                "differs from {shown}:\n{}",
                present::changes(&changes::by_line(&golden, content, &self.redactor()))
            )),
            (Err(cause), _) if cause.kind() != io::ErrorKind::NotFound => Err(format!(
                "has a golden file that cannot be read, {shown}: {cause}\n"
            )),
            (Err(_), Goldens::Compare) => Err(format!(
                "has no golden file {shown}; write it with --update\n"
            )),
            _ => {
                let written = fs::create_dir_all(path.parent().unwrap_or(path))
                    .and_then(|()| fs::write(path, content));
                written
                    .map(|()| Some(path.to_owned()))
                    .map_err(|cause| format!("cannot be written to {shown}: {cause}\n"))
            }
        }
    }
}

impl ExpectedFinding {
    fn matches(&self, finding: &Diagnostic) -> bool {
        self.rule.as_ref().is_none_or(|rule| rule == finding.rule())
            && self
                .property
                .as_deref()
                .is_none_or(|property| Some(property) == finding.property())
            && self
                .message
                .as_ref()
                .is_none_or(|text| finding.message().contains(text))
    }

    fn describe(&self) -> String {
        let parts = [
            ("of rule", &self.rule),
            ("for property", &self.property),
            ("that says", &self.message),
        ];
        parts
            .iter()
            .filter_map(|(lead, text)| Some(format!("{lead} `{}`", text.as_ref()?)))
            .collect::<Vec<_>>()
            .join(" ")
    }
}
