//! YAML that libyaml reads, but that the bosh CLI's port of libyaml refuses.

use std::ops::Range;
use std::sync::Arc;

use super::libyaml::{Event, Style};
use crate::base::source::Source;
use crate::diagnostic::{Diagnostic, Rule, Severity};

/// Checks the events of one document, in order.
#[derive(Default)]
pub struct GoRefusals {
    /// How many of the open collections are in `[…]` or `{…}`.
    flow_depth: usize,
}

impl GoRefusals {
    /// The finding is a warning, since jobsmith can go on. `validate` makes it an error.
    pub fn check(
        &mut self,
        source: &Arc<Source>,
        event: &Event,
        range: &Range<usize>,
    ) -> Option<Diagnostic> {
        let written = source.text.get(range.clone()).unwrap_or_default();
        let (what, help) = match event {
            Event::ListStart { .. } | Event::MapStart { .. } => {
                if self.flow_depth > 0 || written.ends_with(['[', '{']) {
                    self.flow_depth += 1;
                }
                return None;
            }
            Event::CollectionEnd => {
                self.flow_depth = self.flow_depth.saturating_sub(1);
                return None;
            }
            Event::Scalar {
                text,
                style: Style::Plain,
                ..
            } if self.flow_depth > 0 && text.contains('?') => {
                ("an unquoted `?` inside `[…]` or `{…}`", "quote the value")
            }
            Event::Scalar {
                style: Style::Quoted,
                ..
            } if has_escaped_slash(written) => (r"the escape `\/`", "write `/`"),
            Event::DocumentStart if written.contains("%YAML 1.2") => {
                ("`%YAML 1.2`", "remove the directive")
            }
            _ => return None,
        };
        let message = format!("the bosh CLI refuses {what}");
        let finding = Diagnostic::new(Rule::YamlSyntax, &source.span(range.clone()), message);
        Some(finding.with_severity(Severity::Warning).with_help(help))
    }
}

fn has_escaped_slash(written: &str) -> bool {
    // An anchor or a tag may stand before the quote.
    let mut words = written.split_whitespace();
    let start = words.find(|word| !word.starts_with(['&', '!']));
    start.is_some_and(|word| word.starts_with('"'))
        && written.split(r"\\").any(|part| part.contains(r"\/"))
}

#[cfg(test)]
mod tests {
    use crate::base::source::{Exposure, Source};
    use crate::yaml::{self, Dialect};

    fn is_refused(text: &str) -> bool {
        let mut findings = Vec::new();
        let source = Source::new("t", text, Exposure::Masked);
        yaml::parse(&source, Dialect::Go, &mut findings).unwrap();
        !findings.is_empty()
    }

    #[test]
    fn what_go_refuses_is_reported() {
        for text in [
            "{path: /a?}",
            "a: &x [b: [c?d]]",
            r#"a: &x "\/""#,
            "%YAML 1.2\n---\na: 1",
        ] {
            assert!(is_refused(text), "{text}");
        }
        for text in [
            "a: [b: c]\npath: /a?",
            "['/a?']",
            r#"a: "\\/""#,
            r#"a: '"\/"'"#,
            "a: |\n  \"\\/\"",
            "%YAML 1.1\n---\na: 1",
        ] {
            assert!(!is_refused(text), "{text}");
        }
    }
}
