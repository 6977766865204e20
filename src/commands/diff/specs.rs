//! How the properties of each job differ between two releases.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value as Json;

use crate::bosh::plan::{PlannedJob, properties};
use crate::bosh::release::{Job, Property};
use crate::diagnostic::wording;
use crate::pipeline::Prepared;

/// Names this alike, or the same description, make a rename likely.
const ALIKE: f64 = 0.7;

#[derive(Serialize)]
pub struct SpecChange {
    pub job: String,
    /// The old name, if it is renamed.
    pub property: String,
    #[serde(flatten)]
    pub kind: Kind,
    /// Where the new manifest sets `property`.
    pub set_at: Option<String>,
}

#[derive(Serialize)]
#[serde(tag = "change", rename_all = "kebab-case")]
pub enum Kind {
    Added {
        default: Json,
    },
    Removed,
    /// `declared` if the spec says so with `renamed_from`, and it is no guess.
    Renamed {
        to: String,
        declared: bool,
    },
    DefaultChanged {
        old: Json,
        new: Json,
    },
}

fn by_name<'a>(side: &'a Prepared<'_>) -> IndexMap<&'a str, (&'a Arc<Job>, Vec<&'a PlannedJob>)> {
    let mut jobs = IndexMap::new();
    for (planned, job) in side
        .inputs
        .selection
        .jobs(&side.plan)
        .into_iter()
        .filter_map(|(_, planned, _)| Some((planned, planned.job()?)))
    {
        jobs.entry(job.name.as_str())
            .or_insert((job, Vec::new()))
            .1
            .push(planned);
    }
    jobs
}

pub fn compare(old: &Prepared<'_>, new: &Prepared<'_>) -> Vec<SpecChange> {
    let (before, mut changes) = (by_name(old), Vec::new());
    for (name, (job, uses)) in by_name(new) {
        let Some((former, _)) = before.get(name) else {
            continue;
        };
        changes.extend(of_job(former, job).into_iter().map(|(property, kind)| {
            let set_at = uses
                .iter()
                .find_map(|planned| properties::key_of(&planned.given, property))
                .map(|key| key.span.to_string());
            SpecChange {
                job: name.to_owned(),
                property: property.clone(),
                kind,
                set_at,
            }
        }));
    }
    changes
}

fn of_job<'a>(old: &'a Job, new: &'a Job) -> Vec<(&'a String, Kind)> {
    let only_in = |job: &'a Job, other: &Job| -> IndexMap<&'a String, &'a Property> {
        job.properties
            .iter()
            .filter(|(name, _)| !other.properties.contains_key(*name))
            .collect()
    };
    let (mut removed, mut added) = (only_in(old, new), only_in(new, old));
    let mut pairs: Vec<(f64, &String, &String)> = Vec::new();
    for (from, former) in &removed {
        let scored = new.properties.iter().map(|(to, property)| {
            (
                rename_score(from, former, to, property, added.contains_key(to)),
                *from,
                to,
            )
        });
        pairs.extend(scored.filter(|(score, ..)| *score >= ALIKE));
    }
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));

    let mut changes = Vec::new();
    for (score, from, to) in pairs {
        let declared = score.is_infinite();
        if (declared || added.contains_key(to)) && removed.shift_remove(from).is_some() {
            added.shift_remove(to);
            changes.push((
                from,
                Kind::Renamed {
                    to: to.clone(),
                    declared,
                },
            ));
            changes.extend(
                default_change(&old.properties[from], &new.properties[to]).map(|kind| (to, kind)),
            );
        }
    }
    changes.extend(removed.into_keys().map(|name| (name, Kind::Removed)));
    changes.extend(added.into_iter().map(|(name, property)| {
        (
            name,
            Kind::Added {
                default: property.default.to_json(),
            },
        )
    }));
    changes.extend(new.properties.iter().filter_map(|(name, property)| {
        Some((name, default_change(old.properties.get(name)?, property)?))
    }));
    changes
}

fn default_change(old: &Property, new: &Property) -> Option<Kind> {
    (old.default != new.default).then(|| Kind::DefaultChanged {
        old: old.default.to_json(),
        new: new.default.to_json(),
    })
}

/// Infinite for a declared rename.
fn rename_score(from: &str, former: &Property, to: &str, property: &Property, is_new: bool) -> f64 {
    if property.renamed_from.iter().any(|old| old == from) {
        return f64::INFINITY;
    }
    let same_text = !former.description.is_empty() && former.description == property.description;
    // A long common parent would make any two siblings look alike.
    let shared = from
        .split_inclusive('.')
        .zip(to.split_inclusive('.'))
        .take_while(|(a, b)| a == b)
        .map(|(step, _)| step.len())
        .sum();
    let moved = from.rsplit('.').next() == to.rsplit('.').next();
    if is_new {
        wording::likeness(&from[shared..], &to[shared..])
            + f64::from(same_text)
            + if moved { ALIKE / 2.0 } else { 0.0 }
    } else {
        0.0
    }
}
