//! Why an instance restarts, besides its files: other jobs, or other code and packages for them.

use indexmap::IndexSet;

use super::{Action, Cause, Reason, change_of};
use crate::bosh::manifest::Name;
use crate::bosh::plan::PlannedJob;
use crate::bosh::release::Release;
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
    if let Some(detail) = change_of(
        sides,
        &format!("release {release}"),
        [old, new].map(JobOnInstance::version),
    ) {
        return (!has_same_fingerprints(old, new))
            .then(|| Action::Restart.because(Cause::Release, detail));
    }
    let is_edited = !old.planned.job()?.has_same_source(new.planned.job()?);
    is_edited.then(|| Action::Restart.because(Cause::Job, format!("the source of job {job}")))
}

/// A new release version restarts no job whose source and package fingerprints are unchanged.
fn has_same_fingerprints(old: JobOnInstance<'_>, new: JobOnInstance<'_>) -> bool {
    let ([Some(before), Some(after)], [Some(former), Some(job)]) = (
        [old, new].map(JobOnInstance::exact_release),
        [old, new].map(|side| side.planned.job()),
    ) else {
        return false;
    };
    let mut packages = job
        .spec
        .items_of("packages")
        .iter()
        .map(|package| package.key_text());
    former.has_same_source(job)
        && packages.all(|name| {
            before
                .package_closure(&name)
                .is_some_and(|closure| Some(closure) == after.package_closure(&name))
        })
}

impl<'a> JobOnInstance<'a> {
    fn version(self) -> Option<Name> {
        self.on
            .plan_input
            .deployment
            .release_version(self.planned.entry.release.as_ref()?)
    }

    /// The supplied release, if it is known to be the version that the manifest names.
    fn exact_release(self) -> Option<&'a Release> {
        let release = self
            .on
            .plan_input
            .release(self.planned.entry.release.as_ref()?)?;
        (release.version.as_deref() == Some(self.version()?.as_str())).then_some(release)
    }
}
