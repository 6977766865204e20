//! The sections on jobs' properties and on files.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::ranges::ranges;
use super::{Line, Mark, Section};
use crate::commands::diff::changes::{Change, Location};
use crate::commands::diff::sides::change_text;
use crate::commands::diff::specs::{PropertyChange, SpecChange};
use crate::commands::diff::{Diff, Status};

pub fn sections(diff: &Diff) -> Vec<Section> {
    let mut by_job: IndexMap<&str, Vec<Line>> = IndexMap::new();
    for change in &diff.properties {
        by_job
            .entry(&change.job)
            .or_default()
            .push(property(change));
    }
    let mut sections = Vec::new();
    for (job, lines) in by_job {
        sections.push(Section::new(format!("properties of job {job}"), lines));
    }
    sections.extend(file_sections(diff));
    for values in &diff.values {
        let place = place_of(diff, &ranges(&values.instances));
        let title = format!(
            "values of job {}{place} that its files do not show",
            values.job
        );
        sections.push(Section::new(
            title,
            values.changes.iter().map(change).collect(),
        ));
    }
    sections
}

fn file_sections(diff: &Diff) -> Vec<Section> {
    // The plan already lists created and deleted instances, whose files would bury the rest.
    let created_or_deleted = diff
        .instances
        .iter()
        .filter(|change| change.status != Status::Updated);
    let created_or_deleted: HashSet<&String> =
        created_or_deleted.map(|change| &change.instance).collect();
    let mut sections = Vec::new();
    let mut whole_files: IndexMap<(&str, String), Vec<Line>> = IndexMap::new();
    for file in &diff.files {
        let instances = ranges(
            file.instances
                .iter()
                .filter(|name| !created_or_deleted.contains(name)),
        );
        if instances.is_empty() {
            continue;
        }
        let place = place_of(diff, &instances);
        if file.status != Status::Updated {
            whole_files
                .entry((&file.job, place))
                .or_default()
                .push(Line::new(file.status, &file.destination));
            continue;
        }
        let mut lines = Vec::new();
        if !file.variables.is_empty() {
            lines.push(Line::new(
                Mark::None,
                format!("variables: {}", file.variables.join(", ")),
            ));
        }
        lines.extend(file.changes.iter().map(change));
        sections.push(Section::new(
            format!("{}/{}{place}", file.job, file.destination),
            lines,
        ));
    }
    for ((job, place), lines) in whole_files {
        sections.push(Section::new(format!("files of job {job}{place}"), lines));
    }
    sections
}

fn place_of(diff: &Diff, instances: &str) -> String {
    if diff.is_of_values {
        String::new()
    } else {
        format!(" on {instances}")
    }
}

pub fn change(Change { place, old, new }: &Change) -> Line {
    if let Location::Key(key) = place
        && let Some(old) = old
        && let Some(new) = new
    {
        return Line::new(Status::Updated, format!("{key}: {}", change_text(old, new)));
    }
    let status = if new.is_some() {
        Status::Added
    } else {
        Status::Removed
    };
    let value = new.as_deref().or(old.as_deref()).unwrap_or_default();
    let text = match place {
        Location::Key(key) => format!("{key}: {value}"),
        Location::Line(number) => format!("{number:>3} | {value}"),
    };
    Line::new(status, text.trim_end_matches(' '))
}

fn property(change: &SpecChange) -> Line {
    let name = &change.property;
    let mut text = match &change.kind {
        PropertyChange::Added { default } if default.is_null() => format!("{name}, no default"),
        PropertyChange::Added { default } => format!("{name}, default {default}"),
        PropertyChange::Removed => name.clone(),
        PropertyChange::Renamed { to, declared: true } => format!("{name} is now {to}"),
        PropertyChange::Renamed { to, .. } => format!("{name} is probably now {to}"),
        PropertyChange::DefaultChanged { old, new } => format!("{name}: default {old} -> {new}"),
    };
    if let Some(place) = &change.set_at {
        let is_gone = matches!(
            change.kind,
            PropertyChange::Removed | PropertyChange::Renamed { .. }
        );
        let still = if is_gone { "still " } else { "" };
        text += &format!(" ({still}set at {place})");
    }
    let status = match change.kind {
        PropertyChange::Added { .. } => Status::Added,
        PropertyChange::Removed => Status::Removed,
        PropertyChange::Renamed { .. } | PropertyChange::DefaultChanged { .. } => Status::Updated,
    };
    Line::new(status, text)
}
