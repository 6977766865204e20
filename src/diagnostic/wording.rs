//! Phrases that messages share.

use std::fmt::Display;

/// A list in a message stops after this many names.
const MAX_LISTED: usize = 12;
/// Only this many findings of one kind get a did-you-mean, where the number of candidates grows
/// with the input. Otherwise the search would take quadratic time.
pub const MAX_SUGGESTIONS: usize = 100;
/// Longer text is no name, and comparing it would take quadratic time.
const LONGEST_NAME: usize = 200;

/// How alike two names are, from 0 to 1. Letter case and `-` against `_` make no difference.
pub fn similarity(a: &str, b: &str) -> f64 {
    if a.len().max(b.len()) > LONGEST_NAME {
        return 0.0;
    }
    let a = normalized(a);
    let b = normalized(b);
    let longest = a.chars().count().max(b.chars().count()).max(1);
    1.0 - strsim::osa_distance(&a, &b) as f64 / longest as f64
}

/// Whether the [`similarity`] is at least `least`. Most pairs are ruled out by a count of their
/// letters, since each letter that only one name has takes an edit.
pub fn are_similar(a: &str, b: &str, least: f64) -> bool {
    let mut surplus = [0_isize; 26];
    for (name, sign) in [(a, 1), (b, -1)] {
        for letter in name.bytes().filter(u8::is_ascii_alphabetic) {
            surplus[usize::from(letter.to_ascii_lowercase() - b'a')] += sign;
        }
    }
    let only_in_a: isize = surplus.iter().filter(|count| **count > 0).sum();
    let only_in_b = only_in_a - surplus.iter().sum::<isize>();
    let longest = a.len().max(b.len()).max(1);
    1.0 - only_in_a.max(only_in_b) as f64 / longest as f64 >= least && similarity(a, b) >= least
}

fn normalized(name: &str) -> String {
    name.to_lowercase().replace('-', "_")
}

/// The known name that `name` was most likely meant to be.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    by_similarity(name, known)
        .into_iter()
        .find(|&candidate| candidate != name)
        .filter(|best| similarity(name, best) >= 0.6)
}

/// The known name that `name` is a typo of, if there is exactly one. A typo is one edit in a name
/// of 3 to 9 bytes, and up to two in a longer one.
pub fn only_typo_match<'a>(
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let typed = normalized(name);
    let most = match typed.len() {
        0..=2 => 0,
        3..=9 => 1,
        _ => 2,
    };
    let mut found = None;
    for candidate in known {
        let other = normalized(candidate);
        // `key_2` is no typo of `key_1`.
        let is_numbered = typed != other
            && typed.replace(char::is_numeric, "") == other.replace(char::is_numeric, "");
        if typed.len().abs_diff(other.len()) <= most
            && typed.len() <= LONGEST_NAME
            && !is_numbered
            && strsim::osa_distance(&typed, &other) <= most
            && found
                .replace(candidate)
                .is_some_and(|earlier| earlier != candidate)
        {
            return None;
        }
    }
    found
}

/// The known names, most like `name` first.
pub fn by_similarity<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let mut scored: Vec<(f64, &str)> = known
        .into_iter()
        .map(|other| (similarity(name, other), other))
        .collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().map(|(_, other)| other).collect()
}

/// `a, b and 3 more`.
pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut items = items.into_iter();
    let shown: Vec<String> = items
        .by_ref()
        .take(MAX_LISTED)
        .map(|item| item.to_string())
        .collect();
    if shown.is_empty() {
        return "none".to_owned();
    }
    // `count` would format each remaining item, so an exact size hint is preferred.
    let others = match items.size_hint() {
        (least, Some(most)) if least == most => least,
        _ => items.count(),
    };
    match others {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// A [`list`] with each name in backticks.
pub fn names(items: impl IntoIterator<Item = impl Display>) -> String {
    list(items.into_iter().map(|item| format!("`{item}`")))
}

/// `1 file`, `2 files`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Escapes control characters, so that the text cannot move a terminal's cursor, reorder what it
/// shows, or start a line that a CI system would take for a command.
pub fn printable(text: &str) -> String {
    escape_where(text, |c| c.is_control() || is_deceptive(c))
}

/// Like [`printable`], but keeps control characters. For text with jobsmith's own line breaks and
/// colour codes.
pub fn escape_bidi(text: &str) -> String {
    escape_where(text, is_deceptive)
}

fn escape_where(text: &str, is_escaped: fn(char) -> bool) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_escaped(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// The bidirectional controls, Unicode's own line breaks, and the two code points that XML forbids.
fn is_deceptive(c: char) -> bool {
    matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}
