//! Holds what a case rendered against what it expects.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use indexmap::IndexSet;

use super::Goldens;
use super::case::{self, Case, ExpectedFinding, Tested};
use super::mismatch::{Found, Mismatch};
use crate::base::replace::LockedFile;
use crate::base::source::Span;
use crate::bosh::interpolate;
use crate::bosh::release::Template;
use crate::diagnostic::wording::printable;
use crate::diagnostic::{Diagnostic, Error, Severity};
use crate::output::report::human;
use crate::output::{Rendered, RenderedJob};
use crate::pipeline::{self, FileToMask, PlannedProject, Workspace};
use crate::render::formats::escape::Syntax;
use crate::render::formats::read_back;
use crate::yaml::{Node, go};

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
        templates: &[&Template],
    ) -> Vec<Diagnostic> {
        let mut found = findings.to_vec();
        found.retain(|finding| finding.severity() == severity);
        let mut unexpected = found.clone();
        for wanted in wanted {
            let is_match = |finding: &Diagnostic| wanted.matches(finding, templates);
            if !found.iter().any(is_match) {
                let described = printable(&wanted.describe());
                self.failures
                    .push(format!("there is no {severity} {described}\n"));
            }
            unexpected.retain(|finding| !is_match(finding));
        }
        unexpected
    }
}

pub struct Judge<'a> {
    pub case: &'a Case,
    pub goldens: Goldens,
    pub workspace: &'a Workspace<'a>,
    pub stages: &'a PlannedProject<'a>,
    /// The job's ini files are for Kubernetes.
    pub as_gcfg: bool,
}

/// A rendered file that a case names.
struct Named<'r> {
    job: &'r RenderedJob,
    destination: &'r str,
    content: &'r [u8],
}

/// A file that misses some of what is expected of it.
struct Failing<'a> {
    file: &'a str,
    named: Named<'a>,
    mismatches: Vec<Mismatch<'a>>,
}

