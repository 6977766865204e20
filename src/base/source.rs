//! Input files and places in them.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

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

/// The text of one input.
pub struct Source {
    pub name: String,
    pub text: String,
    pub exposure: Exposure,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>, exposure: Exposure) -> Arc<Self> {
        Arc::new(Self {
            name: name.into(),
            text: text.into(),
            exposure,
            line_starts: OnceLock::new(),
        })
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
        let clamp = |at: usize| self.text.floor_char_boundary(at) as u32;
        Span {
            source: Some(Arc::clone(self)),
            start: clamp(range.start),
            end: clamp(range.end.max(range.start)),
        }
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
            [0].into_iter()
                .chain(self.text.match_indices('\n').map(|(at, _)| at + 1))
                .collect()
        })
    }
}

/// A stretch of a source. The default span is nowhere: it marks values that jobsmith made.
#[derive(Clone, Default)]
pub struct Span {
    source: Option<Arc<Source>>,
    start: u32,
    end: u32,
}

impl Span {
    pub fn source(&self) -> Option<&Arc<Source>> {
        self.source.as_ref()
    }

    pub fn file(&self) -> Option<&str> {
        self.source.as_ref().map(|source| source.name.as_str())
    }

    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn text(&self) -> &str {
        self.source
            .as_ref()
            .map_or("", |source| &source.text[self.range()])
    }

    /// Line and column of the start, both counted from 1; the column in characters.
    pub fn position(&self) -> Option<(usize, usize)> {
        let source = self.source.as_ref()?;
        let start = self.start as usize;
        let line = source
            .line_starts()
            .partition_point(|&line_start| line_start <= start);
        Some((
            line,
            source.text[source.line_starts()[line - 1]..start]
                .chars()
                .count()
                + 1,
        ))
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
