//! Finds the parts of a message that come from string literals in the job's templates, and so are
//! public.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::values::GivenValues;
use super::words::{self, is_short};
use crate::render::Literal;

/// Marks where a value may appear: at an interpolation in a string, and before and after the
/// string.
const HOLE: &str = "\0";
/// Where `format` puts a value into a string.
const PLACEHOLDERS: [&str; 3] = ["%s", "%d", "%p"];
/// A word with only these around it counts as a lone word.
const DELIMITERS: [char; 6] = ['\0', '"', '\'', '(', ')', '\n'];
/// The characters that join the parts of a word.
const JOINERS: [char; 3] = ['-', '_', '.'];
/// This many short words in a row may be a secret that is spelt out letter by letter.
const MIN_SPELT_OUT_WORDS: usize = 4;

#[derive(Default)]
pub struct Literals {
    /// All strings of the templates, with holes between them.
    text: String,
    /// The strings of the statement that failed.
    statement: String,
    /// Words that make up a literal by themselves, as `bad` does in `"bad: #{x}"`.
    lone_words: HashSet<String>,
    /// The `users` of `users.#{name}.role`.
    prefixes: HashSet<String>,
    /// The `role` of `users.#{name}.role`.
    suffixes: HashSet<String>,
}

/// The text that the literals have before and after one word.
#[derive(Default)]
struct Surroundings<'a> {
    separators_before: HashSet<&'a str>,
    separators_after: HashSet<&'a str>,
    /// Each separator after the word, together with the next word.
    continuations: HashSet<&'a str>,
}

impl Literals {
    pub fn new(found: &[Literal]) -> Self {
        let mut literals = Self::default();
        for literal in found {
            let mut text = literal.text.clone();
            for placeholder in PLACEHOLDERS {
                text = text.replace(placeholder, HOLE);
            }
            if literal.is_at_failure || text.contains(HOLE) {
                literals.add_lone_words(&text);
            }
            if literal.is_at_failure {
                literals.statement.extend([&text, HOLE]);
            }
            literals.text.extend([HOLE, &text, HOLE]);
        }
        literals.add_affixes();
        literals
    }

    fn add_lone_words(&mut self, literal: &str) {
        for phrase in literal.split(DELIMITERS) {
            if let [word] = words::texts(phrase).collect::<Vec<_>>()[..]
                && word.len() > 1
            {
                self.lone_words.insert(word.to_owned());
            }
        }
    }

    fn add_affixes(&mut self) {
        for word in words::ranges(&self.text) {
            let before = self.text[..word.start].strip_suffix(JOINERS);
            let after = self.text[word.end..].strip_prefix(JOINERS);
            if after.is_some_and(|rest| rest.starts_with(HOLE)) {
                self.prefixes.insert(self.text[word.clone()].to_owned());
            }
            if before.is_some_and(|rest| rest.ends_with(HOLE)) {
                self.suffixes.insert(self.text[word].to_owned());
            }
        }
    }

    /// Splits a word where a template joins a value to a literal: `users.ann.role` gives `users`,
    /// `ann` and `role`.
    pub fn split(&self, message: &str, word: Range<usize>) -> Vec<Range<usize>> {
        let mut rest = word.clone();
        let mut parts = Vec::new();
        for (offset, _) in message[word.clone()].rmatch_indices(JOINERS) {
            let joiner = word.start + offset;
            if self.prefixes.contains(&message[word.start..joiner]) {
                parts.push(word.start..joiner);
                rest.start = joiner + 1;
                break;
            }
        }
        for (offset, _) in message[rest.clone()].match_indices(JOINERS) {
            let joiner = rest.start + offset;
            if self.suffixes.contains(&message[joiner + 1..rest.end]) {
                parts.extend([rest.start..joiner, joiner + 1..rest.end]);
                return parts;
            }
        }
        parts.push(rest);
        parts
    }

