//! A diff as text. It has colour codes, which the caller's stream strips where they are unwanted.

mod details;
mod markdown;
mod overview;
mod ranges;

use anstyle::{AnsiColor, Style};
use serde::Serialize;

pub use markdown::{markdown, markdown_of_project};

use super::changes::Change;
use super::{Diff, ProjectDiff, Status};
use crate::diagnostic::wording::printable;

const VERSION: u32 = 1;
const HEADING: Style = Style::new().bold();

/// A titled part of the output. The title and the lines hold no control character.
struct Section {
    title: String,
    lines: Vec<Line>,
}

struct Line {
    mark: Mark,
    text: String,
}

#[derive(Clone, Copy)]
enum Mark {
    Status(Status),
    Danger,
    Unknown,
    None,
}

impl From<Status> for Mark {
    fn from(status: Status) -> Self {
        Self::Status(status)
    }
}

impl Section {
    fn new(title: impl AsRef<str>, lines: Vec<Line>) -> Self {
        Self {
            title: printable(title.as_ref()),
            lines,
        }
    }

    fn styled(&self) -> String {
        let lines: String = self.lines.iter().map(Line::styled).collect();
        format!("{HEADING}{}{HEADING:#}\n{lines}", self.title)
    }
}

impl Line {
    fn new(mark: impl Into<Mark>, text: impl AsRef<str>) -> Self {
        Self {
            mark: mark.into(),
            text: printable(&text.as_ref().replace('\t', "    ")),
        }
    }

    fn sign(&self) -> &'static str {
        match self.mark {
            Mark::Status(Status::Added) => "+ ",
            Mark::Status(Status::Removed) => "- ",
            Mark::Status(Status::Updated) => "~ ",
            Mark::Danger => "! ",
            Mark::Unknown => "? ",
            Mark::None => "",
        }
    }

    fn styled(&self) -> String {
        let style = match self.mark {
            Mark::Status(Status::Added) => AnsiColor::Green.on_default(),
            Mark::Status(Status::Removed) => AnsiColor::Red.on_default(),
            Mark::Status(Status::Updated) => AnsiColor::Yellow.on_default(),
            Mark::Danger => AnsiColor::Red.on_default().bold(),
            Mark::Unknown | Mark::None => Style::new(),
        };
        format!("  {style}{}{}{style:#}\n", self.sign(), self.text)
    }
}

pub fn json(diff: &Diff) -> String {
    #[derive(Serialize)]
    struct Versioned<'a> {
        version: u32,
        #[serde(flatten)]
        diff: &'a Diff,
    }
    format!(
        "{:#}\n",
        serde_json::json!(Versioned {
            version: VERSION,
            diff
        })
    )
}

pub fn json_of_project(project: &ProjectDiff) -> String {
    let all = serde_json::json!({"version": VERSION, "deployments": project.deployments});
    format!("{all:#}\n")
}

/// Each deployment that changes, and then a line for each.
pub fn human_of_project(project: &ProjectDiff) -> String {
    if project.is_single {
        return human(&project.deployments[0]);
    }
    let mut text = String::new();
    for diff in project.deployments.iter().filter(|diff| !diff.is_empty()) {
        let name = printable(diff.name().unwrap_or_default());
        text += &format!("{HEADING}== {name} =={HEADING:#}\n\n{}\n", human(diff));
    }
    text + &overview::deployments(project).styled()
}

pub fn human(diff: &Diff) -> String {
    let mut sections = vec![overview::data_loss(diff)];
    sections.extend(overview::sections(diff));
    sections.extend(details::sections(diff));
    let mut text = String::new();
    for section in sections.iter().filter(|section| !section.lines.is_empty()) {
        text += &section.styled();
        text.push('\n');
    }
    text + &overview::summary(diff) + "\n"
}

pub fn changes(changes: &[Change]) -> String {
    changes
        .iter()
        .map(|change| details::change(change).styled())
        .collect()
}
