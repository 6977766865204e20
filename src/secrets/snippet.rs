//! Decides which parts of a YAML file a snippet may show.
//!
//! Only what is known to be safe is shown: keys, booleans, variable references, and the values of keys
//! that the Director's format defines. A value under a misspelt `properties` is therefore masked too.
//! The keys inside a variable that jobsmith.yml sets are a part of its value, and are masked.

use std::collections::HashSet;
use std::ops::Range;

use crate::base::limits;
use crate::base::source::{KeyForm, Source};
use crate::bosh::interpolate::{references, whole_reference};
use crate::bosh::manifest::shape::{self, Shape};
use crate::secrets::MASK;
use crate::yaml::fragment;
use crate::yaml::libyaml::{Event, Parser};

/// The scalars of one file, in order.
pub struct Scalars(Vec<ScannedScalar>);

struct ScannedScalar {
    range: Range<usize>,
    is_shown: bool,
    /// The `((references))` that stay in a masked scalar.
    references: Vec<Range<usize>>,
}

/// One line as it may be shown.
pub struct Excerpt {
    pub text: String,
    /// The part of `text` to underline.
    pub mark: Range<usize>,
}

enum OpenCollection {
    List(Shape),
    /// A map's shape, and the shape of its next value once the key is read.
    Map(Shape, Option<Shape>),
}

/// Follows a file's keys, to recognise the variables under a `vars` key of jobsmith.yml.
#[derive(Default)]
struct VarsTracker {
    /// The current top-level key is unknown to BOSH, so it may be a setting of jobsmith.yml.
    is_in_settings: bool,
    /// The depth of the map whose `vars` is being read.
    depth: Option<usize>,
}

impl VarsTracker {
    /// Notes a key of the map at `depth`, and says whether it lies inside a variable's value.
    fn is_inside_value(&mut self, key: &str, depth: usize) -> bool {
        if let Some(outer) = self.depth
            && depth > outer
        {
            return depth > outer + 1;
        }
        if depth == 1 {
            self.is_in_settings = matches!(top_level(key), Shape::Any);
        }
        self.depth = (self.is_in_settings && key == "vars").then_some(depth);
        false
    }

    /// Whether a key of the map at `depth` is the name of a variable.
    fn is_variable_name(&self, depth: usize) -> bool {
        self.depth.is_some_and(|outer| depth == outer + 1)
    }
}

impl Scalars {
    /// None if the file does not parse. Text after the first document is skipped, and never shown.
    pub fn of(text: &str) -> Option<Self> {
        let mut parser = Parser::new(text);
        let mut stack = Vec::new();
        let mut scalars = Vec::new();
        let mut vars = VarsTracker::default();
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
                    stack.push(OpenCollection::List(shape.unwrap_or(Shape::Any)));
                }
                Event::MapStart { .. } => {
                    let shape = advance(&mut stack, "");
                    stack.push(OpenCollection::Map(shape.unwrap_or(Shape::Any), None));
                }
                Event::Alias(_) => {
                    advance(&mut stack, "");
                    scalars.push(ScannedScalar {
                        range,
                        is_shown: true,
                        references: Vec::new(),
                    });
                }
                Event::Scalar { text: scalar, .. } => {
                    let is_shown = match advance(&mut stack, scalar) {
                        Some(shape) => is_public(shape, scalar),
                        None if vars.is_inside_value(scalar, stack.len()) => false,
                        None => match fragment::key_form(text, &range) {
                            KeyForm::Ordinary => true,
                            KeyForm::AfterComma => !vars.is_variable_name(stack.len()),
                            KeyForm::NoColon => false,
                        },
                    };
                    if !range.is_empty() {
                        scalars.push(ScannedScalar {
                            references: references_in(text, &range, scalar),
                            range,
                            is_shown,
                        });
                    }
                }
            }
        }
        None
    }

    /// Where the references of the masked scalar that starts at `offset` stand.
    pub fn references_at(&self, offset: usize) -> &[Range<usize>] {
        match self.0.binary_search_by_key(&offset, |it| it.range.start) {
            Ok(index) if !self.0[index].is_shown => &self.0[index].references,
            _ => &[],
        }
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
        let mut mark: Option<Range<usize>> = None;
        for piece in self.pieces(&source.text, line) {
            if piece.original.contains(&marked.start) {
                let inside = piece.mark_at(marked.start);
                mark = Some(text.len() + inside.start..text.len() + inside.end);
            } else if piece.is_scalar
                && piece.original.end <= marked.end
                && let Some(mark) = &mut mark
            {
                mark.end = text.len() + piece.text.len();
            }
            text += piece.text;
        }
        text.truncate(text.trim_end().len());
        let mark = mark
            .filter(|mark| mark.end <= text.len())
            .unwrap_or(text.len()..text.len());
        Some(Excerpt { text, mark })
    }

    fn pieces<'a>(&self, file: &'a str, line: Range<usize>) -> Vec<LinePiece<'a>> {
        let first = self
            .0
            .partition_point(|scalar| scalar.range.end <= line.start);
        let mut pieces = Vec::new();
        let mut done = line.start;
        for scalar in &self.0[first..] {
            let range = &scalar.range;
            if range.start >= line.end {
                break;
            }
            let range = range.start.max(line.start)..range.end.min(line.end);
            pieces.push(LinePiece::between(file, done..range.start));
            done = range.end;
            if scalar.is_shown {
                pieces.push(LinePiece::shown(file, range));
            } else {
                pieces.extend(scalar.masked(file, range));
            }
        }
        pieces.push(LinePiece::between(file, done..line.end));
        pieces
    }
}

