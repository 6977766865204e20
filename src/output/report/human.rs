//! Findings for a person: the place, a masked snippet, and what to do.

use std::collections::HashMap;
use std::ops::Range;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::deployments_note;
use crate::base::source::{Exposure, Source, SourceId, Span};
use crate::bosh::interpolate::whole_reference;
use crate::diagnostic::wording::{self, printable};
use crate::diagnostic::{Diagnostic, Related, Rule, Severity, Topic};
use crate::secrets::snippet::{Excerpt, Scalars};

/// A longer line gets no snippet. It is generated text, such as a whole manifest in JSON, and
/// masking it again for each finding would be slow.
const LONGEST_LINE: usize = 2000;

/// With colour codes, which the caller strips where they are unwanted.
pub fn styled(findings: &[Diagnostic]) -> String {
    render(findings, &Renderer::styled())
}

pub fn plain(findings: &[Diagnostic]) -> String {
    render(findings, &Renderer::plain())
}

fn render(findings: &[Diagnostic], renderer: &Renderer) -> String {
    let mut excerpts = Excerpts::default();
    let mut text = String::new();
    for finding in findings {
        text += &draw(finding, renderer, &mut excerpts);
    }
    text
}

fn draw(finding: &Diagnostic, renderer: &Renderer, excerpts: &mut Excerpts) -> String {
    let mut group = Group::with_title(
        level(finding.severity())
            .primary_title(printable(finding.message()))
            .id(finding.rule()),
    );
    let mut notes = Vec::new();
    let mut headings = Vec::new();
    for mut place in Location::all_of(finding) {
        if is_quotable(finding)
            && place.label.is_none()
            && let Some(reference) = excerpts.reference_of(finding)
        {
            place.narrow_to(&reference);
        }
        if is_quotable(finding)
            && let Some(excerpt) = excerpts.at(&place, finding.is_unmasked())
        {
            headings.push(place.heading(&excerpt));
            group = group.element(place.snippet(excerpt));
        } else if let Some(label) = &place.label {
            notes.push(format!("{}: {label}", printable(&place.span.to_string())));
        } else {
            let origin = Origin::path(place.file).line(place.line);
            group = group.element(origin.char_column(place.column));
        }
    }
    let jobs = finding.job_labels();
    if jobs.len() > 1 {
        notes.push(printable(&format!("in {}", wording::list(&jobs))));
    }
    notes.extend(deployments_note(finding));
    for note in notes {
        group = group.element(Level::NOTE.message(note));
    }
    if let Some(help) = finding.help() {
        group = group.element(Level::HELP.message(help));
    }
    if let Some(title) = finding.fix_title() {
        group = group.element(Level::HELP.message(format!("`validate --fix` can {title}")));
    }
    let mut text = renderer.render(&[group]) + "\n\n";
    for Heading { drawn, real } in headings {
        text = text.replacen(&drawn, &real, 1);
    }
    text
}

fn level(severity: Severity) -> Level<'static> {
    match severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    }
}

fn is_quotable(finding: &Diagnostic) -> bool {
    !matches!(finding.kind(), Rule::YamlSyntax | Rule::LimitExceeded)
        && finding.severity() != Severity::Note
}

/// Somewhere that a finding points at.
struct Location<'a> {
    span: &'a Span,
    /// The bytes to underline.
    marked: Range<usize>,
    file: String,
    line: usize,
    column: usize,
    /// Only a related location has a label.
    label: Option<String>,
}

/// The `FILE:LINE:COLUMN` above a snippet. The renderer counts columns in the masked line, and an
/// editor needs those of the file.
struct Heading {
    drawn: String,
    real: String,
}

impl<'a> Location<'a> {
    fn all_of(finding: &'a Diagnostic) -> Vec<Self> {
        let mut places = Vec::from_iter(Self::new(finding.span(), None));
        for Related { span, label } in finding.related() {
            places.extend(Self::new(span, Some(label)));
        }
        places
    }

    fn new(span: &'a Span, label: Option<&str>) -> Option<Self> {
        let (line, column) = span.position()?;
        Some(Self {
            span,
            marked: span.range(),
            file: printable(span.file()?),
            line,
            column,
            label: label.map(printable),
        })
    }

