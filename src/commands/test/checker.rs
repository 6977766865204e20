//! Compares what a case rendered with what it expects.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use indexmap::IndexSet;

use super::Goldens;
use super::case::{self, Case, CaseSubject, ExpectedFinding};
use super::matcher;
use super::mismatch::{ActualFile, Mismatch};
use crate::base::replace::LockedFile;
use crate::base::source::Span;
use crate::bosh::release::Template;
use crate::diagnostic::wording::{self, printable};
use crate::diagnostic::{Diagnostic, Error, Severity};
use crate::output::report::human;
use crate::output::{Rendered, RenderedJob};
use crate::pipeline::{self, FileToMask, PlannedProject, Workspace};
use crate::render::formats::escape::Syntax;
use crate::render::formats::read_back;
use crate::secrets::masking::Redactor;
use crate::yaml::Node;

#[derive(Default)]
pub struct CaseOutcome {
    /// Text with colour codes, one for each expectation that is not met.
    pub failures: Vec<String>,
    pub written: Vec<PathBuf>,
    /// The warnings that the case does not expect.
    pub warnings: Vec<Diagnostic>,
}

impl CaseOutcome {
    /// `what` completes a sentence that starts with the file's name, and ends with a line break.
    fn fail(&mut self, file: &str, what: &str) {
        self.failures.push(format!("{} {what}", printable(file)));
    }

    /// Records a failure for each of `wanted` that no finding matches. Returns the findings of that
    /// severity that were not expected.
    fn match_findings(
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

pub struct CaseChecker<'a> {
    pub case: &'a Case,
    pub goldens: Goldens,
    pub workspace: &'a Workspace<'a>,
    pub planned_project: &'a PlannedProject<'a>,
    /// Whether ini files are read by the rules of gcfg, as Kubernetes reads them.
    pub as_gcfg: bool,
}

/// A rendered file that a case names.
struct NamedFile<'r> {
    job: &'r RenderedJob,
    destination: &'r str,
    content: &'r [u8],
}

/// A file that misses some of what is expected of it.
struct FailingFile<'a> {
    file: &'a str,
    named: NamedFile<'a>,
    mismatches: Vec<Mismatch<'a>>,
}

