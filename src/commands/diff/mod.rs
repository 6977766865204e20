//! `jobsmith diff`: what deploying NEW would do to a deployment that runs OLD.

pub mod changes;
mod files;
mod findings;
mod inputs;
mod inventory;
mod plan;
pub mod present;
mod result;
mod rotation;
mod sides;
pub mod specs;
mod unknowns;
mod values;

pub use changes::Change;
pub use inputs::DiffInputs;
pub use plan::Action;
pub use result::{Diff, DiffFormat, FileChange, InstanceChange, Status};
use sides::Sides;

use crate::base::progress::Progress;
use crate::diagnostic::{Diagnostic, Error};
use crate::pipeline::{self, Checked, Files, Neighbours, Policy, Work, Workspace};

pub fn run(inputs: &DiffInputs, progress: Progress<'_>) -> Result<Diff, Error> {
    let DiffInputs { old, new, redact } = inputs;
    Policy::of(old.only_chosen()?)?;
    Policy::of(new.only_chosen()?)?;
    let workspace = Workspace::new(old, progress);
    let first_deploy = pipeline::plan(&workspace, old, Neighbours::All);
    let old = first_deploy.only()?;
    let mut converging = new.clone();
    let mut second_deploy = pipeline::plan_after(&workspace, new, Neighbours::All, &first_deploy);
    rotation::verify(&second_deploy)?;
    let converged = rotation::converged(old, second_deploy.only()?);
    if !converged.is_empty() {
        converging.rotate(&converged);
        second_deploy =
            pipeline::plan_after(&workspace, &converging, Neighbours::All, &first_deploy);
    }
    let new = second_deploy.only()?;
    // It is enough that one side has what is selected.
    if let Err(error) = pipeline::verify_selection(&workspace, new)
        && pipeline::verify_selection(&workspace, old).is_err()
    {
        return Err(error);
    }

    let checked = pipeline::check(
        &workspace,
        vec![Work::of(old), Work::of(new)],
        Files::Compared,
    )?;
    let checked = &checked.as_chunks().0[0];
    let findings = findings::to_report(&checked[0].findings, &checked[1].findings);
    let rendered = checked.each_ref().map(Checked::rendered_with_stand_ins);
    let sides = Sides::new(old, new, *redact);
    let mut files = files::compare(&workspace, &sides, checked, &rendered)?;
    let values = values::hidden(&workspace, &sides, checked, &mut files);
    let is_of_values = sides.deployments().iter().all(|it| it.values.is_some());
    let mut instances = Vec::new();
    if !is_of_values {
        instances = plan::changes(&sides, &files);
    }
    Ok(Diff {
        unknown: unknowns::of(&sides, &instances, &files),
        instances,
        files: files.changes,
        values,
        properties: specs::compare(old, new),
        releases: inventory::releases(&sides),
        stemcells: inventory::stemcells(&sides),
        variables: inventory::variables(&sides),
        complete: !findings.iter().any(Diagnostic::stops_render),
        is_of_values,
        diagnostics: findings,
    })
}
