//! The sections that say what the deploy does: the plan, releases, stemcells and variables.

use indexmap::IndexMap;

use super::ranges::ranges;
use super::{Line, Mark, Section};
use crate::commands::diff::inventory::ItemChange;
use crate::commands::diff::plan::{Action, Cause};
use crate::commands::diff::{Diff, InstanceChange, ProjectDiff, Status};
use crate::diagnostic::wording;

/// A list that is longer than this is wrapped.
const WIDTH: usize = 90;

pub fn data_loss(diff: &Diff) -> Section {
    let mut by_detail: IndexMap<String, Vec<&String>> = IndexMap::new();
    for change in &diff.instances {
        for reason in change.reasons.iter().filter(|reason| reason.loses_disk) {
            let outcome = if change.action == Action::Delete {
                "deleted, since "
            } else {
                ""
            };
            by_detail
                .entry(format!("{outcome}{}", reason.detail))
                .or_default()
                .push(&change.instance);
        }
    }
    let mut lines = Vec::new();
    for (detail, instances) in by_detail {
        lines.push(Line::new(
            Mark::Danger,
            format!("{}: {detail}", ranges(instances)),
        ));
    }
    Section::new("DATA LOSS: persistent disks are orphaned", lines)
}

/// The sections that are not empty.
pub fn sections(diff: &Diff) -> Vec<Section> {
    let (errands, services): (Vec<_>, Vec<_>) =
        diff.instances.iter().partition(|change| change.errand);
    let unknown = diff
        .unknown
        .iter()
        .flat_map(|sentence| wrapped(Mark::Unknown, sentence));
    let links = diff
        .links
        .iter()
        .flat_map(|sentence| wrapped(Status::Updated.into(), sentence));
    let mut sections = vec![
        Section::new("plan", actions(&services)),
        Section::new("errands, when they next run", actions(&errands)),
        Section::new("releases", diff.releases.iter().map(item).collect()),
        Section::new("stemcells", diff.stemcells.iter().map(item).collect()),
        Section::new("variables", diff.variables.iter().map(item).collect()),
        Section::new("links of other deployments", links.collect()),
        Section::new("not known offline", unknown.collect()),
        Section::new(
            "not evaluated, since the change does not touch them",
            wrapped(Mark::None, &diff.skipped_groups.join(", ")),
        ),
    ];
    sections.retain(|section| !section.lines.is_empty());
    sections
}

/// Instances with the same action and reasons share an entry. The most disruptive comes first.
fn actions(changes: &[&InstanceChange]) -> Vec<Line> {
    let mut shared: IndexMap<(Action, Vec<&str>), Vec<&String>> = IndexMap::new();
    for change in changes {
        shared
            .entry((change.action, main_reasons(change)))
            .or_default()
            .push(&change.instance);
    }
    shared.sort_by_key(|(action, _), _| *action);
    let mut lines = Vec::new();
    for ((action, reasons), instances) in shared {
        let (mark, verb) = match action {
            Action::Delete => (Status::Removed, "delete"),
            Action::Create => (Status::Added, "create"),
            Action::Detach => (Status::Updated, "delete the VM, but not the disk, of"),
            Action::Recreate => (Status::Updated, "recreate"),
            Action::ChangeDisk => (Status::Updated, "change the disk of"),
            Action::Restart => (Status::Updated, "restart"),
            Action::Update => (Status::Updated, "update, with no restart,"),
        };
        lines.extend(wrapped(
            mark.into(),
            &format!("{verb} {}", ranges(instances)),
        ));
        lines.extend(
            reasons
                .iter()
                .map(|reason| Line::new(Mark::None, format!("    {reason}"))),
        );
    }
    lines
}

/// Leaves out most reasons for a lesser action, such as for a restart of a VM that is recreated.
fn main_reasons(change: &InstanceChange) -> Vec<&str> {
    let mut details = Vec::new();
    for reason in &change.reasons {
        if reason.action == change.action || matches!(reason.cause, Cause::Disk | Cause::Group) {
            details.push(reason.detail.as_str());
        }
    }
    details
}

fn wrapped(mark: Mark, list: &str) -> Vec<Line> {
    let mut rows: Vec<String> = Vec::new();
    for piece in list.split_inclusive(", ") {
        match rows.last_mut() {
            Some(row) if row.len() + piece.len() <= WIDTH => row.push_str(piece),
            _ => rows.push(piece.to_owned()),
        }
    }
    let mut lines = Vec::new();
    for row in rows.iter().map(|row| row.trim_end()) {
        if lines.is_empty() {
            lines.push(Line::new(mark, row));
        } else {
            lines.push(Line::new(Mark::None, format!("  {row}")));
        }
    }
    lines
}

fn item(change: &ItemChange) -> Line {
    let text = [&change.detail, &change.new, &change.old]
        .into_iter()
        .flatten()
        .next();
    Line::new(
        change.status,
        format!("{}: {}", change.name, text.map_or("", String::as_str)),
    )
}

/// The summary of each deployment.
pub fn deployments(project: &ProjectDiff) -> Section {
    let mut lines = Vec::new();
    for diff in project.deployments() {
        let name = diff.name().unwrap_or_default();
        lines.push(match diff.deployment {
            _ if diff.is_empty() && diff.complete => {
                Line::new(Mark::None, format!("{name}: no change"))
            }
            status => Line::new(
                status.unwrap_or(Status::Updated),
                format!("{name}: {}", summary(diff)),
            ),
        });
    }
    Section::new("deployments", lines)
}

pub fn summary(diff: &Diff) -> String {
    if diff.deployment == Some(Status::Removed) {
        return "no longer in the project".to_owned();
    }
    let mut text = if diff.is_of_values {
        format!("{} changed", wording::count(diff.files.len(), "file"))
    } else {
        summary_of_instances(diff)
    };
    if !diff.complete {
        text += "; incomplete, since there are errors";
    }
    text
}

fn summary_of_instances(diff: &Diff) -> String {
    let (errands, services): (Vec<_>, Vec<_>) =
        diff.instances.iter().partition(|change| change.errand);
    let [added, removed, updated] =
        [Status::Added, Status::Removed, Status::Updated].map(|status| {
            services
                .iter()
                .filter(|change| change.status == status)
                .count()
        });
    let mut text = format!(
        "{} added, {removed} removed, {updated} updated",
        wording::count(added, "instance")
    );
    let recreated = services
        .iter()
        .filter(|change| change.action == Action::Recreate)
        .count();
    if recreated > 0 {
        text += &format!(" ({recreated} recreated)");
    }
    if !errands.is_empty() {
        text += &format!("; {} changed", wording::count(errands.len(), "errand"));
    }
    let losing = services.iter().filter(|change| change.loses_disk).count();
    if losing > 0 {
        text += &format!("; DATA LOSS on {}", wording::count(losing, "instance"));
    }
    text
}