    /// The punctuation between two holes of the failing statement, if `text` starts with it.
    pub fn separator_at(&self, text: &str) -> Option<&str> {
        let mut pieces = self.statement.split(HOLE);
        pieces.find(|piece| {
            !piece.trim().is_empty()
                && words::texts(piece).next().is_none()
                && text.starts_with(piece)
        })
    }

    /// The ranges of `message` that come from literals, in order. Two ranges may share punctuation.
    pub fn runs(
        &self,
        message: &str,
        words: &[Range<usize>],
        values: &GivenValues,
    ) -> Vec<Range<usize>> {
        let around = self.surroundings(message, words);
        let spelt_out = self.spelt_out(message, words);
        let mut runs = Vec::new();
        let mut first = 0;
        for (index, word) in words.iter().enumerate() {
            let last = &around[&message[word.clone()]];
            let next = words.get(index + 1);
            if let Some(next) = next
                && last.continuations.contains(&message[word.end..next.end])
                && (!spelt_out[index]
                    || !spelt_out[index + 1]
                    || self.statement.contains(&message[word.start..next.end]))
            {
                continue;
            }
            let run = words[first].start..word.end;
            let is_candidate = index > first
                || (!spelt_out[index] && self.lone_words.contains(&message[word.clone()]));
            if is_candidate && self.is_public(&message[run.clone()], values) {
                let opening = &around[&message[words[first].clone()]];
                let start = run.start - opening.shared_before(&message[..run.start]);
                runs.push(start..run.end + last.shared_after(&message[run.end..]));
            }
            first = index + 1;
        }
        runs
    }

    /// A passphrase may share a few words with some string, but that does not make it public.
    fn is_public(&self, run: &str, values: &GivenValues) -> bool {
        self.statement.contains(run) || !values.any_contains_all(&[run])
    }

    /// Finds the surroundings of each word of the message, in a single pass over the literals.
    fn surroundings<'a>(
        &'a self,
        message: &'a str,
        words: &[Range<usize>],
    ) -> HashMap<&'a str, Surroundings<'a>> {
        let mut all = HashMap::new();
        for word in words {
            all.insert(&message[word.clone()], Surroundings::default());
        }
        let text = self.text.as_str();
        let mut previous_end = 0;
        let mut written = words::ranges(text).peekable();
        while let Some(word) = written.next() {
            if let Some(around) = all.get_mut(&text[word.clone()]) {
                let next = written.peek().cloned().unwrap_or(text.len()..text.len());
                around
                    .separators_before
                    .insert(&text[previous_end..word.start]);
                around.separators_after.insert(&text[word.end..next.start]);
                around.continuations.insert(&text[word.end..next.end]);
            }
            previous_end = word.end;
        }
        all
    }

    /// For each word, whether it is in a row of short words that no template has.
    fn spelt_out(&self, message: &str, words: &[Range<usize>]) -> Vec<bool> {
        let mut flags = Vec::new();
        let rows =
            words.chunk_by(|a, b| is_short(&message[a.clone()]) && is_short(&message[b.clone()]));
        for row in rows {
            let text = &message[row[0].start..row[row.len() - 1].end];
            let is_spelt_out = row.len() >= MIN_SPELT_OUT_WORDS && !self.text.contains(text);
            flags.extend(row.iter().map(|_| is_spelt_out));
        }
        flags
    }
}

impl Surroundings<'_> {
    /// How many bytes at the end of `text` also come before the word in some literal.
    fn shared_before(&self, text: &str) -> usize {
        let all = self.separators_before.iter();
        let lengths =
            all.map(|separator| common_prefix_len(separator.chars().rev(), text.chars().rev()));
        lengths.max().unwrap_or(0)
    }

    fn shared_after(&self, text: &str) -> usize {
        let all = self.separators_after.iter();
        let lengths = all.map(|separator| common_prefix_len(separator.chars(), text.chars()));
        lengths.max().unwrap_or(0)
    }
}

fn common_prefix_len(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
    let same = a.zip(b).take_while(|(a, b)| a == b);
    same.map(|(c, _)| c.len_utf8()).sum()
}
