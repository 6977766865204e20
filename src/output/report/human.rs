//! Findings for a person: the place, a masked snippet, and what to do.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::base::source::{Exposure, Source, Span};
use crate::diagnostic::wording::{self, printable};
use crate::diagnostic::{Diagnostic, Related, Rule, Severity};
use crate::secrets::snippet::Scalars;

/// A longer line is generated, such as a whole manifest in JSON, and would cost its length for each finding.
const LONGEST_LINE: usize = 2000;

pub fn render(findings: &[Diagnostic], colour: bool) -> String {
    let renderer = if colour {
        Renderer::styled()
    } else {
        Renderer::plain()
    };
    let mut snippets = Snippets::default();
    let one = |finding: &Diagnostic| {
        let mut places = Vec::new();
        let text = renderer.render(&[snippets.group(finding, &mut places)]) + "\n\n";
        // The renderer counts columns in the masked line, and an editor needs those of the file.
        places.iter().fold(text, |text, (masked, real)| {
            text.replacen(&format!("{masked}\n"), &format!("{real}\n"), 1)
        })
    };
    findings.iter().map(one).collect()
}

/// Each masked file is scanned once.
#[derive(Default)]
struct Snippets(HashMap<*const Source, Option<Scalars>>);

impl Snippets {
    /// `places` gets the place of each snippet in its masked line, with the real one.
    fn group(
        &mut self,
        finding: &Diagnostic,
        places: &mut Vec<(String, String)>,
    ) -> Group<'static> {
        let level = match finding.severity() {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let mut group = Group::with_title(
            level
                .primary_title(printable(finding.message()))
                .id(finding.rule()),
        );
        let quotable = !matches!(finding.kind(), Rule::YamlSyntax | Rule::LimitExceeded)
            && finding.severity() != Severity::Note;
        let spans = [(finding.span(), None)].into_iter().chain(
            finding
                .related()
                .iter()
                .map(|Related { span, label }| (span, Some(printable(label)))),
        );
        let mut notes = Vec::new();
        for (span, label) in spans {
            let Some((file, (line, column))) = span.file().zip(span.position()) else {
                continue;
            };
            let file = printable(file);
            match (quotable.then(|| self.line(span, line)).flatten(), label) {
                (Some((text, mark)), label) => {
                    let kind = if label.is_some() {
                        AnnotationKind::Context
                    } else {
                        AnnotationKind::Primary
                    };
                    places.push((
                        format!("{file}:{line}:{}", text[..mark.start].chars().count() + 1),
                        format!("{file}:{line}:{column}"),
                    ));
                    group = group.element(
                        Snippet::source(text)
                            .path(file)
                            .line_start(line)
                            .annotation(kind.span(mark).label(label)),
                    );
                }
                (None, Some(label)) => {
                    notes.push(format!("{}: {label}", printable(&span.to_string())))
                }
                (None, None) => {
                    group = group.element(Origin::path(file).line(line).char_column(column))
                }
            }
        }
        let jobs = finding.job_labels();
        if jobs.len() > 1 {
            notes.push(printable(&format!("in {}", wording::list(&jobs))));
        }
        let help = finding
            .help()
            .map(|help| Level::HELP.message(help.to_owned()));
        group
            .elements(notes.into_iter().map(|note| Level::NOTE.message(note)))
            .elements(help)
    }

    fn line(&mut self, span: &Span, line: usize) -> Option<(String, Range<usize>)> {
        let source = span.source()?;
        let (line, marked) = (source.line_range(line), span.range());
        match source.exposure {
            _ if line.len() > LONGEST_LINE => None,
            Exposure::Hidden => None,
            Exposure::Open => Some((
                source.text[line.clone()].to_owned(),
                marked.start.min(line.end) - line.start..marked.end.min(line.end) - line.start,
            )),
            Exposure::Masked => self
                .0
                .entry(Arc::as_ptr(source))
                .or_insert_with(|| Scalars::of(&source.text))
                .as_ref()?
                .line(source, line, marked),
        }
        .filter(|(text, _)| !text.is_empty())
    }
}
