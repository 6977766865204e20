//! What two shadows have in common, line by line and in whole words.

use std::hash::Hash;
use std::sync::Arc;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp, DiffTag};

use super::Shown;
use super::fakes::Twin;
use super::legend::{Entry, Legend, Token};
use crate::bosh::plan::COMPUTED;
use crate::secrets::MASK;

/// After this, an alignment settles for fewer matches.
const PATIENCE: Duration = Duration::from_secs(5);

/// A line with holes.
#[derive(Clone, Default)]
pub struct Pattern<'a>(Vec<Piece<'a>>);

#[derive(Clone)]
enum Piece<'a> {
    Text(String),
    /// Exactly a fake. `real` is what a real file probably has there.
    Named {
        name: &'a Arc<str>,
        real: &'a str,
    },
    Masked,
}

pub fn align<T: Ord + Hash>(old: &[T], new: &[T]) -> Vec<DiffOp> {
    let deadline = Some(Instant::now() + PATIENCE);
    similar::capture_diff_slices_deadline(Algorithm::Myers, old, new, deadline)
}

/// In the order of the lines. A line that only one shadow has gives none.
pub fn of_lines<'a>(legend: &'a Legend, a: &str, b: &str) -> Vec<Pattern<'a>> {
    let tokens = [legend.tokens(a, Twin::A), legend.tokens(b, Twin::B)];
    let [a, b] = tokens.each_ref().map(|tokens| lines_of(tokens));
    let mut patterns = Vec::new();
    for step in align(&a, &b) {
        let of_a = &a[step.old_range()];
        let of_b = &b[step.new_range()];
        for (a, b) in of_a.iter().zip(of_b) {
            patterns.push(Pattern::common(legend, a, b));
        }
        // Where a hole spans lines, the last ones belong together.
        if of_a.len() != of_b.len()
            && let Some((a, b)) = of_a.last().zip(of_b.last())
        {
            patterns.push(Pattern::common(legend, a, b));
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
    fn common(legend: &'a Legend, a: &[Token<'_>], b: &[Token<'_>]) -> Self {
        let mut pattern = Self::default();
        for step in align(a, b) {
            if step.tag() != DiffTag::Equal {
                pattern.push_mask();
                continue;
            }
            for token in &a[step.old_range()] {
                match *token {
                    Token::Text(text) => pattern.push_text(text),
                    Token::Fake(position) => {
                        let Entry { name, real } = legend.entry(position);
                        pattern.0.push(Piece::Named { name, real });
                    }
                }
            }
        }
        pattern
    }

    fn push_text(&mut self, text: &str) {
        match self.0.last_mut() {
            Some(Piece::Text(last)) => *last += text,
            _ => self.0.push(Piece::Text(text.to_owned())),
        }
    }

    /// Signs between two masks are a part of what is masked, as in `a,b,c`.
    fn push_mask(&mut self) {
        match &self.0[..] {
            [.., Piece::Masked] => {}
            [.., Piece::Masked, Piece::Text(between)] if !has_word(between) => _ = self.0.pop(),
            _ => self.0.push(Piece::Masked),
        }
    }

    /// One pattern for each real line, where a real value has several.
    pub fn unfolded(&self) -> Vec<Self> {
        let mut lines = Vec::new();
        let mut line = Self::default();
        for piece in &self.0 {
            let Piece::Named { name, real } = piece else {
                line.0.push(piece.clone());
                continue;
            };
            for (nth, real) in real.split('\n').enumerate() {
                if nth > 0 {
                    lines.push(std::mem::take(&mut line));
                }
                line.0.push(Piece::Named { name, real });
            }
        }
        lines.push(line);
        lines
    }

    /// The real line, if the template has only copied values into it.
    pub fn expected(&self) -> Option<String> {
        let mut line = String::new();
        for piece in &self.0 {
            match piece {
                Piece::Text(text) => line += text,
                Piece::Named { real, .. } => line += real,
                Piece::Masked => return None,
            }
        }
        Some(line)
    }

    /// The words before the first hole, and a mask for the rest.
    pub fn start(&self) -> Option<Self> {
        match &self.0[..] {
            [first @ Piece::Text(text), _, ..] if has_word(text) => {
                Some(Self(vec![first.clone(), Piece::Masked]))
            }
            _ => None,
        }
    }

    pub fn has_words(&self) -> bool {
        let mut pieces = self.0.iter();
        pieces.any(|piece| matches!(piece, Piece::Text(text) if has_word(text)))
    }

    /// The line, if it has no hole.
    pub fn literal(&self) -> Option<&str> {
        match &self.0[..] {
            [] => Some(""),
            [Piece::Text(text)] => Some(text),
            _ => None,
        }
    }

    /// A hole takes any text.
    pub fn matches(&self, line: &str) -> bool {
        if let Some(literal) = self.literal() {
            return literal == line;
        }
        let mut rest = line;
        for (position, piece) in self.0.iter().enumerate() {
            let Piece::Text(text) = piece else {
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

    pub fn shown(&self) -> Shown {
        let mut shown = Shown::default();
        for piece in &self.0 {
            let text = match piece {
                Piece::Text(text) => text.clone(),
                Piece::Named { name, .. } => shown.absorb(named(name)),
                Piece::Masked => shown.absorb(Shown::masked()),
            };
            shown.text += &text;
        }
        shown.is_opaque = !shown.is_public() && !self.has_words();
        shown
    }
}

pub fn named(name: &Arc<str>) -> Shown {
    let text = if name.ends_with(COMPUTED) {
        MASK.to_owned()
    } else {
        format!("(({name}))")
    };
    Shown {
        text,
        names: vec![Arc::clone(name)],
        has_mask: false,
        is_opaque: true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_words_are_in_common() {
        let legend = Legend::default();
        let pattern = &of_lines(&legend, "pin=1234,5 port=80", "pin=1299,6,7 port=80")[0];
        assert_eq!(pattern.shown().text, "pin=*** port=80");
        assert!(pattern.matches("pin=a b port=80") && pattern.matches("pin= port=80"));
        assert!(!pattern.matches("pin=1 port=8080") && !pattern.matches("a pin=1 port=80"));
    }
}
