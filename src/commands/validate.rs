//! `jobsmith validate`: every finding of every chosen deployment, in one report.

use std::path::Path;

use crate::base::progress::Progress;
use crate::diagnostic::{self, Diagnostic, Error, ErrorKind, JobId, Rule};
use crate::inputs::project::Project;
use crate::output::report::{Checks, FallbackFile, Report};
use crate::pipeline::{
    self, BaselineUse, Files, Neighbours, Policy, Stopped, Work, Workspace, provider_files,
};

#[derive(Clone)]
pub struct Validation {
    pub report: Report,
    /// The files that could not be read or written. The report stands without them.
    pub io_errors: Vec<Error>,
    /// Which jobs run where, for `--fix`.
    pub placement: Vec<JobPlacement>,
}

/// Names are left out, since a fix may change how one is written.
#[derive(Clone, PartialEq, Eq)]
pub struct JobPlacement {
    job: JobId,
    addon: Option<usize>,
    is_errand: bool,
}

impl Validation {
    /// For the library, which has no way to give both a report and an error.
    pub fn without_io_errors(mut self) -> Result<Self, Error> {
        match self.io_errors.pop() {
            Some(error) => Err(error),
            None => Ok(self),
        }
    }
}

/// Fails if there is nothing to report on, since the only deployment cannot be read.
pub fn run(
    project: &Project,
    baseline: BaselineUse,
    progress: Progress<'_>,
) -> Result<Validation, Error> {
    run_in(&Workspace::new(project, progress), project, baseline)
}

pub fn run_in(
    workspace: &Workspace<'_>,
    project: &Project,
    baseline: BaselineUse,
) -> Result<Validation, Error> {
    let project = &*provider_files::reclassify(workspace, project);
    for member in project.chosen() {
        Policy::of(member)?;
    }
    let project = &*pipeline::with_deployed_providers(workspace, project);
    let of_files = project.provider_files.iter().map(|file| &file.inputs);
    let mut all_inputs = project
        .chosen()
        .map(|member| &member.inputs)
        .chain(of_files);
    let has_baseline = all_inputs.any(|inputs| inputs.baseline.is_some());
    if baseline == BaselineUse::Update && !has_baseline {
        return Err(Error::usage(
            "--update-baseline needs --baseline FILE, or `baseline` in jobsmith.yml",
        ));
    }
    let planned_project = workspace.starting_ruby(project, || {
        pipeline::plan(workspace, project, Neighbours::All)
    });

    let mut findings = Vec::new();
    let mut io_errors = Vec::new();
    for stopped in &planned_project.stopped {
        let error = Policy::of(stopped.member)?.apply_to_stop(&stopped.error);
        if error.kind() == ErrorKind::Invalid {
            findings.extend_from_slice(error.diagnostics());
        } else if project.only_chosen().is_ok() {
            return Err(error);
        } else {
            findings.push(not_read(stopped));
            io_errors.push(error);
        }
    }

    let work = planned_project.planned.iter().map(Work::of).collect();
    let mut checked = pipeline::check(workspace, work, Files::Dropped)?;
    let mut checks = Checks::default();
    for one in &checked {
        checks += one.checks;
    }
    let mut files = Vec::new();
    for file in &project.provider_files {
        match provider_files::check(workspace, file) {
            Ok(one) => files.push(one),
            Err(error) if project.provider_files.len() == 1 && checked.is_empty() => {
                return Err(error);
            }
            Err(error) => io_errors.push(error),
        }
    }
    for one in &files {
        checks += one.checks;
    }
    let has_error = files
        .iter()
        .flat_map(|one| &one.findings)
        .any(Diagnostic::is_error);
    if let Some(first) = files
        .first()
        .filter(|_| checks.provider_files == 0 && !has_error)
    {
        findings.push(provider_files::nothing_to_check(first.file));
    }
    pipeline::fixes::withdraw_uncertain(&planned_project, &mut checked);
    let acceptance = pipeline::accept(project, &mut checked, &mut files, baseline);
    for error in acceptance.errors {
        match error.kind() {
            ErrorKind::Invalid => findings.extend_from_slice(error.diagnostics()),
            _ => io_errors.push(error),
        }
    }
    findings.extend(checked.into_iter().flat_map(|one| one.findings));
    findings.extend(files.into_iter().flat_map(|one| one.findings));
    pipeline::fixes::withdraw_in_read_only_files(&mut findings);
    findings.extend(acceptance.notes);
    let accepted = diagnostic::sort_and_dedup(acceptance.accepted).len();
    let report = Report::new(findings)
        .with_accepted(accepted)
        .with_checks(checks)
        .with_fallback_files(fallback_files(project));
    let mut placement = Vec::new();
    for (group, planned) in planned_project
        .planned
        .iter()
        .flat_map(|one| one.plan.jobs())
    {
        placement.push(JobPlacement {
            job: planned.identity.id,
            addon: planned.addon,
            is_errand: group.group.is_errand(),
        });
    }
    Ok(Validation {
        report,
        io_errors,
        placement,
    })
}

fn fallback_files(project: &Project) -> Vec<FallbackFile> {
    let mut fallback_files = Vec::new();
    for member in project.chosen() {
        fallback_files.push(FallbackFile {
            deployment: member.name.clone(),
            file: member.inputs.manifest.name(),
        });
    }
    for file in &project.provider_files {
        fallback_files.push(FallbackFile::at(Path::new(&file.inputs.manifest.name())));
    }
    fallback_files
}

fn not_read(stopped: &Stopped<'_>) -> Diagnostic {
    let name = stopped.member.name.as_deref().unwrap_or_default();
    let message = format!("deployment `{name}` is not checked: {}", stopped.error);
    Diagnostic::without_span(Rule::NotChecked, message).in_deployment(name)
}
