//! A diff as text. It has colour codes, which the caller's stream strips where they are unwanted.

use std::collections::HashSet;

use anstyle::{AnsiColor, Style};
use indexmap::IndexMap;

use super::changes::{Change, Place};
use super::specs::{Kind, SpecChange};
use super::{Diff, Status};
use crate::diagnostic::wording::{self, printable};

const VERSION: u32 = 1;
const HEADING: Style = Style::new().bold();

pub fn json(diff: &Diff) -> String {
    format!(
        "{:#}\n",
        serde_json::json!({"version": VERSION, "instances": diff.instances, "files": diff.files, "properties": diff.properties})
    )
}

pub fn human(diff: &Diff) -> String {
    let mut sections = Vec::new();
    let with = |status: Status| {
        diff.instances
            .iter()
            .filter(move |change| change.status == status)
            .map(|change| &change.instance)
    };
    let kinds = [
        (Status::Added, "added"),
        (Status::Removed, "removed"),
        (Status::Updated, "updated"),
    ];
    let lines: String = kinds
        .iter()
        .filter(|(status, _)| with(*status).next().is_some())
        .map(|(status, word)| line(*status, &format!("{word}: {}", ranges(with(*status)))))
        .collect();
    sections.extend((!lines.is_empty()).then(|| heading("instances") + &lines));

    let mut by_job: IndexMap<&str, String> = IndexMap::new();
    diff.properties
        .iter()
        .for_each(|change| *by_job.entry(&change.job).or_default() += &property(change));
    sections.extend(
        by_job
            .into_iter()
            .map(|(job, lines)| heading(&format!("properties of job {job}")) + &lines),
    );

    // The files of an instance that comes or goes would bury the rest, and the instance says it all.
    let staying: HashSet<&String> = with(Status::Updated).collect();
    let mut whole_files: IndexMap<(&str, String), String> = IndexMap::new();
    for file in &diff.files {
        let instances = ranges(
            file.instances
                .iter()
                .filter(|instance| staying.contains(instance)),
        );
        match file.status {
            Status::Updated => sections.push(
                heading(&format!("{}/{} on {instances}", file.job, file.destination))
                    + &changes(&file.changes),
            ),
            _ if instances.is_empty() => {}
            _ => {
                *whole_files.entry((&file.job, instances)).or_default() +=
                    &line(file.status, &file.destination)
            }
        }
    }
    sections.extend(whole_files.into_iter().map(|((job, instances), lines)| {
        heading(&format!("files of job {job} on {instances}")) + &lines
    }));
    sections.join("\n")
}

pub fn summary(diff: &Diff) -> String {
    let count = |status: Status| {
        diff.instances
            .iter()
            .filter(|change| change.status == status)
            .count()
    };
    let (added, removed, updated) = (
        count(Status::Added),
        count(Status::Removed),
        count(Status::Updated),
    );
    format!(
        "{} added, {removed} removed, {updated} updated\n",
        wording::count(added, "instance")
    )
}

pub fn changes(changes: &[Change]) -> String {
    let one = |change: &Change| match (&change.place, &change.old, &change.new) {
        (Place::Key(key), Some(old), Some(new)) if old == new => {
            line(Status::Updated, &format!("{key}: {old} (changed)"))
        }
        (Place::Key(key), Some(old), Some(new)) => {
            line(Status::Updated, &format!("{key}: {old} -> {new}"))
        }
        (place, old, new) => {
            let place = match place {
                Place::Key(key) => format!("{key}:"),
                Place::Line(number) => format!("{number:>3} |"),
            };
            line(
                if new.is_some() {
                    Status::Added
                } else {
                    Status::Removed
                },
                format!(
                    "{place} {}",
                    new.as_ref().or(old.as_ref()).map_or("", String::as_str)
                )
                .trim_end_matches(' '),
            )
        }
    };
    changes.iter().map(one).collect()
}

fn property(change: &SpecChange) -> String {
    let (status, what) = match &change.kind {
        Kind::Added { default } if default.is_null() => (Status::Added, ", no default".to_owned()),
        Kind::Added { default } => (Status::Added, format!(", default {default}")),
        Kind::Removed => (Status::Removed, String::new()),
        Kind::Renamed { to, declared } => (
            Status::Updated,
            format!(
                " is {} {to}",
                if *declared { "now" } else { "probably now" }
            ),
        ),
        Kind::DefaultChanged { old, new } => (Status::Updated, format!(": default {old} -> {new}")),
    };
    let still = if matches!(change.kind, Kind::Removed | Kind::Renamed { .. }) {
        "still "
    } else {
        ""
    };
    line(
        status,
        &format!(
            "{}{what}{}",
            change.property,
            change
                .set_at
                .as_ref()
                .map(|place| format!(" ({still}set at {place})"))
                .unwrap_or_default()
        ),
    )
}

fn heading(text: &str) -> String {
    format!("{HEADING}{}{HEADING:#}\n", printable(text))
}

fn line(status: Status, text: &str) -> String {
    let (sign, colour) = match status {
        Status::Added => ('+', AnsiColor::Green),
        Status::Removed => ('-', AnsiColor::Red),
        Status::Updated => ('~', AnsiColor::Yellow),
    };
    let style = colour.on_default();
    format!(
        "  {style}{sign} {}{style:#}\n",
        printable(&text.replace('\t', "    "))
    )
}

/// `web/0-2, db/0`.
fn ranges<'a>(instances: impl IntoIterator<Item = &'a String>) -> String {
    let mut runs: Vec<(&str, usize, usize)> = Vec::new();
    for (group, index) in instances
        .into_iter()
        .filter_map(|name| name.rsplit_once('/'))
        .filter_map(|(group, index)| Some((group, index.parse::<usize>().ok()?)))
    {
        match runs.last_mut() {
            Some((last_group, _, last)) if *last_group == group && *last + 1 == index => {
                *last = index
            }
            _ => runs.push((group, index, index)),
        }
    }
    runs.iter()
        .map(|(group, first, last)| {
            if first == last {
                format!("{group}/{first}")
            } else {
                format!("{group}/{first}-{last}")
            }
        })
        .collect::<Vec<_>>()
        .join(", ")
}
