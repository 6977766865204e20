//! A diff as a pull request's comment. All text from users is put in fenced blocks, so that it is
//! never read as markup.

use super::{Section, details, overview};
use crate::commands::diff::Diff;
use crate::diagnostic::wording;

/// GitHub refuses a comment of more than 65,536 characters.
const MAX_BYTES: usize = 60_000;

pub fn markdown(diff: &Diff) -> String {
    let mut writer = Writer {
        text: format!("**{}**\n", overview::summary(diff)),
        lines_left_out: 0,
    };
    let loss = overview::data_loss(diff);
    if !loss.lines.is_empty() {
        writer.text += "\n> [!CAUTION]\n> This deploy orphans persistent disks.\n";
        writer.add_block(&[loss]);
    }
    writer.add_block(&overview::sections(diff));
    let details = details::sections(diff);
    if !details.is_empty() {
        writer.text += "\n<details><summary>Properties and files</summary>\n";
        writer.add_block(&details);
        writer.text += "\n</details>\n";
    }
    if writer.lines_left_out > 0 {
        let count = wording::count(writer.lines_left_out, "line");
        writer.text += &format!("\nLeft out for length: {count}. `jobsmith diff` shows all.\n");
    }
    writer.text
}

struct Writer {
    text: String,
    lines_left_out: usize,
}

impl Writer {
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
