//! Finds the parts of a message that stand in the job's templates, and so are no secret.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::values::GivenValues;
use super::words::{self, is_short};
use crate::render::Literal;

/// Stands where a value may be: inside a string, and before and after it.
const HOLE: &str = "\0";
/// Where `format` puts a value into a string.
const PLACEHOLDERS: [&str; 3] = ["%s", "%d", "%p"];
/// What may stand around one word that is a phrase of its own.
const DELIMITERS: [char; 6] = ['\0', '"', '\'', '(', ')', '\n'];
/// What joins the parts of a word.
const JOINTS: [char; 3] = ['-', '_', '.'];
/// So many short words in a row may be a secret that is spelt out.
const SPELT_OUT: usize = 4;

#[derive(Default)]
pub struct Literals {
    /// All strings of the templates, with holes between them.
    text: String,
    /// Those of the statement that failed.
    statement: String,
    /// Words that are all there is of a literal, as `bad` is of `"bad: #{x}"`.
    lone_words: HashSet<String>,
    /// The `users` of `users.#{name}.role`.
    prefixes: HashSet<String>,
    /// Its `role`.
    suffixes: HashSet<String>,
}

/// What the templates have around one word.
#[derive(Default)]
struct Surroundings<'a> {
    signs_before: HashSet<&'a str>,
    signs_after: HashSet<&'a str>,
    /// The signs after it together with the next word.
    sequels: HashSet<&'a str>,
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
                literals.note_lone_words(&text);
            }
            if literal.is_at_failure {
                literals.statement.extend([&text, HOLE]);
            }
            literals.text.extend([HOLE, &text, HOLE]);
        }
        literals.note_affixes();
        literals
    }

    fn note_lone_words(&mut self, literal: &str) {
        for phrase in literal.split(DELIMITERS) {
            if let [word] = words::texts(phrase).collect::<Vec<_>>()[..]
                && word.len() > 1
            {
                self.lone_words.insert(word.to_owned());
            }
        }
    }

    fn note_affixes(&mut self) {
        for word in words::ranges(&self.text) {
            let before = self.text[..word.start].strip_suffix(JOINTS);
            let after = self.text[word.end..].strip_prefix(JOINTS);
            if after.is_some_and(|rest| rest.starts_with(HOLE)) {
                self.prefixes.insert(self.text[word.clone()].to_owned());
            }
            if before.is_some_and(|rest| rest.ends_with(HOLE)) {
                self.suffixes.insert(self.text[word].to_owned());
            }
        }
    }

    /// Parts a word where a template joins a value to its own text: `users`, `ann` and `role`.
    pub fn split(&self, message: &str, word: Range<usize>) -> Vec<Range<usize>> {
        let mut rest = word.clone();
        let mut parts = Vec::new();
        for (offset, _) in message[word.clone()].rmatch_indices(JOINTS) {
            let joint = word.start + offset;
            if self.prefixes.contains(&message[word.start..joint]) {
                parts.push(word.start..joint);
                rest.start = joint + 1;
                break;
            }
        }
        for (offset, _) in message[rest.clone()].match_indices(JOINTS) {
            let joint = rest.start + offset;
            if self.suffixes.contains(&message[joint + 1..rest.end]) {
                parts.extend([rest.start..joint, joint + 1..rest.end]);
                return parts;
            }
        }
        parts.push(rest);
        parts
    }

    /// The stretches of `message` that the templates wrote, in order. Their signs may overlap.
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
                && last.sequels.contains(&message[word.end..next.end])
                && (!spelt_out[index]
                    || !spelt_out[index + 1]
                    || self.statement.contains(&message[word.start..next.end]))
            {
                continue;
            }
            let run = words[first].start..word.end;
            let is_candidate = index > first
                || (!spelt_out[index] && self.lone_words.contains(&message[word.clone()]));
            if is_candidate && self.is_own(&message[run.clone()], values) {
                let opening = &around[&message[words[first].clone()]];
                let start = run.start - opening.shared_before(&message[..run.start]);
                runs.push(start..run.end + last.shared_after(&message[run.end..]));
            }
            first = index + 1;
        }
        runs
    }

    /// A passphrase may share a few words with some string, but that does not make it public.
    fn is_own(&self, run: &str, values: &GivenValues) -> bool {
        self.statement.contains(run) || !values.any_contains_all(&[run])
    }

    /// One pass over the templates, however long the message is.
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
                around.signs_before.insert(&text[previous_end..word.start]);
                around.signs_after.insert(&text[word.end..next.start]);
                around.sequels.insert(&text[word.end..next.end]);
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
            let is_spelt_out = row.len() >= SPELT_OUT && !self.text.contains(text);
            flags.extend(row.iter().map(|_| is_spelt_out));
        }
        flags
    }
}

impl Surroundings<'_> {
    /// How many bytes at the end of `text` a template has before the word too.
    fn shared_before(&self, text: &str) -> usize {
        let all = self.signs_before.iter();
        let lengths = all.map(|signs| shared(signs.chars().rev(), text.chars().rev()));
        lengths.max().unwrap_or(0)
    }

    fn shared_after(&self, text: &str) -> usize {
        let all = self.signs_after.iter();
        let lengths = all.map(|signs| shared(signs.chars(), text.chars()));
        lengths.max().unwrap_or(0)
    }
}

fn shared(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
    let same = a.zip(b).take_while(|(a, b)| a == b);
    same.map(|(sign, _)| sign.len_utf8()).sum()
}
