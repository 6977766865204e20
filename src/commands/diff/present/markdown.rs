//! A diff as a pull request's comment. All text from users is put in fenced blocks, so that it is
//! never read as markup.

use super::{Section, details, overview};
use crate::commands::diff::{Diff, ProjectDiff};
use crate::diagnostic::wording;

/// GitHub refuses a comment of more than 65,536 characters.
const MAX_BYTES: usize = 60_000;

pub fn markdown(diff: &Diff) -> String {
    let mut writer = Writer::new(&overview::summary(diff));
    writer.add_plan(diff, None);
    writer.add_details(details::sections(diff));
    writer.finish()
}

/// All plans come before any details, so that a cut for length loses no plan.
pub fn markdown_of_project(project: &ProjectDiff) -> String {
    let all = project.deployments();
    let changed = Vec::from_iter(all.iter().filter(|diff| !diff.is_empty() || !diff.complete));
    let total = wording::count(all.len(), "deployment");
    let mut writer = Writer::new(&format!("{} of {total} changed", changed.len()));
    writer.add_block(&[overview::deployments(project)]);
    for diff in &changed {
        writer.add_plan(diff, diff.name());
    }
    let details = changed
        .iter()
        .flat_map(|diff| titled(diff.name(), details::sections(diff)));
    writer.add_details(details.collect());
    writer.finish()
}

/// Puts the deployment's name before each title.
fn titled(name: Option<&str>, mut sections: Vec<Section>) -> Vec<Section> {
    if let Some(name) = name {
        for section in &mut sections {
            section.title = format!("{}: {}", wording::printable(name), section.title);
        }
    }
    sections
}

struct Writer {
    text: String,
    lines_left_out: usize,
}

impl Writer {
    fn new(heading: &str) -> Self {
        Self {
            text: format!("**{heading}**\n"),
            lines_left_out: 0,
        }
    }

    fn add_plan(&mut self, diff: &Diff, name: Option<&str>) {
        let loss = overview::data_loss(diff);
        if !loss.lines.is_empty() {
            self.text += "\n> [!CAUTION]\n> This deploy orphans persistent disks.\n";
            self.add_block(&titled(name, vec![loss]));
        }
        self.add_block(&titled(name, overview::sections(diff)));
    }

    fn add_details(&mut self, sections: Vec<Section>) {
        if !sections.is_empty() {
            self.text += "\n<details><summary>Properties and files</summary>\n";
            self.add_block(&sections);
            self.text += "\n</details>\n";
        }
    }

    fn finish(mut self) -> String {
        if self.lines_left_out > 0 {
            let count = wording::count(self.lines_left_out, "line");
            self.text += &format!("\nLeft out for length: {count}. `jobsmith diff` shows all.\n");
        }
        self.text
    }

    fn add_block(&mut self, sections: &[Section]) {
        let mut body = String::new();
        for section in sections {
            let lines = section
                .lines
                .iter()
                .map(|line| format!("{:2}{}\n", line.sign(), line.text));
            for line in [format!("@@ {} @@\n", section.title)]
                .into_iter()
                .chain(lines)
            {
                if self.lines_left_out == 0
                    && self.text.len() + body.len() + line.len() <= MAX_BYTES
                {
                    body += &line;
                } else {
                    self.lines_left_out += 1;
                }
            }
        }
        if !body.is_empty() {
            // The fence is longer than any run of backticks in the body, so no run can close it.
            let longest = body.split(|c| c != '`').map(str::len).max().unwrap_or(0);
            let fence = "`".repeat(longest.max(2) + 1);
            self.text += &format!("\n{fence}diff\n{body}{fence}\n");
        }
    }
}
