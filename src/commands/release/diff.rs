//! `jobsmith release diff`: what a new version of a release means for the manifests that use it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use serde_json::Value as Json;

use super::needs::{JobNeeds, TemplateReader};
use crate::bosh::plan::properties::is_within;
use crate::bosh::release::{ConsumedLink, Job, ProvidedLink};
use crate::commands::diff::changes::{self, Change};
use crate::commands::diff::specs::{self, PropertyChange};
use crate::diagnostic::Error;
use crate::inputs::revision;
use crate::render::Need;
use crate::yaml::Node;

/// Two defaults that together are longer than this are compared part by part.
const MAX_SHOWN_DEFAULTS: usize = 100;

#[derive(Serialize)]
pub struct JobChange {
    pub impact: Impact,
    pub job: String,
    pub detail: String,
    /// What differs inside a long default.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub inside: Vec<Change>,
}

#[derive(Serialize, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
pub enum Impact {
    /// A manifest that worked may fail, or lose a setting.
    Breaking,
    /// A manifest that works may deploy something else.
    Changed,
    Added,
}

/// The changes, with the breaking changes first.
pub fn run(old: &Path, new: &Path, reader: &mut TemplateReader) -> Result<Vec<JobChange>, Error> {
    let before = jobs_at(old)?;
    let after = jobs_at(new)?;
    let mut changes = Vec::new();
    for name in before
        .keys()
        .chain(after.keys().filter(|name| !before.contains_key(*name)))
    {
        let own = match (before.get(name), after.get(name)) {
            (Some(old), Some(new)) if old.has_same_source(new) => continue,
            (Some(old), Some(new)) => {
                changes.extend(of_properties(old, new, reader));
                [of_provided(old, new), of_consumed(old, new)].concat()
            }
            (Some(_), None) => vec![(Impact::Breaking, "the job is removed".to_owned())],
            (None, _) => vec![(Impact::Added, "the job is new".to_owned())],
        };
        for (impact, detail) in own {
            changes.push(JobChange::new(name, impact, detail));
        }
    }
    changes.sort_by_key(|change| change.impact);
    Ok(changes)
}

impl JobChange {
    fn new(job: &str, impact: Impact, detail: String) -> Self {
        Self {
            impact,
            job: job.to_owned(),
            detail,
            inside: Vec::new(),
        }
    }
}

/// A version that is no path is a git revision of the release in the working folder.
fn jobs_at(version: &Path) -> Result<BTreeMap<String, Arc<Job>>, Error> {
    if version.exists() {
        return super::jobs(version);
    }
    let name = version.to_string_lossy();
    let Some(tree) = revision::of_working_folder(&name)? else {
        return Err(Error::usage(format!(
            "cannot read {}: it is no file, folder or git revision",
            Error::printable_path(version)
        )));
    };
    match tree
        .on_disk(Path::new("./jobs"))?
        .as_deref()
        .and_then(Path::parent)
    {
        Some(release) => super::jobs(release),
        None => Err(Error::usage(format!(
            "at `{name}`, this folder has no jobs/"
        ))),
    }
}

fn of_properties(old: &Job, new: &Job, reader: &mut TemplateReader) -> Vec<JobChange> {
    let (before, after) = (reader.needs_of(old), reader.needs_of(new));
    let mut changes = Vec::new();
    let mut add = |name: &str, impact: Impact, what: &str, inside: Vec<Change>| {
        let change = JobChange::new(&new.name, impact, format!("property {name} {what}"));
        changes.push(JobChange { inside, ..change });
    };
    for (name, kind) in specs::of_job(old, new) {
        let (impact, what) = match kind {
            PropertyChange::Added { .. } => of_added(name, old, &before, &after),
            PropertyChange::Removed
            | PropertyChange::Renamed {
                declared: false, ..
            } if new.properties.keys().any(|own| is_within(name, own)) => {
                (Impact::Changed, "is now a part of another".to_owned())
            }
            PropertyChange::Removed => (Impact::Breaking, "is removed".to_owned()),
            PropertyChange::Renamed { to, declared: true } => {
                (Impact::Breaking, format!("is now {to}"))
            }
            PropertyChange::Renamed { to, .. } => (
                Impact::Breaking,
                format!("is removed, and is probably now {to}"),
            ),
            PropertyChange::DefaultChanged { old, new } if new.is_null() => {
                match after.need(name) {
                    Need::Never => (
                        Impact::Changed,
                        format!("loses its default {old}, and is optional"),
                    ),
                    _ => (Impact::Breaking, format!("loses its default {old}")),
                }
            }
            PropertyChange::DefaultChanged { old, new } => {
                if let Some(inside) = inside_long_default(&old, &new) {
                    add(name, Impact::Changed, "has another default", inside);
                    continue;
                }
                (
                    Impact::Changed,
                    format!("has another default: {old} -> {new}"),
                )
            }
        };
        add(name, impact, &what, Vec::new());
    }
    for (name, former) in &old.properties {
        if former.default.is_null() && after.is_required(name) && !before.is_required(name) {
            add(name, Impact::Breaking, "is now required", Vec::new());
        }
    }
    changes
}

