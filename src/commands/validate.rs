//! `jobsmith validate`: every finding of every chosen deployment, in one report.

use rayon::prelude::*;

use crate::base::progress::Progress;
use crate::diagnostic::{Diagnostic, Error, ErrorKind, Rule};
use crate::inputs::project::Project;
use crate::output::report::Report;
use crate::pipeline::{self, Planned, Policy, Purpose, Stopped, Workspace};
use crate::rules::Depth;

pub struct Validation {
    pub report: Report,
    /// The files that could not be read or written. The report stands without them.
    pub troubles: Vec<Error>,
}

/// Fails if there is nothing to report on, since the only deployment cannot be read.
pub fn run(project: &Project, progress: Progress<'_>) -> Result<Validation, Error> {
    for member in project.chosen() {
        Policy::of(member)?;
    }

    let workspace = Workspace::new(project, progress);
    let stages = pipeline::plan(&workspace, project, Depth::Lint);

    let mut findings = Vec::new();
    let mut troubles = Vec::new();
    for stopped in &stages.stopped {
        let error = Policy::of(stopped.member)?.apply_to_stop(&stopped.error);
        if error.kind() == ErrorKind::Invalid {
            findings.extend_from_slice(error.diagnostics());
        } else if project.only().is_ok() {
            return Err(error);
        } else {
            findings.push(not_read(stopped));
            troubles.push(error);
        }
    }

    let deployments: Vec<&Planned<'_>> = stages.planned.iter().collect();
    let evaluations = pipeline::evaluate(&workspace, &deployments, Purpose::Validate)?;
    let linted: Vec<pipeline::Findings> = evaluations
        .par_iter()
        .map(|evaluation| evaluation.lint())
        .collect();
    for (planned, linted) in deployments.into_iter().zip(linted) {
        findings.extend(Policy::of(planned.loaded.member)?.apply(linted, Depth::Lint));
    }
    let report = Report::new(findings);
    Ok(Validation { report, troubles })
}

fn not_read(stopped: &Stopped<'_>) -> Diagnostic {
    let name = stopped.member.name.as_deref().unwrap_or_default();
    let message = format!("deployment `{name}` is not checked: {}", stopped.error);
    Diagnostic::unplaced(Rule::NotChecked, message).in_deployment(name)
}
