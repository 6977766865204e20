//! The edits of `--fix`, as lines that show no value.

use std::sync::Arc;

use anstyle::{AnsiColor, Style};

use super::Fixes;
use crate::base::source::{Exposure, Source};
use crate::diagnostic::wording::{self, printable};
use crate::secrets::snippet::Scalars;

const HEADING: Style = Style::new().bold();
const SIGNS: [(char, Style); 2] = [
    ('-', AnsiColor::Red.on_default()),
    ('+', AnsiColor::Green.on_default()),
];

/// Each line that changes, before and after, masked as in a finding. No edit adds or removes a
/// line.
pub fn diff(fixes: &Fixes) -> String {
    let mut text = String::new();
    for (path, file) in &fixes.edited.files {
        let name = path.to_string_lossy();
        let sides =
            [&file.old_text, &file.text].map(|text| Source::new(&*name, text, Exposure::Masked));
        let scalars = sides.each_ref().map(|side| Scalars::of(&side.text));
        for (line, (titles, exposure)) in fixes.lines_of(&name) {
            let heading = format!("{name}:{line}: {}", titles.join(", "));
            text += &format!("{HEADING}{}{HEADING:#}\n", printable(&heading));
            if exposure == Exposure::Hidden {
                continue;
            }
            for ((side, scalars), (sign, style)) in sides.iter().zip(&scalars).zip(SIGNS) {
                if let Some(shown) = masked_line(side, scalars.as_ref(), line) {
                    text += &format!("{style}{sign}{}{style:#}\n", printable(&shown));
                }
            }
        }
    }
    text + &format!(
        "{} would be fixed\n",
        wording::count(fixes.applied.len(), "finding")
    )
}

fn masked_line(source: &Arc<Source>, scalars: Option<&Scalars>, line: usize) -> Option<String> {
    let range = source.line_range(line);
    Some(
        scalars?
            .line(source, range.clone(), range.start..range.start)?
            .text,
    )
}