    /// Underlines only `reference`. In a value of several lines, the reference's line is shown.
    fn narrow_to(&mut self, reference: &Span) {
        self.marked = reference.range();
        if let Some((line, column)) = reference.position()
            && line != self.line
        {
            self.line = line;
            self.column = column;
        }
    }

    fn heading(&self, excerpt: &Excerpt) -> Heading {
        let drawn_column = excerpt.text[..excerpt.mark.start].chars().count() + 1;
        Heading {
            drawn: format!("{}:{}:{drawn_column}\n", self.file, self.line),
            real: format!("{}:{}:{}\n", self.file, self.line, self.column),
        }
    }

    fn snippet(self, excerpt: Excerpt) -> Snippet<'static, Annotation<'static>> {
        let kind = match self.label {
            Some(_) => AnnotationKind::Context,
            None => AnnotationKind::Primary,
        };
        Snippet::source(excerpt.text)
            .path(self.file)
            .line_start(self.line)
            .annotation(kind.span(excerpt.mark).label(self.label))
    }
}

/// Makes the lines of snippets, and caches each masked file's scalars so that it is scanned once.
#[derive(Default)]
struct Excerpts(HashMap<SourceId, Option<Scalars>>);

impl Excerpts {
    fn at(&mut self, place: &Location<'_>, is_unmasked: bool) -> Option<Excerpt> {
        let source = place.span.source()?;
        let line = source.line_range(place.line);
        if line.len() > LONGEST_LINE {
            return None;
        }
        let marked = place.marked.clone();
        let excerpt = match source.exposure {
            _ if is_unmasked => unmasked(source, line, marked),
            Exposure::Hidden => return None,
            Exposure::Open => unmasked(source, line, marked),
            Exposure::Masked => self.scalars(source)?.line(source, line, marked)?,
        };
        (!excerpt.text.is_empty()).then_some(excerpt)
    }

    /// The reference that the finding is about, if it is inside a masked scalar.
    fn reference_of(&mut self, finding: &Diagnostic) -> Option<Span> {
        let source = finding.span().source()?;
        if source.exposure != Exposure::Masked {
            return None;
        }
        let start = finding.span().range().start;
        let places = self.scalars(source)?.references_at(start);
        let place = places
            .iter()
            .find(|&place| is_about(finding, &source.text[place.clone()]))?;
        Some(source.span(place.clone()))
    }

    fn scalars(&mut self, source: &Source) -> Option<&Scalars> {
        self.0
            .entry(source.id())
            .or_insert_with(|| Scalars::of(&source.text))
            .as_ref()
    }
}

/// Whether the finding is about the variable of `written`, which is a reference like `((name))`.
fn is_about(finding: &Diagnostic, written: &str) -> bool {
    let Some(reference) = whole_reference(written) else {
        return false;
    };
    if let Some(Topic::Variable(name)) = finding.topic() {
        return name == reference.variable();
    }
    // A message quotes the variable that it is about, with or without the brackets.
    let mut quoted = finding.message().split('`').skip(1).step_by(2);
    finding.kind() == Rule::VariableInvalid
        && quoted.any(|name| name.trim_matches(['(', ')']) == reference.name)
}

fn unmasked(source: &Source, line: Range<usize>, marked: Range<usize>) -> Excerpt {
    Excerpt {
        mark: marked.start.min(line.end) - line.start..marked.end.min(line.end) - line.start,
        text: source.text[line].to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::output::report::tests::finding_in;

    fn drawn(deployments: &[&str]) -> String {
        plain(&[finding_in(deployments)])
    }

    #[test]
    fn a_note_names_the_deployments() {
        assert!(drawn(&["production"]).contains("= note: in deployment `production`\n"));
        assert!(drawn(&["a", "b"]).contains("= note: in deployments `a`, `b`\n"));
        assert!(!drawn(&[]).contains("note"));
    }

    #[test]
    fn many_deployments_are_not_cut_short() {
        let names: Vec<String> = (0..40).map(|number| format!("site-{number}")).collect();
        let text = drawn(&names.iter().map(String::as_str).collect::<Vec<_>>());
        for name in names {
            assert!(text.contains(&format!("`{name}`")), "{text}");
        }
    }

    #[test]
    fn a_deployments_name_cannot_start_a_line_or_move_the_cursor() {
        assert!(drawn(&["a\n::error::\u{1b}[2J"]).contains(r"`a\n::error::\u{1b}[2J`"));
    }
}
