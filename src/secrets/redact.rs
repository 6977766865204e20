//! Finds known values in text, also where a template has escaped or encoded them, and masks them.

use std::collections::HashMap;

use aho_corasick::{AhoCorasick, AhoCorasickKind, Input};
use base64::prelude::{BASE64_STANDARD_NO_PAD, BASE64_URL_SAFE_NO_PAD, Engine};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::bosh::interpolate::Variables;
use crate::yaml::Node;

use super::MASK;

/// Shorter text is masked only as a whole word, and is not looked for as a part of a value.
const SHORT: usize = 6;

#[derive(Default)]
pub struct Redactor {
    finder: Option<AhoCorasick>,
    /// What stands in for each of the finder's patterns.
    labels: Vec<String>,
}

impl Redactor {
    /// Shows each variable's value as `((name))`.
    pub fn of_variables<'a>(all: impl IntoIterator<Item = &'a Variables>) -> Self {
        fn collect(name: &str, value: &Node, found: &mut Vec<(String, String)>) {
            value.entries().for_each(|(key, inner)| {
                collect(&format!("{name}.{}", key.key_text()), inner, found)
            });
            value
                .items()
                .iter()
                .for_each(|item| collect(name, item, found));
            found.extend(
                maskable(value)
                    .into_iter()
                    .flat_map(|text| forms(&text))
                    .map(|form| (form, format!("(({name}))"))),
            );
        }
        let mut found = Vec::new();
        all.into_iter()
            .flat_map(Variables::iter)
            .for_each(|(name, _, value)| collect(name, value, &mut found));
        Self::new(found)
    }

    /// Masks every scalar below `values`, except a plain short word that a `public` text has too.
    pub fn of_values(values: Vec<&Node>, public: &[String]) -> Self {
        fn collect(value: &Node, found: &mut Vec<String>) {
            value
                .entries()
                .map(|(_, inner)| inner)
                .chain(value.items())
                .for_each(|inner| collect(inner, found));
            found.extend(maskable(value));
        }
        let mut found = Vec::new();
        values
            .into_iter()
            .for_each(|value| collect(value, &mut found));
        found
            .retain(|text| text.len() >= SHORT || !public.iter().any(|known| known.contains(text)));
        Self::new(
            found
                .into_iter()
                .map(|text| (text, MASK.to_owned()))
                .collect(),
        )
    }

    fn new(found: Vec<(String, String)>) -> Self {
        let mut labels: HashMap<String, String> = HashMap::new();
        for (form, label) in found
            .into_iter()
            .filter(|(form, _)| !form.trim().is_empty())
        {
            // Text that several variables share, such as a CA, belongs to none in particular.
            labels
                .entry(form)
                .and_modify(|known| {
                    if *known != label {
                        MASK.clone_into(known)
                    }
                })
                .or_insert(label);
        }
        let (forms, labels): (Vec<String>, Vec<String>) = labels.into_iter().unzip();
        let finder = AhoCorasick::builder()
            .kind(Some(AhoCorasickKind::NoncontiguousNFA))
            .build(forms);
        Self {
            finder: Some(finder.expect("the node limit keeps the patterns within the automaton's")),
            labels,
        }
    }

    /// A scalar keeps its type unless something in it is masked.
    pub fn apply_to(&self, scalar: &Node) -> Node {
        let masked = scalar
            .text()
            .map(|text| (self.apply(&text), text))
            .filter(|(masked, text)| masked != text);
        masked.map_or_else(|| scalar.clone(), |(masked, _)| masked.into())
    }

    /// Overlapping values become one mask, so that no end of either shows.
    pub fn apply(&self, text: &str) -> String {
        let in_word = |c: Option<char>| c.is_some_and(char::is_alphanumeric);
        let mut found: Vec<_> = self
            .finder
            .iter()
            .flat_map(|finder| finder.find_overlapping_iter(Input::new(text)))
            .collect();
        found.retain(|hit| {
            hit.len() >= SHORT
                || !(in_word(text[..hit.start()].chars().next_back())
                    || in_word(text[hit.end()..].chars().next()))
        });
        found.sort_by_key(|hit| (hit.start(), std::cmp::Reverse(hit.end())));
        let (mut masked, mut done) = (String::new(), 0);
        for hit in found {
            if hit.start() >= done {
                masked += &text[done..hit.start()];
                masked += &self.labels[hit.pattern().as_usize()];
            }
            done = done.max(hit.end());
        }
        masked + &text[done..]
    }
}

/// A boolean would be guessed anyway, and masking it would hide every other one.
fn maskable(value: &Node) -> Option<String> {
    value
        .text()
        .filter(|_| value.as_bool().is_none() && !value.is_unknown())
        .map(String::from)
}

/// The ways in which a value may stand in a rendered file.
fn forms(text: &str) -> Vec<String> {
    let lines: Vec<&str> = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect();
    if lines.len() > 1 {
        let is_armour = |line: &&str| line.starts_with("-----");
        return lines
            .into_iter()
            .filter(|line| !is_armour(line))
            .flat_map(|line| {
                if text.starts_with("-----") {
                    vec![line.to_owned()]
                } else {
                    forms(line)
                }
            })
            .chain(encoded(text))
            .collect();
    }
    let text = text.trim();
    let json = serde_json::Value::from(text).to_string();
    let mut forms = vec![
        text.to_owned(),
        text.to_lowercase(),
        text.to_uppercase(),
        json[1..json.len() - 1].to_owned(),
        text.replace('\'', "''"),
    ];
    forms.push(utf8_percent_encode(text, NON_ALPHANUMERIC).to_string());
    // Whatever else escapes or folds the signs and blanks leaves the runs between them.
    let is_sign = |c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c);
    forms.extend(
        text.split(is_sign)
            .filter(|run| run.len() >= SHORT / 2)
            .map(str::to_owned),
    );
    forms.extend(encoded(text));
    forms
}

/// Base64 of the value at each of the three offsets that text before it can cause, in pieces that survive wrapping.
fn encoded(text: &str) -> Vec<String> {
    const PIECE: usize = 12;
    const LONGEST: usize = 200;
    // A long value is encoded by itself, and is not worth three times the patterns.
    let offsets = if text.len() > LONGEST { 1 } else { 3 };
    let mut pieces = Vec::new();
    for bytes in (0..offsets).filter_map(|offset| text.as_bytes().get(offset..)) {
        let whole = &bytes[..bytes.len() / 3 * 3];
        for engine in [BASE64_STANDARD_NO_PAD, BASE64_URL_SAFE_NO_PAD]
            .iter()
            .take(offsets)
        {
            pieces.extend(
                whole
                    .chunks(PIECE / 4 * 3)
                    .map(|chunk| engine.encode(chunk)),
            );
        }
    }
    pieces
}
