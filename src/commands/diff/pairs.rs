//! Which deployment of OLD each deployment of NEW is compared with.

use super::result::Diff;
use super::{Status, untouched};
use crate::diagnostic::{Diagnostic, Error};
use crate::inputs::project::Project;
use crate::pipeline::{Planned, PlannedProject};

pub struct Pair<'a> {
    /// None for a deployment that does not exist yet.
    pub old: Option<&'a Planned<'a>>,
    pub new: &'a Planned<'a>,
}

/// False if its Director says that it does not exist.
fn is_deployed(planned: &Planned<'_>) -> bool {
    planned
        .loaded
        .plan_input
        .on_director
        .as_ref()
        .is_none_or(|state| state.exists)
}

/// Keeps the jobs of the groups that are equal on both sides from running.
pub fn skip_untouched_groups(
    project: &Project,
    old: &mut PlannedProject<'_>,
    new: &mut PlannedProject<'_>,
) {
    for after in &mut new.planned {
        if let Some(position) = old.position_of(project, &after.loaded) {
            let before = &mut old.planned[position];
            after.skipped_groups = untouched::groups(before, after);
            before.skipped_groups.clone_from(&after.skipped_groups);
        }
    }
}

/// The deployments that can be compared. `project` is NEW.
pub fn comparable<'a>(
    project: &Project,
    old: &'a PlannedProject<'a>,
    new: &'a PlannedProject<'a>,
) -> Vec<Pair<'a>> {
    let mut pairs = Vec::new();
    for after in &new.planned {
        if old
            .stopped
            .iter()
            .all(|it| it.member.name != after.loaded.member.name)
        {
            let position = old.position_of(project, &after.loaded);
            pairs.push(Pair {
                old: position
                    .map(|position| &old.planned[position])
                    .filter(|before| is_deployed(before)),
                new: after,
            });
        }
    }
    pairs
}

/// The diffs of the others: those that a side cannot load, and those that only OLD lists.
pub fn others(
    pairs: &[Pair<'_>],
    old: &PlannedProject<'_>,
    new: &PlannedProject<'_>,
) -> Result<Vec<Diff>, Error> {
    let mut diffs: Vec<Diff> = Vec::new();
    for stopped in new.stopped.iter().chain(&old.stopped) {
        let error = stopped.to_error();
        if !error.diagnostics().iter().any(Diagnostic::is_error) {
            return Err(error);
        }
        if diffs.iter().all(|diff| diff.name != stopped.member.name) {
            diffs.push(Diff {
                name: stopped.member.name.clone(),
                diagnostics: error.diagnostics().to_vec(),
                ..Diff::default()
            });
        }
    }
    for before in &old.planned {
        let name = &before.loaded.member.name;
        let is_paired = pairs
            .iter()
            .any(|pair| pair.old.is_some_and(|it| std::ptr::eq(it, before)));
        if !is_paired && is_deployed(before) && diffs.iter().all(|diff| diff.name != *name) {
            let sentence =
                "the project no longer lists it, but it runs until `bosh delete-deployment`";
            diffs.push(Diff {
                name: name.clone(),
                deployment: Some(Status::Removed),
                unknown: vec![sentence.to_owned()],
                complete: true,
                ..Diff::default()
            });
        }
    }
    Ok(diffs)
}
