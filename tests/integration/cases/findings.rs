//! The text of a suite's snapshot: the name of each case, and below it one line for each finding.

use std::collections::HashMap;

use crate::support::Ran;

const HEADING: &str = "# ";

/// The first line of each error and warning, after its place if it has one.
pub fn summarize(ran: &Ran) -> String {
    let printed = ran.text();
    let mut lines = printed.lines().peekable();
    let mut summary = String::new();
    while let Some(line) = lines.next() {
        if !matches!(line.split(['[', ':']).next(), Some("error" | "warning")) {
            continue;
        }
        let next_line = lines.peek().unwrap_or(&"").trim_start();
        if let Some(place) = next_line.strip_prefix("--> ") {
            summary += &format!("{place}: ");
        }
        summary += &format!("{line}\n");
    }
    summary
}

/// A case that has no entry in `by_case` is not listed, so that it does not look quiet.
pub fn list(names: &[String], by_case: &HashMap<String, String>) -> String {
    let mut text = String::new();
    for name in names {
        if let Some(summary) = by_case.get(name) {
            text += &format!("{HEADING}{name}\n{summary}");
        }
    }
    text
}

/// Reads back what `list` wrote. Lines before the first case are skipped.
pub fn parse(snapshot: &str) -> HashMap<String, String> {
    let mut by_case = HashMap::new();
    let mut name = "";
    for line in snapshot.lines() {
        if let Some(heading) = line.strip_prefix(HEADING) {
            name = heading;
            by_case.insert(name.to_owned(), String::new());
        } else if let Some(summary) = by_case.get_mut(name) {
            *summary += &format!("{line}\n");
        }
    }
    by_case
}
