//! Decides which parts of a YAML file a snippet may show.
//!
//! It is a list of what is safe, not of what is secret: keys, variable references, and the values
//! of keys that the Director's format defines. A value under a misspelt `properties` is therefore
//! masked too.

use std::ops::Range;

use crate::base::limits;
use crate::base::source::Source;
use crate::bosh::interpolate::whole_reference;
use crate::bosh::manifest::shape::{self, Shape};
use crate::secrets::MASK;
use crate::yaml::libyaml::{Event, Parser};

/// The scalars of one file, in order.
pub struct Scalars(Vec<Scalar>);

struct Scalar {
    range: Range<usize>,
    is_shown: bool,
}

/// One line as it may be shown.
pub struct Excerpt {
    pub text: String,
    /// The part of `text` to underline.
    pub mark: Range<usize>,
}

enum Frame {
    List(Shape),
    /// With the shape of the value that comes next, once its key is read.
    Map(Shape, Option<Shape>),
}

impl Scalars {
    /// `None` if the file does not parse. Text after the first document has no entry, and is never
    /// shown.
    pub fn of(text: &str) -> Option<Self> {
        let mut parser = Parser::new(text);
        let mut stack = Vec::new();
        let mut scalars = Vec::new();
        while stack.len() <= limits::DEPTH {
            let (event, range) = parser.next_event().ok()?;
            match &event {
                Event::DocumentEnd | Event::StreamEnd => return Some(Self(scalars)),
                Event::DocumentStart => {}
                Event::CollectionEnd => _ = stack.pop(),
                Event::ListStart { .. } => {
                    let shape = if stack.is_empty() {
                        Some(shape::OPS_FILE)
                    } else {
                        advance(&mut stack, "")
                    };
                    stack.push(Frame::List(shape.unwrap_or(Shape::Any)));
                }
                Event::MapStart { .. } => {
                    let shape = advance(&mut stack, "");
                    stack.push(Frame::Map(shape.unwrap_or(Shape::Any), None));
                }
                Event::Alias(_) => {
                    advance(&mut stack, "");
                    scalars.push(Scalar {
                        range,
                        is_shown: true,
                    });
                }
                Event::Scalar { text: scalar, .. } => {
                    let is_shown = match advance(&mut stack, scalar) {
                        Some(shape) => is_public(shape, scalar),
                        // In `{password: a,b}` the `b` is a key without a colon, and the rest of a
                        // secret.
                        None => text[range.end..].trim_start().starts_with(':'),
                    };
                    if !range.is_empty() {
                        scalars.push(Scalar { range, is_shown });
                    }
                }
            }
        }
        None
    }

    /// The line with its secrets masked and its comment cut off, and where `marked` is in it.
    pub fn line(
        &self,
        source: &Source,
        line: Range<usize>,
        marked: Range<usize>,
    ) -> Option<Excerpt> {
        if line.start >= self.0.last()?.range.end {
            return None;
        }
        let mut text = String::new();
        let mut mark = None;
        for piece in self.pieces(&source.text, line) {
            if piece.original.contains(&marked.start) {
                let inside = piece.mark_at(marked.start);
                mark = Some(text.len() + inside.start..text.len() + inside.end);
            }
            text += piece.text;
        }
        text.truncate(text.trim_end().len());
        let mark = mark
            .filter(|mark| mark.end <= text.len())
            .unwrap_or(text.len()..text.len());
        Some(Excerpt { text, mark })
    }

    fn pieces<'a>(&self, file: &'a str, line: Range<usize>) -> Vec<Piece<'a>> {
        let first = self
            .0
            .partition_point(|scalar| scalar.range.end <= line.start);
        let mut pieces = Vec::new();
        let mut done = line.start;
        for Scalar { range, is_shown } in &self.0[first..] {
            if range.start >= line.end {
                break;
            }
            let range = range.start.max(line.start)..range.end.min(line.end);
            pieces.push(Piece::between(file, done..range.start));
            done = range.end;
            pieces.push(Piece {
                text: if *is_shown {
                    &file[range.clone()]
                } else {
                    MASK
                },
                original: range,
                is_scalar: true,
            });
        }
        pieces.push(Piece::between(file, done..line.end));
        pieces
    }
}

/// A scalar, or the punctuation and space between two.
struct Piece<'a> {
    original: Range<usize>,
    /// What is shown in its place.
    text: &'a str,
    is_scalar: bool,
}

impl<'a> Piece<'a> {
    fn between(file: &'a str, original: Range<usize>) -> Self {
        Self {
            text: file[original.clone()].split('#').next().unwrap_or_default(),
            original,
            is_scalar: false,
        }
    }

    /// What to underline for an offset in the file: the rest of a scalar, or else one character.
    fn mark_at(&self, offset: usize) -> Range<usize> {
        let start = if self.original.len() == self.text.len() {
            offset - self.original.start
        } else {
            0
        };
        let end = if self.is_scalar {
            self.text.len()
        } else {
            (start + 1).min(self.text.len())
        };
        self.text.floor_char_boundary(start)..self.text.ceil_char_boundary(end)
    }
}

/// Steps past one node, whose text is given if it is a scalar. Returns the shape that belongs in
/// its place, or `None` if it is a key.
fn advance(stack: &mut [Frame], text: &str) -> Option<Shape> {
    let is_root = stack.len() == 1;
    match stack.last_mut() {
        None => Some(Shape::Any),
        Some(Frame::List(shape)) => Some(shape.inner(None)),
        Some(Frame::Map(_, value @ Some(_))) => value.take(),
        Some(Frame::Map(shape, value)) => {
            *value = Some(if is_root {
                top_level(text)
            } else {
                shape.inner(Some(text))
            });
            None
        }
    }
}

/// A map may be a manifest, a runtime config or a cloud config, whose keys do not clash.
fn top_level(key: &str) -> Shape {
    [shape::MANIFEST, shape::CLOUD_CONFIG]
        .into_iter()
        .map(|root| root.inner(Some(key)))
        .find(|shape| !matches!(shape, Shape::Any))
        .unwrap_or(Shape::Any)
}

fn is_public(shape: Shape, text: &str) -> bool {
    if whole_reference(text).is_some() {
        return true;
    }
    match shape {
        Shape::Nullable(inner) => is_public(*inner, text),
        Shape::Any | Shape::FreeMap => false,
        _ => true,
    }
}
