//! Chooses for each real line the pattern to show in its place.

use std::collections::HashSet;

use similar::DiffTag;

use super::MaskedText;
use super::pattern::{Pattern, align};

/// How many patterns are tried on one line.
const MOST_CANDIDATES: usize = 100;

/// Splits at `\n`. A carriage return stays in its line, since it may be what differs in a diff.
pub fn split(text: &str) -> impl Iterator<Item = &str> {
    text.split_terminator('\n')
}

/// What to show for each line of `text`. `source` is the template, whose own lines are public.
pub fn shown(text: &str, patterns: &[Pattern<'_>], source: &str) -> Vec<MaskedText> {
    let mut public: HashSet<&str> = split(source).collect();
    public.extend(patterns.iter().filter_map(Pattern::literal));
    let mut rows = Vec::new();
    for pattern in patterns {
        let split_lines = pattern.split_lines();
        // The template may have escaped the line breaks.
        if split_lines.len() > 1 {
            rows.push(pattern.clone());
        }
        rows.extend(split_lines);
    }
    let expected: Vec<Option<String>> = rows.iter().map(Pattern::expected).collect();
    let expected: Vec<Option<&str>> = expected.iter().map(Option::as_deref).collect();
    let lines: Vec<Option<&str>> = split(text).map(Some).collect();

    let mut shown = Vec::new();
    for step in align(&expected, &lines) {
        let mut between = &rows[step.old_range()];
        if step.tag() == DiffTag::Equal {
            shown.extend(between.iter().map(Pattern::shown));
            continue;
        }
        for position in step.new_range() {
            let line = lines[position].unwrap_or_default();
            let lines_left = step.new_range().end - position;
            let found = take_match(&mut between, line, lines_left);
            shown.push(match (found, public.get(line)) {
                (Some(found), _) => found,
                (None, Some(known)) => MaskedText::public(known),
                (None, None) => MaskedText::masked(),
            });
        }
    }
    shown
}

/// Finds the pattern for a line that is not as expected. `rows` are the patterns up to the next
/// line that is as expected, and those that are used or skipped are removed from it.
fn take_match(rows: &mut &[Pattern<'_>], line: &str, lines_left: usize) -> Option<MaskedText> {
    let near = &rows[..rows.len().min(MOST_CANDIDATES)];
    if let Some(at) = near
        .iter()
        .position(|row| row.has_words() && row.matches(line))
    {
        *rows = &rows[at + 1..];
        return Some(near[at].shown());
    }
    let next = near.first()?;
    let has_one_line = rows.len() >= lines_left;
    let found = if next.matches(line) {
        next.clone()
    } else {
        let start = next.start().filter(|start| start.matches(line));
        if start.is_none() && rows.len() == lines_left {
            *rows = &rows[1..];
        }
        start?
    };
    if has_one_line || found.has_words() {
        *rows = &rows[1..];
    }
    Some(found.shown())
}

#[cfg(test)]
mod tests {
    use super::super::{StandInIndex, pattern};
    use super::*;

    /// The stand-ins of each variable are its name with `A` and with `BB`, which `?` stands for.
    fn texts(variables: &[(&str, &str)], render: &str, real: &str) -> Vec<String> {
        let mut index = StandInIndex::default();
        for &(name, value) in variables {
            let stand_ins = ["A", "BB"].map(|end| format!("{name}{end}").into());
            index.add(&name.into(), &value.into(), &stand_ins);
        }
        let [a, b] = ["A", "BB"].map(|end| render.replace('?', end));
        let patterns = pattern::of_lines(&index, &a, &b);
        let lines = shown(real, &patterns, "# plain");
        lines.into_iter().map(|line| line.text).collect()
    }

    #[test]
    fn each_line_of_a_value_names_its_variable() {
        let variables = [("cert", "c1\nc2\n"), ("key", "k1\nk2")];
        let shown = texts(&variables, "pem=cert?\nkey?\n", "pem=c1\nc2\nk1\nk2\n");
        assert_eq!(shown, ["pem=((cert))", "((cert))", "((key))", "((key))"]);
    }

    #[test]
    fn an_escaped_value_is_named_by_its_place() {
        let shown = texts(&[("a", "1 2"), ("b", "3 4")], "x=a?\nx=b?", "x=1+2\nx=3+4");
        assert_eq!(shown, ["x=((a))", "x=((b))"]);
    }

    #[test]
    fn a_line_that_the_renders_lack_shows_only_if_the_template_has_it() {
        let shown = texts(&[], "top\n", "top\nsecret\n# plain\n");
        assert_eq!(shown, ["top", "***", "# plain"]);
    }
}
