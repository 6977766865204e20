//! Names of variables that may be the rest of a secret, as `def` is in `{password: abc,def}`.

use crate::base::source::{Exposure, Source, Span};
use crate::diagnostic::{Diagnostic, Rule, Topic};
use crate::yaml::fragment::{self, KeyForm};

const HELP: &str = "a value with a comma needs quotes; between two variables, write `, `";

/// Whether the key at `span` has no colon, or follows an unquoted value and a comma with no blank.
pub fn is_cut(span: &Span) -> bool {
    KeyForm::of(span).is_some_and(|form| form != KeyForm::Ordinary)
}

/// A finding at such a name. `predicate` is what is wrong with it, such as "is given twice".
pub fn finding(rule: Rule, span: &Span, predicate: &str) -> Diagnostic {
    let message = format!("this name, which may be the rest of a value, {predicate}");
    Diagnostic::new(rule, &without_snippet(span), message)
        .about(Topic::Variable(fragment::MASK.to_owned()))
        .with_help(HELP)
}

/// The snippet of a project file shows keys.
fn without_snippet(span: &Span) -> Span {
    match span.source() {
        Some(source) if source.exposure != Exposure::Hidden => {
            Source::new(&source.name, &source.text, Exposure::Hidden).span(span.range())
        }
        _ => span.clone(),
    }
}

/// The parser's warning, or one in its place that names no such key.
pub fn unnamed(warning: Diagnostic) -> Diagnostic {
    if warning.kind() == Rule::DuplicateKey && is_cut(warning.span()) {
        return finding(Rule::DuplicateKey, warning.span(), "is given twice");
    }
    warning
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_support::parse;

    fn cut(text: &str) -> Vec<bool> {
        let map = parse(text);
        map.entries().map(|(key, _)| is_cut(&key.span)).collect()
    }

    #[test]
    fn what_a_comma_cuts_from_a_value_is_told_from_a_name() {
        for rest in [",def", ", def", ",d:ef", ",d: ef", ",def:", ",~", ",0123"] {
            assert_eq!(cut(&format!("{{pw: abc{rest} }}")), [false, true], "{rest}");
        }
        for text in [
            "{a: 1, b: }",
            "{a: '1',b: 2}",
            "{\"a\":1,\"b\":2}",
            "a: 1,\nb: 2",
        ] {
            assert_eq!(cut(text), [false, false], "{text}");
        }
    }
}