impl Judge<'_> {
    pub fn verdict(&self, result: &Result<Rendered, Error>) -> Result<Verdict, Error> {
        let expected = &self.case.expected;
        let findings = result
            .as_ref()
            .map_or_else(Error::diagnostics, Rendered::diagnostics);
        let mut verdict = Verdict::default();
        let jobs = self
            .stages
            .planned
            .iter()
            .flat_map(|planned| planned.plan.jobs());
        let templates: Vec<&Template> = jobs
            .filter_map(|(_, planned)| planned.job())
            .flat_map(|job| &job.templates)
            .collect();
        let errors = verdict.look_for(&expected.errors, Severity::Error, findings, &templates);
        if !errors.is_empty() {
            let text = human::styled(&errors);
            verdict.failures.push(format!("{}\n", text.trim_end()));
        }
        verdict.warnings =
            verdict.look_for(&expected.warnings, Severity::Warning, findings, &templates);
        match result {
            Ok(rendered) => self.files(rendered, &mut verdict)?,
            Err(error) if findings.is_empty() => {
                verdict.failures.push(printable(&error.to_string()) + "\n");
            }
            Err(_) => {}
        }
        Ok(verdict)
    }

    fn files(&self, rendered: &Rendered, verdict: &mut Verdict) -> Result<(), Error> {
        let expected = &self.case.expected;
        for file in &expected.absent {
            if self.find(rendered, file).is_some() {
                verdict.fail(file, "is rendered, and should be absent\n");
            }
        }
        let mut failing = Vec::new();
        for file in expected.present_files().collect::<IndexSet<_>>() {
            let Some(named) = self.find(rendered, file) else {
                verdict.fail(file, "is not rendered\n");
                continue;
            };
            let mismatches = self.mismatches(file, named.content, verdict);
            if !mismatches.is_empty() {
                failing.push(Failing {
                    file,
                    named,
                    mismatches,
                });
            }
        }
        self.describe(&failing, verdict)
    }

    fn find<'r>(&self, rendered: &'r Rendered, file: &str) -> Option<Named<'r>> {
        for job in &rendered.jobs {
            let wanted = match self.case.subject {
                Tested::Job { .. } => Some(file),
                Tested::Deployment(_) => file.strip_prefix(&(job.folder() + "/")),
            };
            for (destination, content) in &job.files {
                if wanted == Some(destination) {
                    return Some(Named {
                        job,
                        destination,
                        content,
                    });
                }
            }
        }
        None
    }

    /// All at once, since a job must run again before any of its files can be shown.
    fn describe(&self, failing: &[Failing<'_>], verdict: &mut Verdict) -> Result<(), Error> {
        let mut wanted = Vec::new();
        for Failing { named, .. } in failing {
            wanted.push(FileToMask {
                planned: self.stages.only()?,
                job: named.job.id,
                index: named.job.index,
                destination: named.destination,
            });
        }
        let mut deployments = self.stages.loaded();
        let has_variables = deployments.any(|loaded| loaded.variables.iter().next().is_some());
        for (failing, veil) in failing
            .iter()
            .zip(pipeline::redactors(self.workspace, &wanted)?)
        {
            let found = Found {
                name: failing.named.destination,
                content: failing.named.content,
                veil,
                as_gcfg: self.as_gcfg,
                has_variables,
            };
            for mismatch in &failing.mismatches {
                verdict.fail(failing.file, &found.describe(mismatch));
            }
        }
        Ok(())
    }

    fn mismatches(&self, file: &str, content: &[u8], verdict: &mut Verdict) -> Vec<Mismatch<'_>> {
        let expected = &self.case.expected;
        let text = String::from_utf8_lossy(content);
        let mut mismatches = Vec::new();
        for (wanted, place) in self.texts("contains", &expected.contains, file) {
            if !text.contains(wanted) {
                mismatches.push(Mismatch::Text { wanted, place });
            }
        }
        for (unwanted, place) in self.texts("lacks", &expected.lacks, file) {
            if let Some(at) = text.find(unwanted) {
                let line = text[..at].matches('\n').count() + 1;
                mismatches.push(Mismatch::Other(format!(
                    "has the text at {place} in line {line}, and should lack it"
                )));
            }
        }
        for (pattern, place) in self.texts("matches", &expected.matches, file) {
            if !case::pattern(pattern).is_ok_and(|pattern| pattern.is_match(&text)) {
                mismatches.push(Mismatch::Other(format!(
                    "does not match the pattern at {place}"
                )));
            }
        }
        if let Some(values) = self.written("values", file) {
            mismatches.extend(self.wrong_values(file, content, values));
        }
        if expected.golden.iter().any(|golden| golden == file) {
            match self.golden(&self.case.golden_file(file), content) {
                Ok(written) => verdict.written.extend(written),
                Err(mismatch) => mismatches.push(mismatch),
            }
        }
        mismatches
    }

    /// The texts that one kind of expectation has for a file, each with its place.
    fn texts<'s>(
        &'s self,
        kind: &str,
        by_file: &'s BTreeMap<String, Vec<String>>,
        file: &str,
    ) -> Vec<(&'s str, &'s Span)> {
        let written = self.written(kind, file).map_or(&[][..], Node::items);
        let mut texts = Vec::new();
        for (position, text) in by_file.get(file).into_iter().flatten().enumerate() {
            texts.push((
                text.as_str(),
                &written.get(position).unwrap_or(&self.case.node).span,
            ));
        }
        texts
    }

    /// One kind of expectation, as the case file has it.
    fn written(&self, kind: &str, file: &str) -> Option<&Node> {
        self.case.node.get("expect")?.get(kind)?.get(file)
    }

    fn wrong_values<'n>(&self, file: &str, content: &[u8], values: &'n Node) -> Vec<Mismatch<'n>> {
        let Some(tree) = read_back::tree(file, content, self.as_gcfg) else {
            let why = "is not a JSON, YAML or ini file that parses";
            return vec![Mismatch::Other(why.to_owned())];
        };
        let mut mismatches = Vec::new();
        for (path, wanted) in values.entries() {
            // An ini file has only text.
            let wanted = if Syntax::of(file) == Syntax::Ini {
                wanted.map_scalars(&as_text)
            } else {
                go::round_tripped(wanted)
            };
            let pointer = path.key_text();
            match interpolate::value_at(&tree, &pointer) {
                Ok(found) if go::round_tripped(&found) == wanted => {}
                Ok(_) => mismatches.push(Mismatch::Value { path, wanted }),
                Err(fault) => {
                    let why = format!("has nothing at {pointer}: {}", fault.message());
                    mismatches.push(Mismatch::Other(why));
                }
            }
        }
        mismatches
    }

    /// The path, if the golden file was written.
    fn golden(&self, path: &Path, content: &[u8]) -> Result<Option<PathBuf>, Mismatch<'_>> {
        let shown = path.display();
        let why = match (fs::read(path), self.goldens) {
            (Ok(golden), _) if golden == content => return Ok(None),
            (Ok(content), Goldens::Compare | Goldens::WriteMissing) => {
                let path = path.to_owned();
                return Err(Mismatch::Golden { path, content });
            }
            (Err(cause), _) if cause.kind() != io::ErrorKind::NotFound => {
                format!("has a golden file that cannot be read, {shown}: {cause}")
            }
            (Err(_), Goldens::Compare) => {
                format!("has no golden file {shown}; write it with --update")
            }
            _ => match LockedFile::open(path).and_then(|file| file.replace(content, 0o644)) {
                Ok(()) => return Ok(Some(path.to_owned())),
                Err(cause) => format!("cannot be written to {shown}: {cause}"),
            },
        };
        Err(Mismatch::Other(why))
    }
}

fn as_text(scalar: &Node) -> Node {
    scalar.with_value(scalar.spelling().unwrap_or_default().as_ref())
}
