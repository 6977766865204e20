//! Cuts text into words. A word takes in its inner `-`, `_` and `.`, so that a value such as
//! `kept-in-the-database` is one word, and is not judged part by part.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::yaml;

static WORD: LazyLock<Regex> = LazyLock::new(|| yaml::pattern(r"[^\W_]+(?:[-_.]+[^\W_]+)*"));

pub fn ranges(text: &str) -> impl Iterator<Item = Range<usize>> {
    WORD.find_iter(text).map(|word| word.range())
}

pub fn texts(text: &str) -> impl Iterator<Item = &str> {
    WORD.find_iter(text).map(|word| word.as_str())
}

/// The punctuation and white space around the words.
pub fn separators(text: &str) -> impl Iterator<Item = &str> {
    WORD.split(text)
}

/// Whether the word has at most two characters. Any text has such words, as has a spelt-out secret.
pub fn is_short(word: &str) -> bool {
    word.chars().nth(2).is_none()
}