impl CaseChecker<'_> {
    pub fn outcome(&self, result: &Result<Rendered, Error>) -> Result<CaseOutcome, Error> {
        let expected = &self.case.expected;
        let findings = &mut result
            .as_ref()
            .map_or_else(Error::diagnostics, Rendered::diagnostics)
            .to_vec();
        if self.case.job().is_some() {
            findings.iter_mut().for_each(Diagnostic::unmask);
        }
        let mut outcome = CaseOutcome::default();
        let jobs = self
            .planned_project
            .planned
            .iter()
            .flat_map(|planned| planned.plan.jobs());
        let templates: Vec<&Template> = jobs
            .filter_map(|(_, planned)| planned.job())
            .flat_map(|job| &job.templates)
            .collect();
        let errors =
            outcome.match_findings(&expected.errors, Severity::Error, findings, &templates);
        if !errors.is_empty() {
            let text = human::styled(&errors);
            outcome.failures.push(format!("{}\n", text.trim_end()));
        }
        outcome.warnings =
            outcome.match_findings(&expected.warnings, Severity::Warning, findings, &templates);
        match result {
            Ok(rendered) => self.files(rendered, &mut outcome)?,
            Err(error) if findings.is_empty() => {
                outcome.failures.push(printable(&error.to_string()) + "\n");
            }
            Err(_) => {}
        }
        Ok(outcome)
    }

    fn files(&self, rendered: &Rendered, outcome: &mut CaseOutcome) -> Result<(), Error> {
        let expected = &self.case.expected;
        for file in &expected.absent {
            if self.find(rendered, file).is_some() {
                outcome.fail(file, "is rendered, and should be absent\n");
            }
        }
        let mut failing = Vec::new();
        for file in expected.present_files().collect::<IndexSet<_>>() {
            let Some(named) = self.find(rendered, file) else {
                outcome.fail(file, &(printable(&self.not_rendered(file)) + "\n"));
                continue;
            };
            let mismatches = self.mismatches(file, named.content, outcome);
            if !mismatches.is_empty() {
                failing.push(FailingFile {
                    file,
                    named,
                    mismatches,
                });
            }
        }
        self.describe(&failing, outcome)
    }

    fn not_rendered(&self, file: &str) -> String {
        let name = self.case.job().or(file.split('/').nth(2).map(Into::into));
        let plans = self.planned_project.planned.iter();
        let mut jobs = plans
            .flat_map(|planned| planned.plan.jobs())
            .filter_map(|(_, planned)| planned.job());
        let Some(job) = jobs.find(|job| name.as_deref() == Some(&job.name)) else {
            return "is not rendered; name a file as GROUP/INDEX/JOB/DESTINATION".to_owned();
        };
        let destinations = Vec::from_iter(
            job.templates
                .iter()
                .map(|template| template.destination.as_str()),
        );
        let wanted = self.case.destination_of(file);
        if destinations.contains(&wanted) {
            return "is not rendered".to_owned();
        }
        let nearest_first = wording::by_similarity(wanted, destinations);
        format!(
            "is not rendered; job `{}` has {}",
            job.name,
            nearest_first.join(", ")
        )
    }

    fn find<'r>(&self, rendered: &'r Rendered, file: &str) -> Option<NamedFile<'r>> {
        for job in &rendered.jobs {
            let wanted = match self.case.subject {
                CaseSubject::Job { .. } => Some(file),
                CaseSubject::Deployment(_) => file.strip_prefix(&(job.folder() + "/")),
            };
            for (destination, content) in &job.files {
                if wanted == Some(destination) {
                    return Some(NamedFile {
                        job,
                        destination,
                        content,
                    });
                }
            }
        }
        None
    }

    /// Describes all failing files together, since masking a file needs its job to run again.
    fn describe(
        &self,
        failing: &[FailingFile<'_>],
        outcome: &mut CaseOutcome,
    ) -> Result<(), Error> {
        let mut wanted = Vec::new();
        for FailingFile { named, .. } in failing {
            let planned = self.planned_project.only()?;
            wanted.push(FileToMask::new(
                planned,
                named.job.id,
                named.job.index,
                named.destination,
            ));
        }
        let mut deployments = self.planned_project.loaded();
        let inputs = &self.planned_project.only()?.loaded.member.inputs;
        let no_redact = inputs.no_redact || inputs.is_job_case;
        let has_variables =
            !no_redact && deployments.any(|loaded| loaded.variables.iter().next().is_some());
        let redactors = if no_redact {
            vec![Redactor::Unmasked; wanted.len()]
        } else {
            pipeline::redactors(self.workspace, &wanted)?
        };
        for (failing, redactor) in failing.iter().zip(redactors) {
            let found = ActualFile {
                name: failing.named.destination,
                content: failing.named.content,
                redactor,
                as_gcfg: self.as_gcfg,
                has_variables,
            };
            for mismatch in &failing.mismatches {
                outcome.fail(failing.file, &found.describe(mismatch));
            }
        }
        Ok(())
    }

    fn mismatches(
        &self,
        file: &str,
        content: &[u8],
        outcome: &mut CaseOutcome,
    ) -> Vec<Mismatch<'_>> {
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
                mismatches.push(Mismatch::Pattern {
                    wanted: pattern,
                    place,
                });
            }
        }
        mismatches.extend(self.wrong_values(file, content));
        if expected.golden.iter().any(|golden| golden == file) {
            match self.golden(&self.case.golden_file(file), content) {
                Ok(written) => outcome.written.extend(written),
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

    fn wrong_values(&self, file: &str, content: &[u8]) -> Vec<Mismatch<'_>> {
        let expectations = matcher::of_file(&self.case.node, file);
        if expectations.is_empty() {
            return Vec::new();
        }
        let syntax = read_back::syntax_of(file, content);
        let tree = match read_back::parse(syntax, content, self.as_gcfg) {
            Ok(tree) => tree,
            Err(why) => return vec![Mismatch::Other(why)],
        };
        let mut mismatches = Vec::new();
        for expectation in expectations {
            mismatches.extend(expectation.mismatches(&tree, syntax == Syntax::Ini));
        }
        mismatches
    }

    /// Compares with the golden file, or writes it if allowed. Returns the path if it was written.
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
