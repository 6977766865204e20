//! The instance groups whose templates get the same inputs on both sides, and so need not run.

use std::collections::HashSet;

use crate::bosh::plan::{PlannedGroup, PlannedJob};
use crate::pipeline::Planned;

pub fn groups(old: &Planned<'_>, new: &Planned<'_>) -> HashSet<String> {
    let mut names = HashSet::new();
    // A rotation changes a value that neither plan holds.
    let is_rotating = new.loaded.variables.rotation.iter().next().is_some();
    if is_rotating || old.plan.az_numbers != new.plan.az_numbers {
        return names;
    }
    for after in &new.plan.groups {
        let mut earlier = old.plan.groups.iter();
        if earlier.any(|before| before.name() == after.name() && is_same_group(before, after)) {
            names.insert(after.name().as_str().to_owned());
        }
    }
    names
}

fn is_same_group(old: &PlannedGroup, new: &PlannedGroup) -> bool {
    let [before, after] = [old, new].map(|group| {
        group
            .instances
            .iter()
            .map(|one| (&one.id, &one.spec, &one.vm))
    });
    before.eq(after)
        && old.unknowns == new.unknowns
        && old.jobs.len() == new.jobs.len()
        && old
            .jobs
            .iter()
            .zip(&new.jobs)
            .all(|(old, new)| is_same_job(old, new))
}

fn is_same_job(old: &PlannedJob, new: &PlannedJob) -> bool {
    let (Some(former), Some(job)) = (old.runnable_job(), new.runnable_job()) else {
        return false;
    };
    let [before, after] =
        [old, new].map(|job| job.links.iter().map(|(name, link)| (name, &link.content)));
    former.has_same_source(job)
        && old.properties == new.properties
        && old.release == new.release
        && old.own_spec_members == new.own_spec_members
        && before.eq(after)
}
