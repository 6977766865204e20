//! `jobsmith explain`: a rule's reference entry, a job's properties and links, a variable, or the
//! keys of a provider file.

mod description;
mod reader;
mod usage;
mod variable;

use description::JobText;
pub use reader::reader;
use usage::JobUse;

use crate::base::progress::SILENT;
use crate::bosh::release::{Job, Releases};
use crate::diagnostic::{Error, Rule, wording};
use crate::inputs::project::Project;
use crate::inputs::{Inputs, VariableSource};
use crate::pipeline::{self, Neighbours, PlannedProject, Policy, Workspace};
use crate::readers;

pub struct JobRequest<'a> {
    pub job: &'a str,
    pub property: Option<&'a str>,
    /// Where to look for a job that no deployment uses.
    pub releases: &'a Inputs,
    /// The deployments whose values and links are traced.
    pub project: Option<&'a Project>,
    /// The user asked for the project, so its deployments must load and use the job. Otherwise it
    /// is the `jobsmith.yml` that happens to be in the current folder.
    pub is_project_named: bool,
}

/// Describes the variable in each deployment that knows it.
pub fn variable(project: &Project, name: &str) -> Result<String, Error> {
    require_deployment(project)?;
    let project = &with_traced_variables(project);
    let workspace = Workspace::new(project, SILENT);
    let planned_project = pipeline::plan(&workspace, project, Neighbours::IfLinked);
    if let Some(stopped) = planned_project.stopped.first() {
        return Err(Policy::of(stopped.member)?.apply_to_stop(&stopped.error));
    }
    let mut texts = Vec::new();
    for planned in planned_project
        .planned
        .iter()
        .filter(|planned| planned.loaded.variable_names().contains(name))
    {
        let title = match &planned.loaded.member.name {
            Some(deployment) if planned_project.planned.len() > 1 => {
                format!("variable {name} of {deployment}")
            }
            _ => format!("variable {name}"),
        };
        texts.push(variable::describe(planned, name, &title));
    }
    if texts.is_empty() {
        return Err(planned_project.no_such_variable("--variable", name));
    }
    Ok(texts.join("\n"))
}

/// Only a secret's value remembers the variable that gave it, so public ones are read as secrets.
fn with_traced_variables(project: &Project) -> Project {
    let mut project = project.clone();
    for member in &mut project.deployments {
        for source in member.inputs.variables.sources_mut() {
            if let VariableSource::PublicFile { is_masked, .. } = source {
                *is_masked = true;
            }
        }
    }
    project
}

/// Fails for a project that has only provider files, with the error that `render` gives.
fn require_deployment(project: &Project) -> Result<(), Error> {
    if project.chosen().next().is_none() {
        project.only_chosen()?;
    }
    Ok(())
}

/// The job of this name, from the release with the highest priority that has it.
pub fn find_job<'a>(releases: &'a Releases, name: &str) -> Result<&'a Job, Error> {
    if let Some(loaded) = releases.all().find_map(|release| release.job(name)) {
        return loaded
            .as_deref()
            .map_err(|faults| Error::invalid(faults.clone()));
    }
    let jobs = releases.all().flat_map(|release| release.job_names());
    let known = jobs.chain(Rule::ALL.iter().map(|rule| rule.name()));
    let nearest = wording::names(wording::by_similarity(name, known).iter().take(3));
    Err(Error::usage(format!(
        "there is no job or rule `{name}`; the nearest are {nearest}. \
         A job's release is supplied with --release or --fetch"
    )))
}

/// Describes the job as the deployments use it, or else as the releases have it. If no job has
/// the name but a reader of provider files does, describes that reader.
/// The errors say why deployments of a project that was not named are left out.
pub fn job(request: &JobRequest<'_>) -> Result<(String, Vec<Error>), Error> {
    if let Some(project) = request.project.filter(|_| request.is_project_named) {
        require_deployment(project)?;
    }
    let workspace = Workspace::new(&Project::of(request.releases.clone()), SILENT);
    let project = request.project.map(with_traced_variables);
    let planned_project = match &project {
        Some(project) => pipeline::plan(&workspace, project, Neighbours::IfLinked),
        None => PlannedProject::default(),
    };
    let mut left_out = Vec::new();
    for stopped in &planned_project.stopped {
        let error = Policy::of(stopped.member)?.apply_to_stop(&stopped.error);
        if request.is_project_named {
            return Err(error);
        }
        left_out.push(error);
    }

    let name = request.job;
    let uses = JobUse::all(&planned_project.planned, name);
    let releases;
    let job = match uses.iter().find_map(|one| one.planned.job()) {
        Some(job) => job,
        None => {
            releases = workspace.releases(request.releases)?;
            let is_job = releases.all().any(|release| release.job(name).is_some());
            if !is_job && !request.is_project_named && readers::data::NAMES.contains(&name) {
                return Ok((reader(name, request.property)?, Vec::new()));
            }
            find_job(&releases, name)?
        }
    };
    if request.is_project_named && uses.is_empty() {
        return Err(Error::usage(format!(
            "the manifest does not use job `{name}`"
        )));
    }
    let description = JobText { job, uses: &uses };
    let text = match request.property {
        Some(wanted) => description.of_property(wanted)?,
        None => description.of_job(),
    };
    Ok((text, left_out))
}
