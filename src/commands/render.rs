//! `jobsmith render`: the files of one deployment, in memory.

use indexmap::IndexSet;

use crate::base::progress::Progress;
use crate::diagnostic::{Error, wording};
use crate::inputs::project::Project;
use crate::output::Rendered;
use crate::pipeline::{self, Neighbours, Planned, Policy, Workspace};
use crate::readers::consumers::file_name;

pub fn run(project: &Project, progress: Progress<'_>) -> Result<Rendered, Error> {
    Policy::of(project.only_chosen()?)?;
    render(&Workspace::new(project, progress), project)
}

fn render(workspace: &Workspace<'_>, project: &Project) -> Result<Rendered, Error> {
    let planned_project = workspace.starting_ruby(project, || {
        pipeline::plan(workspace, project, Neighbours::IfLinked)
    });
    let planned = planned_project.only()?;
    pipeline::verify_selection(workspace, planned)?;
    let Some(destination) = destination_of_bare_name(planned)? else {
        return pipeline::render(workspace, planned);
    };
    let mut project = project.clone();
    project.change_chosen(|mut inputs| {
        inputs.selection.destinations = Some(vec![destination.to_owned()]);
        Ok(inputs)
    })?;
    render(workspace, &project)
}

/// `config/a.ini`, if the selection has `a.ini` and that is itself no destination.
fn destination_of_bare_name<'a>(planned: &'a Planned<'_>) -> Result<Option<&'a str>, Error> {
    let Some([name]) = planned
        .loaded
        .member
        .inputs
        .selection
        .destinations
        .as_deref()
    else {
        return Ok(None);
    };
    let mut found = IndexSet::new();
    for job in planned
        .selected_jobs()
        .iter()
        .filter_map(|it| it.planned.job())
    {
        for template in &job.templates {
            if template.destination == *name {
                return Ok(None);
            }
            if file_name(&template.destination) == name {
                found.insert(template.destination.as_str());
            }
        }
    }
    if found.len() > 1 {
        return Err(Error::usage(format!(
            "several files have that name; choose one of {}",
            wording::list(found)
        )));
    }
    Ok(found.pop())
}
