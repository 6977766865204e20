//! How the properties of each job differ between two releases.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value as Json;

use crate::bosh::plan::{PlannedJob, properties};
use crate::bosh::release::{Job, Property};
use crate::diagnostic::wording;
use crate::pipeline::Planned;

/// The score from which a rename is likely. An equal description alone is enough to reach it.
const MIN_SIMILARITY: f64 = 0.7;

#[derive(Serialize)]
pub struct SpecChange {
    pub job: String,
    /// The old name, if it is renamed.
    pub property: String,
    #[serde(flatten)]
    pub kind: PropertyChange,
    /// Where the new manifest sets `property`.
    pub set_at: Option<String>,
}

#[derive(Serialize)]
#[serde(tag = "change", rename_all = "kebab-case")]
pub enum PropertyChange {
    Added {
        default: Json,
    },
    Removed,
    /// `declared` is true if the spec has `renamed_from`, and false if the rename is a guess.
    Renamed {
        to: String,
        declared: bool,
    },
    DefaultChanged {
        old: Json,
        new: Json,
    },
}

/// A selected job, with each group's use of it.
struct UsedJob<'a> {
    job: &'a Job,
    uses: Vec<&'a PlannedJob>,
}

/// A removed name, and a name that it may have become.
struct Rename<'a> {
    from: &'a String,
    to: &'a String,
    /// Infinite for a declared rename.
    score: f64,
}

pub fn compare(old: &Planned<'_>, new: &Planned<'_>) -> Vec<SpecChange> {
    let before = by_name(old);
    let mut changes = Vec::new();
    for (name, UsedJob { job, uses }) in by_name(new) {
        let Some(former) = before.get(name) else {
            continue;
        };
        for (property, kind) in of_job(former.job, job) {
            let key = uses
                .iter()
                .find_map(|planned| properties::key_of(&planned.given, property));
            changes.push(SpecChange {
                job: name.to_owned(),
                property: property.clone(),
                kind,
                set_at: key.map(|key| key.span.to_string()),
            });
        }
    }
    changes
}

fn by_name<'a>(side: &'a Planned<'_>) -> IndexMap<&'a str, UsedJob<'a>> {
    let mut jobs = IndexMap::new();
    for selected in side.selected_jobs() {
        if let Some(job) = selected.planned.job() {
            let used = jobs.entry(job.name.as_str()).or_insert(UsedJob {
                job,
                uses: Vec::new(),
            });
            used.uses.push(selected.planned);
        }
    }
    jobs
}

fn only_in<'a>(job: &'a Job, other: &Job) -> IndexMap<&'a String, &'a Property> {
    let own = job.properties.iter();
    own.filter(|(name, _)| !other.properties.contains_key(*name))
        .collect()
}

pub fn of_job<'a>(old: &'a Job, new: &'a Job) -> Vec<(&'a String, PropertyChange)> {
    let mut removed = only_in(old, new);
    let mut added = only_in(new, old);
    let mut changes = Vec::new();
    for Rename { from, to, score } in likely_renames(old, new) {
        let declared = score.is_infinite();
        if (declared || added.contains_key(to)) && removed.shift_remove(from).is_some() {
            added.shift_remove(to);
            changes.push((
                from,
                PropertyChange::Renamed {
                    to: to.clone(),
                    declared,
                },
            ));
            if let Some(kind) = default_change(&old.properties[from], &new.properties[to]) {
                changes.push((to, kind));
            }
        }
    }
    for name in removed.into_keys() {
        changes.push((name, PropertyChange::Removed));
    }
    for (name, property) in added {
        let default = property.default.to_json();
        changes.push((name, PropertyChange::Added { default }));
    }
    for (name, property) in &new.properties {
        if let Some(former) = old.properties.get(name)
            && let Some(kind) = default_change(former, property)
        {
            changes.push((name, kind));
        }
    }
    changes
}

fn default_change(old: &Property, new: &Property) -> Option<PropertyChange> {
    if old.default == new.default {
        return None;
    }
    Some(PropertyChange::DefaultChanged {
        old: old.default.to_json(),
        new: new.default.to_json(),
    })
}

/// The likeliest first.
fn likely_renames<'a>(old: &'a Job, new: &'a Job) -> Vec<Rename<'a>> {
    let mut renames = Vec::new();
    for (from, former) in only_in(old, new) {
        for (to, property) in &new.properties {
            let score = if property.renamed_from.contains(from) {
                f64::INFINITY
            } else if old.properties.contains_key(to) {
                continue;
            } else {
                let same_text =
                    !former.description.is_empty() && former.description == property.description;
                name_score(from, to) + f64::from(same_text)
            };
            if score >= MIN_SIMILARITY {
                renames.push(Rename { from, to, score });
            }
        }
    }
    renames.sort_by(|a, b| b.score.total_cmp(&a.score));
    renames
}

fn name_score(from: &str, to: &str) -> f64 {
    // A long common parent would make any two siblings look alike.
    let steps = from.split_inclusive('.').zip(to.split_inclusive('.'));
    let shared = steps
        .take_while(|(a, b)| a == b)
        .map(|(step, _)| step.len())
        .sum();
    let likeness = wording::similarity(&from[shared..], &to[shared..]);
    let is_moved = from.rsplit('.').next() == to.rsplit('.').next();
    if is_moved {
        likeness + MIN_SIMILARITY / 2.0
    } else {
        likeness
    }
}
