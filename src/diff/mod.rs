//! `jobsmith diff`: what would change on the VMs between two deployments.

pub mod changes;
pub mod present;
mod specs;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use indexmap::IndexMap;
use serde::Serialize;

use changes::Change;
use specs::SpecChange;

use crate::check::Depth;
use crate::diagnostic::{Diagnostic, Error};
use crate::inputs::Inputs;
use crate::output::Rendered;
use crate::pipeline::{self, Prepared};
use crate::progress::Progress;
use crate::redact::Redactor;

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
}

pub struct Outcome {
    /// If a side does not render, only the specs are compared.
    pub diff: Diff,
    /// The new side's warnings and notes, or why a side does not render.
    pub findings: Result<Vec<Diagnostic>, Error>,
}

pub fn compare(old: &Inputs, new: &Inputs, redact: bool, progress: Progress<'_>) -> Result<Outcome, Error> {
    let old_releases = old.open_releases()?;
    let same_releases = (&old.releases, &old.release_folders) == (&new.releases, &new.release_folders);
    let new_releases = if same_releases { Arc::clone(&old_releases) } else { new.open_releases()? };
    let sides =
        [pipeline::prepare(old, old_releases, Depth::Render)?, pipeline::prepare(new, new_releases, Depth::Render)?];
    let [old, new]: &[Prepared<'_>; 2] = &sides;
    new.verify_selection().or_else(|error| old.verify_selection().or(Err(error)))?;

    let mut diff = Diff { properties: specs::compare(old, new), ..Diff::default() };
    let mut rendered = pipeline::render_together(&[old, new], false, progress)?;
    let findings = match (rendered.remove(0), rendered.remove(0)) {
        (Ok(before), Ok(after)) => {
            let redactor = if redact {
                Redactor::of_variables(sides.iter().map(|side| &side.loaded.variables))
            } else {
                Redactor::default()
            };
            diff.compare_files(&before, &after, &redactor);
            Ok(after.diagnostics().to_vec())
        }
        (Err(error), Ok(_)) | (Ok(_), Err(error)) => Err(error),
        (Err(first), Err(second)) => Err(second.after(first.diagnostics().to_vec())),
    };
    Ok(Outcome { diff, findings })
}

type Instance<'a> = (&'a str, usize);

fn contents(rendered: &Rendered) -> BTreeMap<(&str, &str, Instance<'_>), &[u8]> {
    rendered
        .jobs
        .iter()
        .flat_map(|job| {
            job.files.iter().map(move |(destination, content)| {
                ((job.name.as_str(), &**destination, (job.group.as_str(), job.index)), &**content)
            })
        })
        .collect()
}

impl Diff {
    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.properties.is_empty()
    }

    fn compare_files(&mut self, old: &Rendered, new: &Rendered, redactor: &Redactor) {
        let (before, after) = (contents(old), contents(new));
        let name = |(group, index): Instance<'_>| redactor.apply(group) + &format!("/{index}");
        let mut known: HashMap<(&str, &[u8], &[u8]), Vec<Change>> = HashMap::new();
        let mut shared: IndexMap<(&str, &str, Status, Vec<Change>), Vec<String>> = IndexMap::new();
        let mut touched = BTreeSet::new();
        for key @ &(job, destination, instance) in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
            let (status, changes) = match (before.get(key), after.get(key)) {
                (Some(old), Some(new)) if old == new => continue,
                (Some(old), Some(new)) => (
                    Status::Updated,
                    known
                        .entry((destination, old, new))
                        .or_insert_with(|| changes::between(destination, old, new, redactor))
                        .clone(),
                ),
                (None, _) => (Status::Added, Vec::new()),
                (_, None) => (Status::Removed, Vec::new()),
            };
            shared.entry((job, destination, status, changes)).or_default().push(name(instance));
            touched.insert(instance);
        }
        let [were, are] = [&before, &after]
            .map(|side| side.keys().map(|(.., instance)| *instance).collect::<BTreeSet<Instance<'_>>>());
        let status = |instance: &Instance<'_>| match (were.contains(instance), are.contains(instance)) {
            (false, _) => Status::Added,
            (_, false) => Status::Removed,
            _ => Status::Updated,
        };
        self.instances = touched
            .into_iter()
            .map(|instance| InstanceChange { instance: name(instance), status: status(&instance) })
            .collect();
        let file =
            |((job, destination, status, changes), instances): ((&str, &str, Status, Vec<Change>), Vec<String>)| {
                FileChange { job: job.to_owned(), destination: destination.to_owned(), status, instances, changes }
            };
        self.files = shared.into_iter().map(file).collect();
    }
}
