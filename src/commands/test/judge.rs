//! Holds what a case rendered against what it expects.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::case::{Case, ExpectedFinding, Subject};
use crate::bosh::interpolate::{self, Variables};
use crate::commands::diff::{changes, present};
use crate::diagnostic::wording::{self, printable};
use crate::diagnostic::{Diagnostic, Error, Severity};
use crate::output::Rendered;
use crate::output::report::human;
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
        for (wanted, severity) in [
            (&expected.errors, Severity::Error),
            (&expected.warnings, Severity::Warning),
        ] {
            let found = || {
                findings
                    .iter()
                    .filter(|finding| finding.severity() == severity)
            };
            let unmet = wanted
                .iter()
                .filter(|wanted| !found().any(|finding| wanted.matches(finding)));
            verdict.failures.extend(unmet.map(|wanted| {
                format!("there is no {severity} {}\n", printable(&wanted.describe()))
            }));
            let others: Vec<Diagnostic> = found()
                .filter(|finding| !wanted.iter().any(|wanted| wanted.matches(finding)))
                .cloned()
                .collect();
            match severity {
                Severity::Error => verdict.failures.extend(
                    (!others.is_empty())
                        .then(|| format!("{}\n", human::render(&others, true).trim_end())),
                ),
                _ => verdict.warnings = others,
            }
        }
        match result {
            Ok(rendered) => self.files(rendered, &mut verdict),
            Err(error) if findings.is_empty() => verdict
                .failures
                .push(format!("{}\n", printable(&error.to_string()))),
            Err(_) => {}
        }
        verdict
    }

    fn files(&self, rendered: &Rendered, verdict: &mut Verdict) {
        let expected = &self.case.expected;
        let content = |file: &str| match self.case.subject {
            Subject::Job { .. } => rendered
                .jobs
                .iter()
                .flat_map(|job| &job.files)
                .find(|(destination, _)| **destination == *file)
                .map(|(_, content)| &**content),
            Subject::Deployment(_) => rendered.file(file),
        };
        let mut fail =
            |file: &str, what: String| verdict.failures.push(format!("{} {what}", printable(file)));
        expected
            .absent
            .iter()
            .filter(|file| content(file).is_some())
            .for_each(|file| fail(file, "is rendered, and should be absent\n".to_owned()));
        for file in expected.present_files().collect::<indexmap::IndexSet<_>>() {
            let Some(content) = content(file) else {
                fail(file, "is not rendered\n".to_owned());
                continue;
            };
            let text = String::from_utf8_lossy(content);
            for lacking in expected
                .contains
                .get(file)
                .into_iter()
                .flatten()
                .filter(|wanted| !text.contains(*wanted))
            {
                let nearest = wording::by_likeness(lacking, text.lines().map(str::trim))
                    .first()
                    .map(|line| self.redactor().apply(line))
                    .unwrap_or_default();
                fail(
                    file,
                    format!("does not contain {lacking:?}; the nearest line is {nearest:?}\n"),
                );
            }
            let values = self
                .case
                .node
                .get("expect")
                .and_then(|expect| expect.get("values")?.get(file));
            values
                .into_iter()
                .flat_map(|values| self.wrong_values(file, content, values))
                .for_each(|fault| fail(file, printable(&fault) + "\n"));
            if expected.golden.contains(file) {
                match self.golden(&self.case.golden_file(file), content) {
                    Ok(written) => verdict.written.extend(written),
                    Err(fault) => fail(file, fault),
                }
            }
        }
    }

    fn redactor(&self) -> Redactor {
        Redactor::of_variables(self.variables)
    }

    fn wrong_values(&self, file: &str, content: &[u8], values: &Node) -> Vec<String> {
        let Some(tree) = read_back::tree(file, content, self.as_gcfg) else {
            return vec!["is not a JSON, YAML or ini file that parses".to_owned()];
        };
        let is_ini = crate::render::formats::escape::Syntax::of(file)
            == crate::render::formats::escape::Syntax::Ini;
        let wrong = |(path, wanted): (&Node, &Node)| {
            // An ini file has only text.
            let wanted = if is_ini {
                wanted.map_scalars(&|scalar| scalar.spelling().unwrap_or_default().as_ref().into())
            } else {
                go::rewritten(wanted)
            };
            let shown = |value: &Node| {
                value
                    .map_scalars(&|scalar| self.redactor().apply_to(scalar))
                    .to_json()
            };
            match interpolate::value_at(&tree, &path.key_text()) {
                Ok(found) if go::rewritten(&found) == wanted => None,
                Ok(found) => Some(format!(
                    "has {} at {}, not {}",
                    shown(&found),
                    path.key_text(),
                    shown(&wanted)
                )),
                Err(fault) => Some(format!(
                    "has nothing at {}: {}",
                    path.key_text(),
                    fault.message()
                )),
            }
        };
        values.entries().filter_map(wrong).collect()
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
