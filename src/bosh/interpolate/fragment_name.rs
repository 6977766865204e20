//! Names of variables that may be the rest of a secret, as `def` is in `{password: abc,def}`.

use crate::base::source::{Exposure, KeyForm, Source, Span};
use crate::diagnostic::{Diagnostic, Rule, Topic};
use crate::yaml::fragment;

const HELP: &str = "a value with a comma needs quotes; between two variables, write `, `";

/// Whether the variable's name at `span` may be the rest of the value before it.
pub fn may_be_part_of_secret(span: &Span) -> bool {
    span.source().is_some() && span.key_form() != Some(KeyForm::Ordinary)
}

/// A finding at such a name, which hides it. `predicate` is the fault, such as "is given twice".
pub fn finding(rule: Rule, span: &Span, predicate: &str) -> Diagnostic {
    let message = format!("this name, which may be the rest of a value, {predicate}");
    Diagnostic::new(rule, &without_snippet(span), message)
        .about(Topic::Variable(fragment::MASK.to_owned()))
        .with_help(HELP)
}

/// A snippet of jobsmith.yml would show the name, so the span moves to a hidden copy of the file.
fn without_snippet(span: &Span) -> Span {
    match span.source() {
        Some(source) if source.exposure != Exposure::Hidden => {
            Source::new(&source.name, &source.text, Exposure::Hidden).span(span.range())
        }
        _ => span.clone(),
    }
}

/// Replaces a duplicate-key warning that would show such a name. Other warnings stay as they are.
pub fn without_name(warning: Diagnostic) -> Diagnostic {
    if warning.kind() == Rule::DuplicateKey && may_be_part_of_secret(warning.span()) {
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
        map.entries()
            .map(|(key, _)| may_be_part_of_secret(&key.span))
            .collect()
    }

    #[test]
    fn the_rest_of_a_value_after_a_comma_is_not_taken_for_a_name() {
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
