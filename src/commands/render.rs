//! `jobsmith render`: the files of one deployment, in memory.

use indexmap::IndexMap;

use crate::base::progress::Progress;
use crate::diagnostic::{Error, wording};
use crate::inputs::project::Project;
use crate::output::Rendered;
use crate::pipeline::{self, Neighbours, Policy, Workspace};

pub fn run(project: &Project, progress: Progress<'_>) -> Result<Rendered, Error> {
    Policy::of(project.only()?)?;
    let workspace = Workspace::new(project, progress);
    let stages = pipeline::plan(&workspace, project, Neighbours::IfLinked);
    let planned = stages.only()?;
    pipeline::verify_selection(&workspace, planned)?;
    pipeline::render(&workspace, planned)
}

/// The file of `--show`, if every selected instance has the same.
pub fn sole_content(rendered: &Rendered) -> Result<&[u8], Error> {
    // Each content, with the first job that has it.
    let mut variants: IndexMap<&[u8], String> = IndexMap::new();
    for job in &rendered.jobs {
        for (_, content) in &job.files {
            variants.entry(content).or_insert_with(|| job.folder());
        }
    }
    match variants.first() {
        None => Err(Error::usage(
            "no selected job writes that file; `jobsmith explain JOB` lists a job's files",
        )),
        Some((content, _)) if variants.len() == 1 => Ok(content),
        Some(_) => Err(Error::usage(format!(
            "the file differs between {}; choose with --instance and --job",
            wording::list(variants.values())
        ))),
    }
}
