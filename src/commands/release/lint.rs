//! `jobsmith release lint`: what is wrong with a release's jobs and packages, whatever the manifest.

use std::path::{Path, PathBuf};

use crate::bosh::release::{Engine, Job};
use crate::diagnostic::{Diagnostic, Error, ErrorKind, Rule};
use crate::inputs::Inputs;
use crate::inputs::project::Project;
use crate::output::report::{Checks, FallbackFile, Report};
use crate::pipeline::{Files, Findings, Policy};
use crate::render::Rubies;
use crate::rules::authoring::{self, SurveyedJob};

/// A release for [`lint_release`](crate::lint_release). Each method stands for the flag of
/// `jobsmith release lint` with the same name.
#[derive(Clone, Debug)]
#[must_use]
pub struct LintInputs {
    path: PathBuf,
    /// Only the Ruby and the ignored rules are set.
    options: Inputs,
}

impl LintInputs {
    /// The release folder or tarball at this path.
    pub fn new(release: impl Into<PathBuf>) -> Self {
        Self {
            path: release.into(),
            options: Inputs::new(""),
        }
    }

    /// Leaves out the findings of a rule.
    pub fn ignore(mut self, rule: impl Into<String>) -> Self {
        self.options = self.options.ignore(rule);
        self
    }

    /// Parses ERB with this Ruby, and not the one on `PATH`.
    pub fn ruby(mut self, path: impl Into<PathBuf>) -> Self {
        self.options = self.options.ruby(path);
        self
    }
}

pub fn run(LintInputs { path, options }: &LintInputs) -> Result<Report, Error> {
    match lint(path, options) {
        Err(error) if error.kind() == ErrorKind::Invalid => Ok(Report::of_error(&error, path)),
        result => result,
    }
}

fn lint(path: &Path, options: &Inputs) -> Result<Report, Error> {
    let rubies = Rubies::new(&options.ruby, options.sandboxing());
    let project = Project::of(options.clone());
    let policy = Policy::of(project.only_chosen()?)?;
    let release = super::open(path)?;
    let mut findings = Findings::default();
    findings
        .of_rules
        .extend(authoring::packages::check(&release));
    let mut checks = Checks::default();
    let mut jobs: Vec<&Job> = Vec::new();
    for name in release.job_names() {
        checks.jobs.total += 1;
        match release.job(name) {
            Some(Ok(job)) => jobs.push(job),
            Some(Err(faults)) => {
                findings.of_rules.extend_from_slice(faults);
                let message =
                    format!("job `{name}` is not checked further, since it cannot be read");
                findings
                    .notes
                    .push(Diagnostic::new(Rule::NotChecked, faults[0].span(), message));
            }
            None => {}
        }
    }
    for job in jobs {
        let templates = rubies.survey_job(job)?;
        findings.of_rules.extend(authoring::check(&SurveyedJob {
            release: &release,
            job,
            templates,
        }));
        checks.templates.total += job.templates.len();
        if job.engine == Engine::Erb {
            checks.jobs.checked += 1;
            checks.templates.checked += job.templates.len();
        }
    }
    let fallback_file = match release.job_names().next() {
        Some(job) if path.is_dir() => FallbackFile::at(&path.join("jobs").join(job).join("spec")),
        _ => FallbackFile::at(path),
    };
    let report = Report::new(policy.apply(findings, Files::Dropped));
    Ok(report
        .with_checks(checks)
        .with_fallback_files(vec![fallback_file]))
}
