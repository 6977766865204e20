//! What the two stand-in renders have in common, line by line and in whole words.

use std::hash::Hash;
use std::sync::Arc;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp, DiffTag};

use super::MaskedText;
use super::index::{IndexedValue, StandInIndex, Token};
use crate::bosh::plan::COMPUTED_SUFFIX;
use crate::bosh::stand_ins::StandInSet;
use crate::secrets::MASK;

/// After this time, an alignment settles for fewer matches.
const ALIGN_TIME_LIMIT: Duration = Duration::from_secs(5);

/// A line of public text with holes where the values of variables go.
#[derive(Clone, Default)]
pub struct Pattern<'a>(Vec<PatternPart<'a>>);

#[derive(Clone)]
enum PatternPart<'a> {
    Text(String),
    /// A hole that holds exactly one stand-in. `real` is what the real file probably has there.
    Named {
        name: &'a Arc<str>,
        real: &'a str,
    },
    Masked,
}

pub fn align<T: Ord + Hash>(old: &[T], new: &[T]) -> Vec<DiffOp> {
    let deadline = Some(Instant::now() + ALIGN_TIME_LIMIT);
    similar::capture_diff_slices_deadline(Algorithm::Myers, old, new, deadline)
}

/// The patterns of the lines of two stand-in renders. A line that only one render has gives none.
pub fn of_lines<'a>(index: &'a StandInIndex, a: &str, b: &str) -> Vec<Pattern<'a>> {
    let tokens = [
        index.tokens(a, StandInSet::A),
        index.tokens(b, StandInSet::B),
    ];
    let [a, b] = tokens.each_ref().map(|tokens| lines_of(tokens));
    let mut patterns = Vec::new();
    for step in align(&a, &b) {
        let of_a = &a[step.old_range()];
        let of_b = &b[step.new_range()];
        for (a, b) in of_a.iter().zip(of_b) {
            patterns.push(Pattern::common(index, a, b));
        }
        // Where a hole spans lines, the last ones belong together.
        if of_a.len() != of_b.len()
            && let Some((a, b)) = of_a.last().zip(of_b.last())
        {
            patterns.push(Pattern::common(index, a, b));
        }
    }
    patterns
}

fn lines_of<'t, 'a>(tokens: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    tokens.split(|token| *token == Token::Text("\n")).collect()
}

fn has_word(text: &str) -> bool {
    text.contains(char::is_alphanumeric)
}

impl<'a> Pattern<'a> {
    fn common(index: &'a StandInIndex, a: &[Token<'_>], b: &[Token<'_>]) -> Self {
        let mut pattern = Self::default();
        for step in align(a, b) {
            if step.tag() != DiffTag::Equal {
                pattern.push_mask();
                continue;
            }
            for token in &a[step.old_range()] {
                match *token {
                    Token::Text(text) => pattern.push_text(text),
                    Token::StandIn(position) => {
                        let IndexedValue { name, real } = index.entry(position);
                        pattern.0.push(PatternPart::Named { name, real });
                    }
                }
            }
        }
        pattern
    }

    fn push_text(&mut self, text: &str) {
        match self.0.last_mut() {
            Some(PatternPart::Text(last)) => *last += text,
            _ => self.0.push(PatternPart::Text(text.to_owned())),
        }
    }

    /// Punctuation between two masks is masked with them, as in `a,b,c`.
    fn push_mask(&mut self) {
        match &self.0[..] {
            [.., PatternPart::Masked] => {}
            [.., PatternPart::Masked, PatternPart::Text(between)] if !has_word(between) => {
                _ = self.0.pop()
            }
            _ => self.0.push(PatternPart::Masked),
        }
    }

    /// Splits the pattern into one for each real line, where a real value has several lines.
    pub fn split_lines(&self) -> Vec<Self> {
        let mut lines = Vec::new();
        let mut line = Self::default();
        for part in &self.0 {
            let PatternPart::Named { name, real } = part else {
                line.0.push(part.clone());
                continue;
            };
            for (nth, real) in real.split('\n').enumerate() {
                if nth > 0 {
                    lines.push(std::mem::take(&mut line));
                }
                line.0.push(PatternPart::Named { name, real });
            }
        }
        lines.push(line);
        lines
    }

    /// The real line, if the template has only copied values into it.
    pub fn expected(&self) -> Option<String> {
        let mut line = String::new();
        for part in &self.0 {
            match part {
                PatternPart::Text(text) => line += text,
                PatternPart::Named { real, .. } => line += real,
                PatternPart::Masked => return None,
            }
        }
        Some(line)
    }

    /// The words before the first hole, and a mask for the rest.
    pub fn start(&self) -> Option<Self> {
        match &self.0[..] {
            [first @ PatternPart::Text(text), _, ..] if has_word(text) => {
                Some(Self(vec![first.clone(), PatternPart::Masked]))
            }
            _ => None,
        }
    }

    pub fn has_words(&self) -> bool {
        let mut parts = self.0.iter();
        parts.any(|part| matches!(part, PatternPart::Text(text) if has_word(text)))
    }

    /// The line, if it has no hole.
    pub fn literal(&self) -> Option<&str> {
        match &self.0[..] {
            [] => Some(""),
            [PatternPart::Text(text)] => Some(text),
            _ => None,
        }
    }

    /// Whether the pattern matches `line`. A hole matches any text.
    pub fn matches(&self, line: &str) -> bool {
        if let Some(literal) = self.literal() {
            return literal == line;
        }
        let mut rest = line;
        for (position, part) in self.0.iter().enumerate() {
            let PatternPart::Text(text) = part else {
                continue;
            };
            let left = if position == 0 {
                rest.strip_prefix(text)
            } else if position + 1 == self.0.len() {
                rest.strip_suffix(text)
            } else {
                rest.split_once(text).map(|(_, after)| after)
            };
            match left {
                Some(left) => rest = left,
                None => return false,
            }
        }
        true
    }

    pub fn shown(&self) -> MaskedText {
        let mut shown = MaskedText::default();
        for part in &self.0 {
            let text = match part {
                PatternPart::Text(text) => text.clone(),
                PatternPart::Named { name, .. } => shown.record_holes(named(name)),
                PatternPart::Masked => shown.record_holes(MaskedText::masked()),
            };
            shown.text += &text;
        }
        shown.has_only_holes = !shown.is_public() && !self.has_words();
        shown
    }
}

pub fn named(name: &Arc<str>) -> MaskedText {
    let text = if name.ends_with(COMPUTED_SUFFIX) {
        MASK.to_owned()
    } else {
        format!("(({name}))")
    };
    MaskedText {
        text,
        names: vec![Arc::clone(name)],
        has_mask: false,
        has_only_holes: true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_words_are_in_common() {
        let index = StandInIndex::default();
        let pattern = &of_lines(&index, "pin=1234,5 port=80", "pin=1299,6,7 port=80")[0];
        assert_eq!(pattern.shown().text, "pin=*** port=80");
        assert!(pattern.matches("pin=a b port=80") && pattern.matches("pin= port=80"));
        assert!(!pattern.matches("pin=1 port=8080") && !pattern.matches("a pin=1 port=80"));
    }
}
