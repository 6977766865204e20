//! Syntax errors: finding one, and saying what to do about it.

use std::sync::Arc;

use super::libyaml::{Event, Parser, SyntaxError};
use crate::base::limits;
use crate::base::source::Source;
use crate::diagnostic::{Diagnostic, Rule};

/// Reads every document, only to find a syntax error.
pub fn check_syntax(text: &str) -> Result<(), SyntaxError> {
    let mut parser = Parser::new(text);
    let mut depth = 0;
    // libyaml slows down with depth, so the search stops at the depth limit.
    while depth <= limits::DEPTH {
        match parser.next_event()?.0 {
            Event::StreamEnd => break,
            Event::ListStart { .. } | Event::MapStart { .. } => depth += 1,
            Event::CollectionEnd => depth -= 1,
            _ => {}
        }
    }
    Ok(())
}

pub fn finding(source: &Arc<Source>, error: SyntaxError) -> Diagnostic {
    let span = source.span(error.offset..error.offset);
    let finding = Diagnostic::new(Rule::YamlSyntax, &span, error.problem)
        .with_help(help_for(span.line_text(), &source.text));
    if let Some((context, at)) = error.context
        && at != error.offset
    {
        return finding.with_related(&source.span(at..at), context);
    }
    finding
}

fn help_for(line: &str, file: &str) -> &'static str {
    if line.starts_with('\t') {
        "indent with spaces, not tabs"
    } else if line.starts_with("```") {
        "remove the Markdown fence"
    } else if file.contains(":\u{a0}") {
        "a colon in this file is followed by a no-break space: use a plain one"
    } else if line.contains('\0') {
        "save the file as UTF-8, or as UTF-16 with a byte order mark"
    } else {
        "check the indentation, and quote a value that starts with a sign or holds `: `"
    }
}
