//! The changes between two versions of a release, as text, JSON or Markdown.

use anstyle::Style;

use super::diff::{Impact, JobChange};
use super::markdown::{code, prose};
use crate::commands::diff::present::changes as styled;
use crate::commands::without_colour;
use crate::diagnostic::wording;

const VERSION: u32 = 1;
const HEADING: Style = Style::new().bold();

/// Each impact's title, with its changes.
fn by_impact(changes: &[JobChange]) -> [(&'static str, Vec<&JobChange>); 3] {
    [
        (Impact::Breaking, "breaking"),
        (Impact::Changed, "changed"),
        (Impact::Added, "added"),
    ]
    .map(|(impact, title)| {
        let own = changes.iter().filter(|change| change.impact == impact);
        (title, own.collect())
    })
}

fn summary(changes: &[JobChange]) -> String {
    let counts = by_impact(changes).map(|(title, own)| format!("{} {title}", own.len()));
    counts.join(", ") + "\n"
}

/// With colour codes.
pub fn human(changes: &[JobChange]) -> String {
    let mut text = String::new();
    for (title, own) in by_impact(changes) {
        if own.is_empty() {
            continue;
        }
        text += &format!("{HEADING}{title}{HEADING:#}\n");
        for JobChange {
            job,
            detail,
            inside,
            ..
        } in own
        {
            text += &format!("  {}\n", wording::printable(&format!("{job}: {detail}")));
            for line in styled(inside).lines() {
                text += &format!("  {line}\n");
            }
        }
        text.push('\n');
    }
    text + &summary(changes)
}

pub fn markdown(changes: &[JobChange]) -> String {
    let mut text = summary(changes);
    for (title, own) in by_impact(changes) {
        if !own.is_empty() {
            text += &format!("\n### {}{}\n\n", title[..1].to_uppercase(), &title[1..]);
        }
        for JobChange {
            job,
            detail,
            inside,
            ..
        } in own
        {
            text += &format!("- {}: {}\n", code(job), prose(detail));
            for line in without_colour(&styled(inside)).lines() {
                text += &format!("  - {}\n", code(line.trim()));
            }
        }
    }
    text
}

pub fn json(changes: &[JobChange]) -> String {
    format!(
        "{:#}\n",
        serde_json::json!({"version": VERSION, "changes": changes})
    )
}
