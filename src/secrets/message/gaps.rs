//! Decides whether to show a gap: the text that a template put between the literal parts of its
//! message. A gap is shown whole or masked whole, since a secret's common words are secret too.

use std::collections::HashSet;

use super::MessageSources;
use super::words::{self, is_short};
use crate::secrets::MASK;

/// A gap with no word is shown if it has at most this many punctuation characters.
const MOST_PUNCTUATION: usize = 2;
/// The most punctuation characters between two words of a list or a map, as in `"=>["`.
const LONGEST_SEPARATOR: usize = 5;
/// Around a mask, a few of these are kept, so that quotes and brackets stay paired.
const OPENING: &str = " \n'\"`([{";
const CLOSING: &str = " \n'\"`)]}.,:";
const LONGEST_EDGE: usize = 3;

pub struct Gaps<'a> {
    context: &'a MessageSources<'a>,
    /// The words of the job's templates and spec.
    words: HashSet<&'a str>,
    /// Pairs of words that follow each other in those files, as the items of a list do.
    neighbours: HashSet<[&'a str; 2]>,
}

impl<'a> Gaps<'a> {
    pub fn new(context: &'a MessageSources<'a>) -> Self {
        let mut gaps = Self {
            context,
            words: HashSet::new(),
            neighbours: HashSet::new(),
        };
        let templates = context.templates.iter().map(|template| &**template);
        for file in templates.chain([context.spec]) {
            let mut previous = "";
            for word in words::texts(file) {
                gaps.words.insert(word);
                gaps.words.extend(word.split('.'));
                gaps.neighbours.insert([previous, word]);
                previous = word;
            }
        }
        gaps
    }

    pub fn is_known(&self, word: &str) -> bool {
        self.words.contains(word) || self.context.names.contains(word)
    }

    pub fn shown(&self, gap: &str) -> String {
        if self.is_public(gap) {
            return gap.to_owned();
        }
        let mut start = count_leading(gap.chars(), OPENING);
        let mut end = gap.len() - count_leading(gap[start..].chars().rev(), CLOSING);
        // Of a list or a map, only the outer brackets stay.
        if let Some(opening) = gap[..start].find(['[', '{'])
            && let Some(closing) = gap[end..].rfind([']', '}'])
        {
            start = opening + 1;
            end += closing;
        }
        format!("{}{MASK}{}", &gap[..start], &gap[end..])
    }

    fn is_public(&self, gap: &str) -> bool {
        let words: Vec<&str> = words::texts(gap).collect();
        if words.is_empty() {
            return count_punctuation(gap) <= MOST_PUNCTUATION;
        }
        if words::separators(gap).any(|between| count_punctuation(between) > LONGEST_SEPARATOR)
            || !words.iter().all(|word| self.is_path(word))
            || is_spelt_out(&words)
        {
            return false;
        }
        let values = &self.context.values;
        // A property's or a job's name is public even if some value, such as a URL, contains it.
        if let [word] = words[..]
            && self.context.names.contains(word)
        {
            return !values.has(word);
        }
        !values.any_contains_all(&words) && !self.has_unlisted_value(&words)
    }

    /// Whether `word` is a known word, or several known words with dots between them.
    fn is_path(&self, word: &str) -> bool {
        self.is_known(word)
            || word
                .split('.')
                .all(|step| self.is_known(step) && !is_short(step))
    }

    /// Whether one of the words equals a given value. A word is excused if the job's files have it
    /// next to the same neighbour, as in a list of allowed values.
    fn has_unlisted_value(&self, words: &[&str]) -> bool {
        for (index, word) in words.iter().enumerate() {
            let mut steps = word.split('.');
            let values = &self.context.values;
            let is_value =
                values.has(word) || (!self.is_known(word) && steps.any(|step| values.has(step)));
            let nearby = &words[index.saturating_sub(1)..words.len().min(index + 2)];
            let mut pairs = nearby.windows(2);
            if is_value && !pairs.any(|pair| self.neighbours.contains(&[pair[0], pair[1]])) {
                return true;
            }
        }
        false
    }
}

/// Whether the words look like the letters of a secret, as `chars.join(" ")` or `[0]` gives them.
fn is_spelt_out(words: &[&str]) -> bool {
    match words {
        [word] => word.len() == 1 && word.starts_with(char::is_alphabetic),
        _ => words.iter().all(|word| is_short(word)),
    }
}

fn count_punctuation(text: &str) -> usize {
    text.chars().filter(|c| !c.is_whitespace()).count()
}

/// Counts the leading characters that are in `kept`. Those are ASCII, so this also counts bytes.
fn count_leading(characters: impl Iterator<Item = char>, kept: &str) -> usize {
    let first = characters.take(LONGEST_EDGE);
    first.take_while(|c| kept.contains(*c)).count()
}
