//! `jobsmith release diff`: what a new version of a release means for the manifests that use it.

use std::path::Path;

use anstyle::Style;
use serde::Serialize;

use crate::bosh::plan::properties::is_within;
use crate::bosh::release::{ConsumedLink, Job, ProvidedLink};
use crate::commands::diff::specs::{self, PropertyChange};
use crate::diagnostic::{Error, wording};

const VERSION: u32 = 1;
const HEADING: Style = Style::new().bold();

#[derive(Serialize)]
pub struct JobChange {
    pub impact: Impact,
    pub job: String,
    pub detail: String,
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
pub fn run(old: &Path, new: &Path) -> Result<Vec<JobChange>, Error> {
    let before = super::jobs(old)?;
    let after = super::jobs(new)?;
    let mut changes = Vec::new();
    for name in before
        .keys()
        .chain(after.keys().filter(|name| !before.contains_key(*name)))
    {
        let own = match (before.get(name), after.get(name)) {
            (Some(old), Some(new)) => [
                of_properties(old, new),
                of_provided(old, new),
                of_consumed(old, new),
            ]
            .concat(),
            (Some(_), None) => vec![(Impact::Breaking, "the job is removed".to_owned())],
            (None, _) => vec![(Impact::Added, "the job is new".to_owned())],
        };
        for (impact, detail) in own {
            changes.push(JobChange {
                impact,
                job: name.clone(),
                detail,
            });
        }
    }
    changes.sort_by_key(|change| change.impact);
    Ok(changes)
}

fn of_properties(old: &Job, new: &Job) -> Vec<(Impact, String)> {
    let mut changes = Vec::new();
    for (name, kind) in specs::of_job(old, new) {
        let (impact, what) = match kind {
            PropertyChange::Added { .. } => (Impact::Added, "is new".to_owned()),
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
                (Impact::Breaking, format!("loses its default {old}"))
            }
            PropertyChange::DefaultChanged { old, new } => (
                Impact::Changed,
                format!("has another default: {old} -> {new}"),
            ),
        };
        changes.push((impact, format!("property {name} {what}")));
    }
    changes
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

/// With colour codes.
pub fn human(changes: &[JobChange]) -> String {
    let mut text = String::new();
    let mut counts = Vec::new();
    for (impact, title) in [
        (Impact::Breaking, "breaking"),
        (Impact::Changed, "changed"),
        (Impact::Added, "added"),
    ] {
        let own: Vec<&JobChange> = changes
            .iter()
            .filter(|change| change.impact == impact)
            .collect();
        counts.push(format!("{} {title}", own.len()));
        if own.is_empty() {
            continue;
        }
        text += &format!("{HEADING}{title}{HEADING:#}\n");
        for JobChange { job, detail, .. } in own {
            text += &format!("  {}\n", wording::printable(&format!("{job}: {detail}")));
        }
        text.push('\n');
    }
    text + &counts.join(", ") + "\n"
}

pub fn json(changes: &[JobChange]) -> String {
    format!(
        "{:#}\n",
        serde_json::json!({"version": VERSION, "changes": changes})
    )
}
