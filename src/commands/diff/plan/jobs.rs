//! Why an instance restarts, besides its files: other jobs, or other code and packages for them.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::{Action, Cause, Reason, change_of};
use crate::bosh::manifest::Name;
use crate::bosh::plan::{self, LinkResolution, PlannedJob};
use crate::bosh::release::{Release, version_fits};
use crate::commands::diff::files::FileComparison;
use crate::commands::diff::sides::{PlacedInstance, Sides};
use crate::diagnostic::wording;

#[derive(Clone, Copy)]
struct JobOnInstance<'a> {
    on: PlacedInstance<'a>,
    planned: &'a PlannedJob,
}

pub fn reasons(sides: &Sides<'_>, old: PlacedInstance<'_>, new: PlacedInstance<'_>) -> Vec<Reason> {
    let mut reasons = IndexSet::new();
    for (side, other, verb) in [(old, new, "removed"), (new, old, "added")] {
        for job in selected(sides, side).filter(|job| counterpart(other, *job).is_none()) {
            let detail = format!("job {} is {verb}", sides.shown(&job.planned.entry.name));
            reasons.insert(Action::Restart.because(Cause::Job, detail));
        }
    }
    for after in selected(sides, new) {
        if let Some(before) = counterpart(old, after) {
            reasons.extend(new_code(sides, before, after));
            if let [Some(former), Some(links)] =
                [before, after].map(|job| listed_links(job.planned))
                && former != links
            {
                let detail = format!(
                    "the names of the links of job {}",
                    sides.shown(&after.planned.entry.name)
                );
                reasons.insert(Action::Restart.because(Cause::Job, detail));
            }
        }
    }
    reasons.into_iter().collect()
}

/// For jobs whose files were not compared or depend on a variable, a change in properties or
/// links means a restart.
pub fn of_unrendered(
    sides: &Sides<'_>,
    files: &FileComparison<'_>,
    old: PlacedInstance<'_>,
    new: PlacedInstance<'_>,
) -> Option<Reason> {
    let mut changed = Vec::new();
    for after in selected(sides, new) {
        let name = &after.planned.entry.name;
        let Some(before) = counterpart(old, after) else {
            continue;
        };
        let is_touched = files
            .touched
            .get(&new.name())
            .is_some_and(|jobs| jobs.contains(name.as_str()));
        let is_hidden = !is_touched
            && files
                .with_hidden_changes
                .contains(&(new.name().group, name.as_str()));
        let is_unseen = files.uncompared.contains(&(new.name(), name.as_str()))
            && (has_other_inputs(before.planned, after.planned)
                || uses_a_rotated_variable(sides, after.planned));
        if is_hidden || is_unseen {
            changed.push(sides.shown(name));
        }
    }
    let detail = format!("properties or links of {}", wording::list(&changed));
    (!changed.is_empty()).then(|| Action::Restart.because(Cause::Job, detail))
}

fn uses_a_rotated_variable(sides: &Sides<'_>, job: &PlannedJob) -> bool {
    let rotation = &sides.new.loaded.variables.rotation;
    let mut trees = job
        .links
        .values()
        .map(|link| &link.content)
        .chain([&job.given]);
    trees.any(|tree| {
        tree.unknowns()
            .into_iter()
            .any(|unknown| rotation.affects(unknown))
    })
}

fn has_other_inputs(old: &PlannedJob, new: &PlannedJob) -> bool {
    if old.job().is_none() || new.job().is_none() {
        return old.given != new.given
            || old.entry.node.get("consumes") != new.entry.node.get("consumes");
    }
    let [before, after] = [old, new].map(|job| job.links.values().map(|link| &link.content));
    old.properties != new.properties || before.ne(after)
}

fn selected<'a>(
    sides: &Sides<'_>,
    on: PlacedInstance<'a>,
) -> impl Iterator<Item = JobOnInstance<'a>> {
    let jobs = on
        .planned
        .jobs
        .iter()
        .filter(|job| sides.selection().has_job(job.entry.name.as_str()));
    jobs.map(move |planned| JobOnInstance { on, planned })
}

