//! Input files and places in them.

use std::fmt;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

/// A column is counted from the start of its line, or in a longer line from that of its block.
const BLOCK: usize = 1024;

/// How much of a source a report may quote.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exposure {
    /// Whole lines: templates and job specs.
    Open,
    /// Keys and structural values: manifests, ops files and configs.
    Masked,
    /// Nothing: vars files and values from the command line.
    Hidden,
}

/// Tells sources apart. Their names do not: `diff` may read one file in two versions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SourceId(usize);

/// The text of one input.
pub struct Source {
    id: SourceId,
    pub name: String,
    pub text: String,
    pub exposure: Exposure,
    line_starts: OnceLock<Vec<usize>>,
    /// How many characters come before each block of [`BLOCK`] bytes.
    block_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>, exposure: Exposure) -> Arc<Self> {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        Arc::new(Self {
            id: SourceId(COUNT.fetch_add(1, Ordering::Relaxed)),
            name: name.into(),
            text: text.into(),
            exposure,
            line_starts: OnceLock::new(),
            block_starts: OnceLock::new(),
        })
    }

    pub fn id(&self) -> SourceId {
        self.id
    }

    /// Decodes UTF-8, or UTF-16 with a byte order mark. The error is the first undecodable place.
    pub fn decode(name: &str, bytes: &[u8], exposure: Exposure) -> Result<Arc<Self>, Span> {
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        if malformed {
            let at = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            return Err(Self::new(name, text, Exposure::Hidden).span(at..at));
        }
        Ok(Self::new(name, text, exposure))
    }

    pub fn span(self: &Arc<Self>, range: Range<usize>) -> Span {
        let end = self.offset(range.end.max(range.start));
        Span {
            source: Some(Arc::clone(self)),
            start: self.offset(range.start),
            marked_end: end,
            end,
            alias_and_key_form: 0,
        }
    }

    fn offset(&self, at: usize) -> u32 {
        self.text.floor_char_boundary(at) as u32
    }

    fn position(&self, at: usize) -> (usize, usize) {
        let line = self.line_starts().partition_point(|&start| start <= at);
        let start = self.line_starts()[line - 1];
        if at - start <= BLOCK {
            return (line, characters(&self.text.as_bytes()[start..at]) + 1);
        }
        (
            line,
            self.characters_before(at) - self.characters_before(start) + 1,
        )
    }

    fn characters_before(&self, at: usize) -> usize {
        let bytes = self.text.as_bytes();
        let starts = self.block_starts.get_or_init(|| {
            let mut starts = vec![0];
            for block in bytes.chunks(BLOCK) {
                starts.push(starts[starts.len() - 1] + characters(block));
            }
            starts
        });
        starts[at / BLOCK] + characters(&bytes[at - at % BLOCK..at])
    }

    /// The bytes of a line, counted from 1, without its line break.
    pub fn line_range(&self, line: usize) -> Range<usize> {
        let start = self
            .line_starts()
            .get(line.saturating_sub(1))
            .copied()
            .unwrap_or(self.text.len());
        let end = self
            .line_starts()
            .get(line.max(1))
            .copied()
            .unwrap_or(self.text.len());
        start..start + self.text[start..end].trim_end_matches(['\n', '\r']).len()
    }

    pub fn line_span(self: &Arc<Self>, line: usize) -> Span {
        let range = self.line_range(line);
        let indent = range.len() - self.text[range.clone()].trim_start().len();
        self.span(range.start + indent..range.end)
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            // Ruby counts no lone CR, so that ends a line only in a file without any LF.
            let end = if self.text.contains('\n') { '\n' } else { '\r' };
            [0].into_iter()
                .chain(self.text.match_indices(end).map(|(at, _)| at + 1))
                .collect()
        })
    }
}

/// How many characters start in these bytes of UTF-8.
fn characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count()
}

/// How a key is written. Findings, variable names and snippets all hide keys by this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyForm {
    Ordinary = 1,
    /// Only a comma separates the key from a value, and neither is quoted: `{pw: a,b: c}`. Such a
    /// key is hidden only as a variable's name, where the value before it is likely a secret.
    AfterComma,
    /// No colon follows the key: `{pw: a,b}`.
    NoColon,
}

/// Enough for 1 GiB, which is far past the size limit of a file.
const ALIAS_BITS: u32 = 30;
const ALIAS_MASK: u32 = (1 << ALIAS_BITS) - 1;

