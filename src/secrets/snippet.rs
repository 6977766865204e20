//! Decides which parts of a YAML file a snippet may show.
//!
//! It is a list of what is safe, not of what is secret: keys, variable references, and the values of keys that the
//! Director's format defines. A value under a misspelt `properties` is therefore masked too.

use std::ops::Range;

use crate::base::limits;
use crate::base::source::Source;
use crate::bosh::interpolate::whole_reference;
use crate::bosh::manifest::shape::{self, Shape};
use crate::secrets::redact::MASK;
use crate::yaml::libyaml::{Event, Parser};

/// The scalars of one file in order, each with whether it may be shown.
pub struct Scalars(Vec<(Range<usize>, bool)>);

enum Frame {
    List(Shape),
    /// With the shape of the value that comes next, once its key is read.
    Map(Shape, Option<Shape>),
}

impl Scalars {
    /// `None` if the file does not parse. Text after the first document has no entry, and is never shown.
    pub fn of(text: &str) -> Option<Self> {
        let (mut parser, mut stack, mut scalars) =
            (Parser::new(text), Vec::<Frame>::new(), Vec::new());
        loop {
            let (event, range) = parser
                .next_event()
                .ok()
                .filter(|_| stack.len() <= limits::DEPTH)?;
            let key = if let Event::Scalar { text, .. } = &event {
                text.as_str()
            } else {
                ""
            };
            let is_root = stack.len() == 1;
            let shape = match (&event, stack.last_mut()) {
                (Event::DocumentEnd | Event::StreamEnd, _) => return Some(Self(scalars)),
                (Event::DocumentStart, _) => continue,
                (Event::CollectionEnd, _) => {
                    stack.pop();
                    continue;
                }
                (Event::ListStart { .. }, None) => Some(shape::OPS_FILE),
                (_, None) => Some(Shape::Any),
                (_, Some(Frame::List(shape))) => Some(shape.inner(None)),
                (_, Some(Frame::Map(_, value @ Some(_)))) => value.take(),
                (_, Some(Frame::Map(shape, value))) => {
                    *value = Some(if is_root {
                        top_level(key)
                    } else {
                        shape.inner(Some(key))
                    });
                    None
                }
            };
            match event {
                Event::ListStart { .. } => stack.push(Frame::List(shape.unwrap_or(Shape::Any))),
                Event::MapStart { .. } => stack.push(Frame::Map(shape.unwrap_or(Shape::Any), None)),
                Event::Alias(_) => scalars.push((range, true)),
                _ if range.is_empty() => {}
                // In `{password: a,b}` the `b` is a key without a colon, and the rest of a secret.
                _ => scalars.push((
                    range.clone(),
                    shape.map_or_else(
                        || text[range.end..].trim_start().starts_with(':'),
                        |shape| is_public(shape, key),
                    ),
                )),
            }
        }
    }

    /// The line with its secrets masked and its comment cut off, and where `marked` is in it.
    pub fn line(
        &self,
        source: &Source,
        line: Range<usize>,
        marked: Range<usize>,
    ) -> Option<(String, Range<usize>)> {
        self.0.last().filter(|(last, _)| line.start < last.end)?;
        let first = self.0.partition_point(|(range, _)| range.end <= line.start);
        let on_line = self.0[first..]
            .iter()
            .take_while(|(range, _)| range.start < line.end);
        let (mut shown, mut done, mut mark) = (String::new(), line.start, None::<Range<usize>>);
        for (range, is_public) in on_line.chain([&(line.end..line.end, true)]) {
            let range = range.start.max(line.start)..range.end.min(line.end);
            let between = source.text[done..range.start]
                .split('#')
                .next()
                .unwrap_or_default();
            for (original, text) in [
                (done..range.start, between),
                (
                    range.clone(),
                    if *is_public {
                        &source.text[range.clone()]
                    } else {
                        MASK
                    },
                ),
            ] {
                if original.contains(&marked.start) {
                    let offset = if original.len() == text.len() {
                        marked.start - original.start
                    } else {
                        0
                    };
                    let end = if original == range {
                        text.len()
                    } else {
                        (offset + 1).min(text.len())
                    };
                    mark = Some(
                        shown.len() + text.floor_char_boundary(offset)
                            ..shown.len() + text.ceil_char_boundary(end),
                    );
                }
                shown += text;
            }
            done = range.end;
        }
        shown.truncate(shown.trim_end().len());
        let mark = mark
            .filter(|mark| mark.end <= shown.len())
            .unwrap_or(shown.len()..shown.len());
        Some((shown, mark))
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
    match shape {
        _ if whole_reference(text).is_some() => true,
        Shape::Nullable(inner) => is_public(*inner, text),
        Shape::Any | Shape::FreeMap => false,
        _ => true,
    }
}
