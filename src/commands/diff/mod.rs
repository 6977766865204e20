//! `jobsmith diff`: what deploying NEW would do to a deployment that runs OLD.

mod caveats;
pub mod changes;
mod files;
mod findings;
mod inventory;
mod plan;
pub mod present;
mod rotation;
mod sides;
pub mod specs;

use serde::Serialize;

use changes::Change;
use inventory::ItemChange;
use plan::InstanceChange;
use sides::Sides;
use specs::SpecChange;

use crate::base::progress::Progress;
use crate::diagnostic::{Diagnostic, Error};
use crate::inputs::project::Project;
use crate::pipeline::{self, Files, Neighbours, Policy, Work, Workspace};

#[derive(Serialize)]
pub struct Diff {
    pub instances: Vec<InstanceChange>,
    pub files: Vec<FileChange>,
    pub properties: Vec<SpecChange>,
    pub releases: Vec<ItemChange>,
    pub stemcells: Vec<ItemChange>,
    pub variables: Vec<ItemChange>,
    /// What cannot be known offline, as sentences.
    pub unknown: Vec<String>,
    /// False if errors keep a side from rendering, so that some files may not have been compared.
    pub complete: bool,
}

#[derive(Serialize, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Added,
    Removed,
    Updated,
}

#[derive(Serialize)]
pub struct FileChange {
    pub job: String,
    pub destination: String,
    pub status: Status,
    /// Those that share this change.
    pub instances: Vec<String>,
    /// Empty unless the file is updated.
    pub changes: Vec<Change>,
    /// Those whose values in an updated file came, went or changed.
    pub variables: Vec<String>,
}

pub struct Comparison {
    pub diff: Diff,
    /// What NEW alone has, and why a side does not render in full. An error, if one of them is.
    pub findings: Result<Vec<Diagnostic>, Error>,
}

/// What becomes of the values of variables.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Values {
    Masked,
    MaskedText,
}

impl Diff {
    pub fn is_empty(&self) -> bool {
        let items = [&self.releases, &self.stemcells, &self.variables];
        self.instances.is_empty()
            && self.files.is_empty()
            && self.properties.is_empty()
            && items.iter().all(|list| list.is_empty())
    }
}

pub fn run(
    old: &Project,
    new: &Project,
    values: Values,
    progress: Progress<'_>,
) -> Result<Comparison, Error> {
    Policy::of(old.only()?)?;
    Policy::of(new.only()?)?;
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

    let checked = pipeline::check(&workspace, vec![Work::of(old), Work::of(new)], Files::Kept)?;
    let findings = findings::worth_showing(&checked[0].findings, &checked[1].findings);
    let rendered = [checked[0].rendered(), checked[1].rendered()];
    let sides = Sides::new(old, new, values);
    let files = files::compare(&workspace, &sides, &rendered[0], &rendered[1])?;
    let instances = plan::changes(&sides, &files);
    let complete = !findings.iter().any(Diagnostic::stops_render);
    let diff = Diff {
        unknown: caveats::of(&sides, &instances, &files),
        instances,
        files: files.changes,
        properties: specs::compare(old, new),
        releases: inventory::releases(&sides),
        stemcells: inventory::stemcells(&sides),
        variables: inventory::variables(&sides),
        complete,
    };
    let findings = if findings.iter().any(Diagnostic::is_error) {
        Err(Error::invalid(findings))
    } else {
        Ok(findings)
    };
    Ok(Comparison { diff, findings })
}
