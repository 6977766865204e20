//! `jobsmith render`: the files of one deployment, in memory.

use crate::base::progress::Progress;
use crate::diagnostic::Error;
use crate::inputs::project::Project;
use crate::output::Rendered;
use crate::pipeline::{self, Neighbours, Policy, Workspace};

pub fn run(project: &Project, progress: Progress<'_>) -> Result<Rendered, Error> {
    Policy::of(project.only_chosen()?)?;
    let workspace = Workspace::new(project, progress);
    let planned_project = pipeline::plan(&workspace, project, Neighbours::IfLinked);
    let planned = planned_project.only()?;
    pipeline::verify_selection(&workspace, planned)?;
    pipeline::render(&workspace, planned)
}