fn of_added(
    name: &str,
    old: &Job,
    before: &JobNeeds<'_>,
    after: &JobNeeds<'_>,
) -> (Impact, String) {
    // A manifest has set it already if a part of it was required.
    let was_set = old
        .properties
        .keys()
        .any(|own| is_within(own, name) && before.is_required(own));
    if after.is_required(name) && !was_set {
        (Impact::Breaking, "is new, and required".to_owned())
    } else {
        (Impact::Added, "is new".to_owned())
    }
}

fn inside_long_default(old: &Json, new: &Json) -> Option<Vec<Change>> {
    let is_long = old.to_string().len() + new.to_string().len() > MAX_SHOWN_DEFAULTS;
    let [old, new] = [old, new].map(Node::from_json);
    let has_parts = |value: &Node| value.is_collection() || value.key_text().contains('\n');
    (is_long && has_parts(&old) && has_parts(&new)).then(|| changes::between_values("", &old, &new))
}

fn of_provided(old: &Job, new: &Job) -> Vec<(Impact, String)> {
    let mut changes = Vec::new();
    for former in &old.provides {
        let name = &former.name;
        let Some(link) = new.provides.iter().find(|link| link.name == *name) else {
            changes.push((
                Impact::Breaking,
                format!("link {name} is no longer provided"),
            ));
            continue;
        };
        if link.kind != former.kind {
            changes.push((
                Impact::Breaking,
                format!(
                    "provided link {name} has another type: {} -> {}",
                    former.kind, link.kind
                ),
            ));
        }
        for property in carried_only_by(former, link) {
            changes.push((
                Impact::Breaking,
                format!("provided link {name} no longer carries {property}"),
            ));
        }
        for property in carried_only_by(link, former) {
            changes.push((
                Impact::Added,
                format!("provided link {name} now carries {property}"),
            ));
        }
    }
    for link in new
        .provides
        .iter()
        .filter(|link| old.provides.iter().all(|former| former.name != link.name))
    {
        changes.push((Impact::Added, format!("link {} is now provided", link.name)));
    }
    changes
}

fn carried_only_by(link: &ProvidedLink, other: &ProvidedLink) -> Vec<String> {
    let mut names: Vec<String> = link
        .properties
        .iter()
        .map(|name| name.key_text().into_owned())
        .collect();
    names.retain(|name| {
        !other
            .properties
            .iter()
            .any(|theirs| is_within(name, &theirs.key_text()))
    });
    names
}

fn of_consumed(old: &Job, new: &Job) -> Vec<(Impact, String)> {
    let mut changes = Vec::new();
    for link in &new.consumes {
        let former = old.consumes.iter().find(|former| former.name == link.name);
        if let Some((impact, what)) = change_of_consumed(former, link) {
            changes.push((impact, format!("consumed link {} {what}", link.name)));
        }
    }
    for former in old
        .consumes
        .iter()
        .filter(|former| new.consumes.iter().all(|link| link.name != former.name))
    {
        changes.push((
            Impact::Changed,
            format!("link {} is no longer consumed", former.name),
        ));
    }
    changes
}

fn change_of_consumed(
    former: Option<&ConsumedLink>,
    link: &ConsumedLink,
) -> Option<(Impact, String)> {
    Some(match former {
        None if link.optional => (Impact::Added, "is new, and optional".to_owned()),
        None => (Impact::Breaking, "is new, and required".to_owned()),
        Some(former) if former.kind != link.kind => (
            Impact::Breaking,
            format!("has another type: {} -> {}", former.kind, link.kind),
        ),
        Some(former) if former.optional == link.optional => return None,
        Some(_) if link.optional => (Impact::Changed, "is now optional".to_owned()),
        Some(_) => (Impact::Breaking, "is now required".to_owned()),
    })
}