/// A stretch of a source. The default span is nowhere: it marks values that jobsmith made.
#[derive(Clone, Default)]
pub struct Span {
    source: Option<Arc<Source>>,
    start: u32,
    /// The end of what a snippet marks, which of a list or a map is only its opening.
    marked_end: u32,
    end: u32,
    /// The low [`ALIAS_BITS`] are the offset of the `*` of the alias through which the value was
    /// reached, and the rest are a key's [`KeyForm`]. Either is 0 if there is none. They share a
    /// word because a field more would take a YAML node from 64 bytes to 80.
    alias_and_key_form: u32,
}

impl Span {
    pub fn source(&self) -> Option<&Arc<Source>> {
        self.source.as_ref()
    }

    pub fn file(&self) -> Option<&str> {
        self.source.as_ref().map(|source| source.name.as_str())
    }

    /// The bytes to mark: all of a scalar, but only the opening of a list or a map.
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.marked_end as usize
    }

    /// The bytes of the whole value, without the blank lines and comments after it.
    pub fn extent(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The same span, with its [`extent`](Self::extent) ending at the offset `end`.
    pub fn ending_at(mut self, end: usize) -> Self {
        if let Some(source) = &self.source {
            self.end = source.offset(end).max(self.start);
        }
        self
    }

    /// The text of [`range`](Self::range).
    pub fn text(&self) -> &str {
        self.source
            .as_ref()
            .map_or("", |source| &source.text[self.range()])
    }

    /// Line and column of the start, both counted from 1; the column in characters.
    pub fn position(&self) -> Option<(usize, usize)> {
        Some(self.source.as_ref()?.position(self.start as usize))
    }

    /// Line and column just past the last character of the whole value.
    pub fn end_position(&self) -> Option<(usize, usize)> {
        Some(self.source.as_ref()?.position(self.end as usize))
    }

    /// The same span, reached through the alias at `alias`, which is in the same source.
    pub fn through_alias(mut self, alias: &Self) -> Self {
        self.alias_and_key_form &= !ALIAS_MASK;
        self.alias_and_key_form |= alias.start & ALIAS_MASK;
        self
    }

    fn alias_start(&self) -> Option<usize> {
        let start = self.alias_and_key_form & ALIAS_MASK;
        (start > 0).then_some(start as usize)
    }

    /// Marks the span as that of a map key.
    pub fn of_key(mut self, form: KeyForm) -> Self {
        self.alias_and_key_form =
            self.alias_and_key_form & ALIAS_MASK | (form as u32) << ALIAS_BITS;
        self
    }

    /// None unless the parser read a key here.
    pub fn key_form(&self) -> Option<KeyForm> {
        match self.alias_and_key_form >> ALIAS_BITS {
            0 => None,
            1 => Some(KeyForm::Ordinary),
            2 => Some(KeyForm::AfterComma),
            _ => Some(KeyForm::NoColon),
        }
    }

    /// The `*name` through which the value was reached. The span itself is at the anchor.
    pub fn alias(&self) -> Option<Self> {
        let name_start = self.alias_start()? + 1;
        let source = self.source.as_ref()?;
        let rest = source.text.get(name_start..)?;
        let after =
            rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "-_".contains(c));
        Some(source.span(name_start - 1..source.text.len() - after.len()))
    }

    /// Whether both are one stretch of one file, and were reached through the same alias or none.
    pub fn is_same_place(&self, other: &Self) -> bool {
        self.extent() == other.extent()
            && self.alias_start() == other.alias_start()
            && self.file() == other.file()
    }

    /// The whole line on which the span starts.
    pub fn line_text(&self) -> &str {
        match (&self.source, self.position()) {
            (Some(source), Some((line, _))) => &source.text[source.line_range(line)],
            _ => "",
        }
    }

    /// Identifies the place, for sorting and for telling repeats.
    pub fn key(&self) -> (Option<&str>, u32) {
        (self.file(), self.start)
    }

    pub fn or<'a>(&'a self, fallback: &'a Self) -> &'a Self {
        if self.source.is_some() {
            self
        } else {
            fallback
        }
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.file().zip(self.position()) {
            Some((file, (line, column))) => write!(f, "{file}:{line}:{column}"),
            None => f.write_str("(no file)"),
        }
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_counts_characters_in_a_line_of_any_length() {
        let source = Source::new("m", format!("é\n{}", "aé€".repeat(2000)), Exposure::Open);
        for (column, (at, _)) in source.text[3..].char_indices().enumerate() {
            assert_eq!(source.position(at + 3), (2, column + 1));
        }
    }
}
