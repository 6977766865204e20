//! `jobsmith release lint`: what is wrong with a release's jobs, whatever the manifest.

use std::path::Path;

use crate::bosh::release::{Engine, Job};
use crate::diagnostic::{Diagnostic, Error, Rule};
use crate::inputs::Inputs;
use crate::inputs::project::Project;
use crate::output::report::{Checks, FallbackFile, Report};
use crate::pipeline::{Files, Findings, Policy};
use crate::render::Rubies;
use crate::rules::authoring::{self, Surveyed};

/// `options` has the Ruby and the rules to ignore.
pub fn run(path: &Path, options: Inputs) -> Result<Report, Error> {
    let rubies = Rubies::new(&options.ruby);
    let project = Project::of(options);
    let policy = Policy::of(project.only()?)?;
    let release = super::open(path)?;
    let mut findings = Findings::default();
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
    rubies.survey(jobs.iter().copied())?;
    for job in jobs {
        let Some(templates) = rubies.surveys.of_job(job) else {
            let message = format!("Ruby stopped while it parsed a template of `{}`", job.name);
            return Err(Error::system(message));
        };
        findings.of_rules.extend(authoring::check(&Surveyed {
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
    let home = match release.job_names().next() {
        Some(job) if path.is_dir() => FallbackFile::at(&path.join("jobs").join(job).join("spec")),
        _ => FallbackFile::at(path),
    };
    let report = Report::new(policy.apply(findings, Files::Dropped));
    Ok(report.with_checks(checks).with_fallback_files(vec![home]))
}
