//! `jobsmith diff`: what would change on the VMs between two deployments.

pub mod changes;
mod files;
mod findings;
pub mod present;
mod specs;

use serde::Serialize;

use changes::Change;
use files::{Files, Sides};
use specs::SpecChange;

use crate::base::progress::Progress;
use crate::diagnostic::{Diagnostic, Error};
use crate::inputs::project::Project;
use crate::pipeline::{self, Policy, Purpose, Workspace};
use crate::rules::Depth;

#[derive(Serialize, Default)]
pub struct Diff {
    pub instances: Vec<InstanceChange>,
    pub files: Vec<FileChange>,
    pub properties: Vec<SpecChange>,
}

#[derive(Serialize, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Added,
    Removed,
    Updated,
}

#[derive(Serialize)]
pub struct InstanceChange {
    pub instance: String,
    pub status: Status,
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
    /// If a side does not render, only the specs are compared.
    pub diff: Diff,
    /// The warnings and notes that the change brings, or why a side does not render.
    pub findings: Result<Vec<Diagnostic>, Error>,
}

/// What becomes of the values of variables.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Values {
    Masked,
    Shown,
}

impl Diff {
    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.properties.is_empty()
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
    let first_deploy = pipeline::plan(&workspace, old, Depth::Render);
    let second_deploy = pipeline::plan_after(&workspace, new, Depth::Render, &first_deploy);
    let old = first_deploy.only()?;
    let new = second_deploy.only()?;
    // It is enough that one side has what is selected.
    if let Err(error) = pipeline::verify_selection(new)
        && pipeline::verify_selection(old).is_err()
    {
        return Err(error);
    }

    let mut diff = Diff {
        properties: specs::compare(old, new),
        ..Diff::default()
    };
    let rendered = pipeline::render(&workspace, &[old, new], Purpose::Render)?;
    let findings = findings::worth_showing(
        &findings::Side::of(old, &rendered[0]),
        &findings::Side::of(new, &rendered[1]),
    );
    let [Ok(before), Ok(after)] = &rendered[..] else {
        let findings = Err(Error::invalid(findings));
        return Ok(Comparison { diff, findings });
    };
    let sides = Sides {
        old: Files::of(old, before),
        new: Files::of(new, after),
        values,
    };
    sides.compare(&workspace, &mut diff)?;
    Ok(Comparison {
        diff,
        findings: Ok(findings),
    })
}
