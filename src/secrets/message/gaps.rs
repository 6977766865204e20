//! Judges the text that a template put between its own words: a list of allowed values, a name, or
//! a secret. It is all or nothing, since a secret's common words are a part of it too.

use std::collections::HashSet;

use super::Context;
use super::words::{self, is_short};
use crate::secrets::MASK;

/// So many signs are punctuation, even with no word among them.
const PUNCTUATION: usize = 2;
/// The most signs between two words of a list or a map, as in `"=>["`.
const LONGEST_SEPARATOR: usize = 5;
/// Around a mask, a few of these are kept, so that quotes and brackets stay paired.
const OPENING: &str = " \n'\"`([{";
const CLOSING: &str = " \n'\"`)]}.,:";
const LONGEST_EDGE: usize = 3;

pub struct Gaps<'a> {
    context: &'a Context<'a>,
    /// Those of the job's files.
    words: HashSet<&'a str>,
    /// Words that follow each other there, as the items of a list do.
    neighbours: HashSet<[&'a str; 2]>,
}

impl<'a> Gaps<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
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
        let mut start = edge(gap.chars(), OPENING);
        let mut end = gap.len() - edge(gap[start..].chars().rev(), CLOSING);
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
            return signs(gap) <= PUNCTUATION;
        }
        if words::separators(gap).any(|between| signs(between) > LONGEST_SEPARATOR)
            || !words.iter().all(|word| self.is_path(word))
            || is_spelt_out(&words)
        {
            return false;
        }
        let values = &self.context.values;
        // A name is on show anyway, and is often a part of some value, such as a URL.
        if let [word] = words[..]
            && self.context.names.contains(word)
        {
            return !values.has(word);
        }
        !values.one_holds(&words) && !self.has_stray_value(&words)
    }

    /// A known word, or several with dots between them.
    fn is_path(&self, word: &str) -> bool {
        self.is_known(word)
            || word
                .split('.')
                .all(|step| self.is_known(step) && !is_short(step))
    }

    /// Whether a word is a whole value, and is not there as an item of one of the job's lists.
    fn has_stray_value(&self, words: &[&str]) -> bool {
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

/// As by `chars.join(" ")`, or by `[0]`.
fn is_spelt_out(words: &[&str]) -> bool {
    match words {
        [word] => word.len() == 1 && word.starts_with(char::is_alphabetic),
        _ => words.iter().all(|word| is_short(word)),
    }
}

fn signs(text: &str) -> usize {
    text.chars().filter(|c| !c.is_whitespace()).count()
}

/// How many of the first characters are kept. They are all ASCII, so this also counts bytes.
fn edge(characters: impl Iterator<Item = char>, kept: &str) -> usize {
    let first = characters.take(LONGEST_EDGE);
    first.take_while(|c| kept.contains(*c)).count()
}