impl ScannedScalar {
    /// The pieces for `part`, which is what one line has of this scalar.
    fn masked<'a>(&self, file: &'a str, part: Range<usize>) -> Vec<LinePiece<'a>> {
        let mut pieces = Vec::new();
        let mut done = part.start;
        for reference in &self.references {
            if part.contains(&reference.start) {
                pieces.extend(self.beside_reference(file, done..reference.start));
                pieces.push(LinePiece::shown(file, reference.clone()));
                done = reference.end;
            }
        }
        if pieces.is_empty() {
            return vec![LinePiece::masked(part)];
        }
        pieces.extend(self.beside_reference(file, done..part.end));
        pieces
    }

    /// Indentation and the scalar's own quotes need no mask.
    fn beside_reference<'a>(&self, file: &'a str, part: Range<usize>) -> Vec<LinePiece<'a>> {
        let text = &file[part.clone()];
        let content = part.end - text.trim_start().len();
        let quote = file[self.range.clone()].get(..1);
        let is_quote = matches!(quote, Some("'" | "\""))
            && quote == Some(text)
            && (part.start == self.range.start || part.end == self.range.end);
        if content == part.end || is_quote {
            vec![LinePiece::shown(file, part)]
        } else if file[..part.start].ends_with('\n') {
            vec![
                LinePiece::shown(file, part.start..content),
                LinePiece::masked(content..part.end),
            ]
        } else {
            vec![LinePiece::masked(part)]
        }
    }
}

/// Finds the references of `value` in the `range` of the file that it was read from. A reference in
/// a comment is skipped: the range may hold one after the `|` of a block.
fn references_in(file: &str, range: &Range<usize>, value: &str) -> Vec<Range<usize>> {
    let real: HashSet<&str> = references(value).map(|found| found.written).collect();
    if real.is_empty() {
        return Vec::new();
    }
    let mut places = Vec::new();
    let mut done = range.start;
    for found in references(&file[range.clone()]) {
        let start = done + file[done..].find(found.written).unwrap_or(0);
        done = start + found.written.len();
        if real.contains(found.written) {
            places.push(start..done);
        }
    }
    places
}

/// A scalar or a part of one, or the punctuation and space between two.
struct LinePiece<'a> {
    original: Range<usize>,
    /// The text that is shown in place of `original`.
    text: &'a str,
    is_scalar: bool,
}

impl<'a> LinePiece<'a> {
    fn shown(file: &'a str, original: Range<usize>) -> Self {
        Self {
            text: &file[original.clone()],
            original,
            is_scalar: true,
        }
    }

    fn masked(original: Range<usize>) -> Self {
        Self {
            text: MASK,
            original,
            is_scalar: true,
        }
    }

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
fn advance(stack: &mut [OpenCollection], text: &str) -> Option<Shape> {
    let is_root = stack.len() == 1;
    match stack.last_mut() {
        None => Some(Shape::Any),
        Some(OpenCollection::List(shape)) => Some(shape.inner(None)),
        Some(OpenCollection::Map(_, value @ Some(_))) => value.take(),
        Some(OpenCollection::Map(shape, value)) => {
            *value = Some(if is_root {
                top_level(text)
            } else {
                shape.inner(Some(text))
            });
            None
        }
    }
}

/// The shape of a top-level key of a manifest, a cloud config or a create-env manifest. Where they
/// share a key, the first shape shows no more than the others would.
fn top_level(key: &str) -> Shape {
    [shape::MANIFEST, shape::CLOUD_CONFIG, shape::CREATE_ENV]
        .into_iter()
        .map(|root| root.inner(Some(key)))
        .find(|shape| !matches!(shape, Shape::Any))
        .unwrap_or(Shape::Any)
}

fn is_public(shape: Shape, text: &str) -> bool {
    if whole_reference(text).is_some() || matches!(text, "true" | "false") {
        return true;
    }
    match shape {
        Shape::Nullable(inner) => is_public(*inner, text),
        Shape::Any | Shape::FreeMap => false,
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::source::Exposure;

    fn last_line(text: &str) -> String {
        let source = Source::new("m.yml", text, Exposure::Masked);
        let line = source.line_range(text.lines().count());
        let scalars = Scalars::of(text).unwrap();
        scalars.line(&source, line, 0..0).unwrap().text
    }

    #[test]
    fn references_stay_in_a_masked_scalar() {
        for (written, shown) in [
            ("url: https://((domain))/x", "url: ***((domain))***"),
            ("url: '((a)):((b.c))'", "url: '((a))***((b.c))'"),
            ("url: ((a))'", "url: ((a))***"),
            ("run: |\n  one\n  é ((a)) # two", "  ***((a))***"),
        ] {
            assert_eq!(last_line(written), shown);
        }
    }

    #[test]
    fn brackets_that_are_no_reference_are_masked() {
        for written in ["a: $((1+2))", "a: a((b c))", "a: | # ((plum))"] {
            assert_eq!(last_line(written), "a: ***");
        }
    }

    #[test]
    fn a_name_cut_from_a_projects_variable_is_masked() {
        assert_eq!(
            last_line("defaults: {vars: {pw: abc,d: ef, user: a}}"),
            "defaults: {vars: {pw: ***,***: ***, user: ***}}"
        );
    }

    #[test]
    fn the_keys_inside_a_projects_variable_are_masked() {
        assert_eq!(
            last_line("deployments: [{vars: {users: {plum: 1}}, ops: {a: {b: 1}}}]"),
            "deployments: [{vars: {users: {***: ***}}, ops: {a: {b: ***}}}]"
        );
        let manifest = "properties: {vars: {a: {b: ((c))}}}";
        assert_eq!(last_line(manifest), manifest);
    }
}
