//! A diff as text. It has colour codes, which the caller's stream strips where they are unwanted.

use std::collections::HashSet;
use std::fmt;

use anstyle::{AnsiColor, Style};
use indexmap::IndexMap;

use super::changes::{Change, Location};
use super::specs::{Kind, SpecChange};
use super::{Diff, Status};
use crate::diagnostic::wording::{self, printable};

const VERSION: u32 = 1;
const HEADING: Style = Style::new().bold();

pub fn json(diff: &Diff) -> String {
    let report = serde_json::json!({
        "version": VERSION,
        "instances": diff.instances,
        "files": diff.files,
        "properties": diff.properties,
    });
    format!("{report:#}\n")
}

pub fn human(diff: &Diff) -> String {
    let mut sections = Vec::from_iter(instances_section(diff));
    sections.extend(property_sections(diff));
    sections.extend(file_sections(diff));
    sections.join("\n")
}

fn instances_section(diff: &Diff) -> Option<String> {
    let mut lines = String::new();
    for (status, word) in [
        (Status::Added, "added"),
        (Status::Removed, "removed"),
        (Status::Updated, "updated"),
    ] {
        let instances = instances_with(diff, status);
        if !instances.is_empty() {
            lines += &line(status, &format!("{word}: {}", ranges(instances)));
        }
    }
    if lines.is_empty() {
        return None;
    }
    Some(heading("instances") + &lines)
}

fn property_sections(diff: &Diff) -> Vec<String> {
    let mut by_job: IndexMap<&str, String> = IndexMap::new();
    for change in &diff.properties {
        *by_job.entry(&change.job).or_default() += &property(change);
    }
    by_job
        .into_iter()
        .map(|(job, lines)| heading(&format!("properties of job {job}")) + &lines)
        .collect()
}

fn file_sections(diff: &Diff) -> Vec<String> {
    // The files of an instance that comes or goes would bury the rest, and the instance says it
    // all.
    let staying: HashSet<&String> = HashSet::from_iter(instances_with(diff, Status::Updated));
    let mut sections = Vec::new();
    let mut whole_files: IndexMap<(&str, String), String> = IndexMap::new();
    for file in &diff.files {
        let instances = ranges(file.instances.iter().filter(|name| staying.contains(name)));
        if file.status == Status::Updated {
            let title = format!("{}/{} on {instances}", file.job, file.destination);
            sections.push(heading(&title) + &variables(&file.variables) + &changes(&file.changes));
        } else if !instances.is_empty() {
            let lines = whole_files.entry((&file.job, instances)).or_default();
            *lines += &line(file.status, &file.destination);
        }
    }
    for ((job, instances), lines) in whole_files {
        sections.push(heading(&format!("files of job {job} on {instances}")) + &lines);
    }
    sections
}

fn variables(names: &[String]) -> String {
    if names.is_empty() {
        return String::new();
    }
    format!("  variables: {}\n", printable(&names.join(", ")))
}

fn instances_with(diff: &Diff, status: Status) -> Vec<&String> {
    diff.instances
        .iter()
        .filter(|change| change.status == status)
        .map(|change| &change.instance)
        .collect()
}

pub fn summary(diff: &Diff) -> String {
    let added = wording::count(instances_with(diff, Status::Added).len(), "instance");
    let removed = instances_with(diff, Status::Removed).len();
    let updated = instances_with(diff, Status::Updated).len();
    format!("{added} added, {removed} removed, {updated} updated\n")
}

pub fn changes(changes: &[Change]) -> String {
    changes.iter().map(change).collect()
}

fn change(Change { place, old, new }: &Change) -> String {
    if let Location::Key(key) = place
        && let Some(old) = old
        && let Some(new) = new
    {
        let text = if old == new {
            format!("{key}: {old} (changed)")
        } else {
            format!("{key}: {old} -> {new}")
        };
        return line(Status::Updated, &text);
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
    line(status, text.trim_end_matches(' '))
}

fn property(change: &SpecChange) -> String {
    let name = &change.property;
    let mut text = match &change.kind {
        Kind::Added { default } if default.is_null() => format!("{name}, no default"),
        Kind::Added { default } => format!("{name}, default {default}"),
        Kind::Removed => name.clone(),
        Kind::Renamed { to, declared: true } => format!("{name} is now {to}"),
        Kind::Renamed { to, .. } => format!("{name} is probably now {to}"),
        Kind::DefaultChanged { old, new } => format!("{name}: default {old} -> {new}"),
    };
    if let Some(place) = &change.set_at {
        let is_gone = matches!(change.kind, Kind::Removed | Kind::Renamed { .. });
        let still = if is_gone { "still " } else { "" };
        text += &format!(" ({still}set at {place})");
    }
    let status = match change.kind {
        Kind::Added { .. } => Status::Added,
        Kind::Removed => Status::Removed,
        Kind::Renamed { .. } | Kind::DefaultChanged { .. } => Status::Updated,
    };
    line(status, &text)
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
    let mut ranges: Vec<InstanceRange<'_>> = Vec::new();
    for next in instances
        .into_iter()
        .filter_map(|name| InstanceRange::of(name))
    {
        if let Some(range) = ranges.last_mut()
            && range.group == next.group
            && range.last + 1 == next.first
        {
            range.last = next.last;
        } else {
            ranges.push(next);
        }
    }
    let texts: Vec<String> = ranges.iter().map(InstanceRange::to_string).collect();
    texts.join(", ")
}

struct InstanceRange<'a> {
    group: &'a str,
    first: usize,
    last: usize,
}

impl<'a> InstanceRange<'a> {
    fn of(instance: &'a str) -> Option<Self> {
        let (group, index) = instance.rsplit_once('/')?;
        let index = index.parse().ok()?;
        Some(Self {
            group,
            first: index,
            last: index,
        })
    }
}

impl fmt::Display for InstanceRange<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.group, self.first)?;
        if self.last != self.first {
            write!(f, "-{}", self.last)?;
        }
        Ok(())
    }
}
