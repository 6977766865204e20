//! Text from a release, written so that Markdown shows it as it is.

use crate::diagnostic::wording;

/// The text on one line, with all Markdown escaped except for code spans.
pub fn prose(text: &str) -> String {
    let line = wording::printable(&text.split_whitespace().collect::<Vec<&str>>().join(" "));
    let has_spans = line.matches('`').count().is_multiple_of(2) && !line.contains("``");
    let mut shown = String::new();
    let mut is_code = false;
    for c in line.chars() {
        if c == '`' && has_spans {
            is_code = !is_code;
        } else if !is_code && ("\\`*[<&~".contains(c) || (shown.is_empty() && "#>-+_".contains(c)))
        {
            shown.push('\\');
        }
        shown.push(c);
    }
    shown
}

pub fn code(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest + 1);
    let blank = if longest > 0 { " " } else { "" };
    format!("{fence}{blank}{}{blank}{fence}", wording::printable(text))
}

pub fn codes(texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let all: Vec<String> = texts.into_iter().map(|text| code(text.as_ref())).collect();
    all.join(", ")
}
