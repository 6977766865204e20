//! `jobsmith diff`: what would change on the VMs between two deployments.

pub mod changes;
pub mod present;
mod specs;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use indexmap::IndexMap;
use serde::Serialize;

use changes::Change;
use specs::SpecChange;

use crate::base::progress::Progress;
use crate::diagnostic::{Diagnostic, Error};
use crate::inputs::Inputs;
use crate::output::Rendered;
use crate::pipeline::{self, Prepared};
use crate::rules::Depth;
use crate::secrets::redact::Redactor;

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
    /// The warnings and notes that the change brings, or why a side does not render.
    pub findings: Result<Vec<Diagnostic>, Error>,
}

pub fn compare(
    old: &Inputs,
    new: &Inputs,
    redact: bool,
    progress: Progress<'_>,
) -> Result<Outcome, Error> {
    let old_releases = old.open_releases()?;
    let same_releases =
        (&old.releases, &old.release_folders) == (&new.releases, &new.release_folders);
    let new_releases = if same_releases {
        Arc::clone(&old_releases)
    } else {
        new.open_releases()?
    };
    let sides = [
        pipeline::prepare(old, old_releases, Depth::Render)?,
        pipeline::prepare(new, new_releases, Depth::Render)?,
    ];
    let [old, new]: &[Prepared<'_>; 2] = &sides;
    new.verify_selection()
        .or_else(|error| old.verify_selection().or(Err(error)))?;

    let mut diff = Diff {
        properties: specs::compare(old, new),
        ..Diff::default()
    };
    let mut rendered = pipeline::render_together(&[old, new], false, progress)?;
    let (before, after) = (rendered.remove(0), rendered.remove(0));
    let [old_findings, new_findings] = [&before, &after].map(|side| {
        side.as_ref()
            .map_or_else(Error::diagnostics, Rendered::diagnostics)
    });
    let findings = worth_showing(old_findings, new_findings);
    let findings = if let (Ok(before), Ok(after)) = (&before, &after) {
        let redactor = if redact {
            Redactor::of_variables(sides.iter().map(|side| &side.loaded.variables))
        } else {
            Redactor::default()
        };
        diff.compare_files(before, after, &redactor);
        Ok(findings)
    } else {
        Err(Error::invalid(findings))
    };
    Ok(Outcome { diff, findings })
}

/// Errors, marked with their side unless both have them, and the warnings and notes that only the new side has.
fn worth_showing(old: &[Diagnostic], new: &[Diagnostic]) -> Vec<Diagnostic> {
    let [in_old, in_new] = [old, new].map(|side| {
        side.iter()
            .map(Diagnostic::message)
            .collect::<HashSet<&str>>()
    });
    let marked = |finding: &Diagnostic, side: &str, is_shared: bool| {
        let mut finding = finding.clone();
        if finding.is_error() && !is_shared {
            finding = finding.with_prefix(&format!("in {side}, "));
        }
        finding
    };
    let only_old = old
        .iter()
        .filter(|finding| finding.is_error() && !in_new.contains(finding.message()));
    let news = new
        .iter()
        .filter(|finding| finding.is_error() || !in_old.contains(finding.message()));
    only_old
        .map(|finding| marked(finding, "OLD", false))
        .chain(news.map(|finding| marked(finding, "NEW", in_old.contains(finding.message()))))
        .collect()
}

/// A group and an index.
type Instance<'a> = (&'a str, usize);
/// A job, a destination, and what happens to that file.
type SharedChange<'a> = (&'a str, &'a str, Status, Vec<Change>);

fn contents(rendered: &Rendered) -> BTreeMap<(&str, &str, Instance<'_>), &[u8]> {
    rendered
        .jobs
        .iter()
        .flat_map(|job| {
            job.files.iter().map(move |(destination, content)| {
                (
                    (
                        job.name.as_str(),
                        &**destination,
                        (job.group.as_str(), job.index),
                    ),
                    &**content,
                )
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
        let mut known = HashMap::new();
        let mut shared: IndexMap<SharedChange<'_>, Vec<String>> = IndexMap::new();
        let mut touched = BTreeSet::new();
        for key @ &(job, destination, instance) in
            before.keys().chain(after.keys()).collect::<BTreeSet<_>>()
        {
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
            shared
                .entry((job, destination, status, changes))
                .or_default()
                .push(name(instance));
            touched.insert(instance);
        }
        let [were, are] = [&before, &after].map(|side| {
            side.keys()
                .map(|(.., instance)| *instance)
                .collect::<BTreeSet<Instance<'_>>>()
        });
        let status =
            |instance: &Instance<'_>| match (were.contains(instance), are.contains(instance)) {
                (false, _) => Status::Added,
                (_, false) => Status::Removed,
                _ => Status::Updated,
            };
        self.instances = touched
            .into_iter()
            .map(|instance| InstanceChange {
                instance: name(instance),
                status: status(&instance),
            })
            .collect();
        let file =
            |((job, destination, status, changes), instances): (SharedChange<'_>, Vec<String>)| {
                FileChange {
                    job: job.to_owned(),
                    destination: destination.to_owned(),
                    status,
                    instances,
                    changes,
                }
            };
        self.files = shared.into_iter().map(file).collect();
    }
}