fn counterpart<'a>(on: PlacedInstance<'a>, job: JobOnInstance<'_>) -> Option<JobOnInstance<'a>> {
    let planned = on
        .planned
        .jobs
        .iter()
        .find(|other| other.entry.name == job.planned.entry.name)?;
    Some(JobOnInstance { on, planned })
}

fn new_code(sides: &Sides<'_>, old: JobOnInstance<'_>, new: JobOnInstance<'_>) -> Option<Reason> {
    let job = sides.shown(&new.planned.entry.name);
    let releases = [old, new].map(|side| side.planned.entry.release.clone());
    if let Some(detail) = change_of(sides, &format!("the release of {job}"), releases) {
        return Some(Action::Restart.because(Cause::Release, detail));
    }
    let release = sides.shown_or_none(new.planned.entry.release.as_ref());
    let bump = change_of(
        sides,
        &format!("release {release}"),
        [old, new].map(JobOnInstance::version),
    );
    let detail = match (bump, what_differs(old, new)) {
        (_, Some(Difference::Nothing)) => return None,
        (Some(bump), _) => return Some(Action::Restart.because(Cause::Release, bump)),
        (None, Some(Difference::Source)) => format!("the source of job {job}"),
        (None, Some(Difference::Packages(names))) => {
            format!("packages of job {job}: {}", wording::list(names))
        }
        (None, None) => return None,
    };
    Some(Action::Restart.because(Cause::Job, detail))
}

enum Difference {
    Nothing,
    Source,
    Packages(Vec<String>),
}

/// None if the supplied releases do not tell.
fn what_differs(old: JobOnInstance<'_>, new: JobOnInstance<'_>) -> Option<Difference> {
    let (former, job) = (old.planned.job()?, new.planned.job()?);
    let releases = old.exact_release().zip(new.exact_release());
    let is_same_source = if former.is_spec_only || job.is_spec_only {
        let (before, after) = releases?;
        let by_record = |one: &Release, other: &Release| {
            other.job_has_fingerprint(&job.name, one.job_fingerprints.get(&job.name)?)
        };
        by_record(before, after).or_else(|| by_record(after, before))?
    } else {
        former.has_same_source(job)
    };
    if !is_same_source {
        return Some(Difference::Source);
    }
    // One folder cannot stand for two versions.
    let (before, after) = releases
        .filter(|(before, after)| before.path != after.path || before.version != after.version)?;
    let (before, after) = (
        before.package_fingerprints(former)?,
        after.package_fingerprints(job)?,
    );
    let mut names = BTreeSet::from_iter(before.keys().chain(after.keys()));
    names.retain(|name| before.get(*name) != after.get(*name));
    if names.is_empty() {
        return Some(Difference::Nothing);
    }
    Some(Difference::Packages(names.into_iter().cloned().collect()))
}

/// The Director writes these names and types to the job's `.bosh/links.json`. It counts a manual
/// link as one that the job provides.
fn listed_links(planned: &PlannedJob) -> Option<BTreeSet<(String, String)>> {
    let job = planned.job()?;
    let mut links = BTreeSet::new();
    for link in plan::provided_links(planned, job) {
        links.insert((planned.alias_of(&link.name), link.kind));
    }
    for link in &job.consumes {
        if planned
            .links
            .get(&link.name)
            .is_some_and(|own| matches!(own.resolution, LinkResolution::Manual))
        {
            links.insert((link.name.clone(), link.kind.clone()));
        }
    }
    Some(links)
}

impl<'a> JobOnInstance<'a> {
    fn version(self) -> Option<Name> {
        self.on
            .plan_input
            .deployment
            .release_version(self.planned.entry.release.as_ref()?)
    }

    /// The supplied release, unless it is known to be another version than the manifest names.
    fn exact_release(self) -> Option<&'a Release> {
        let release = self
            .on
            .plan_input
            .release(self.planned.entry.release.as_ref()?)?;
        let fits = |own: &String| {
            self.version()
                .is_none_or(|wanted| version_fits(wanted.as_str(), own))
        };
        release.version.as_ref().is_none_or(fits).then_some(release)
    }
}
