//! Values that go into the user or the password of a URL without percent-encoding.

use std::sync::LazyLock;

use regex::Regex;

use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::walk::{FileVisit, OutputRule, ValueVisit};
use crate::yaml::{self, Origin};

const HELP: &str =
    "percent-encode it, or choose a value without `@`, `/`, `?`, `#`, `%` and blanks";

/// A character that ends `user:password` early, or a `%` without two hex digits.
static SPECIAL: LazyLock<Regex> = LazyLock::new(|| {
    yaml::pattern(r"[@/?# ]|%(?:$|[^[:xdigit:]]|[[:xdigit:]](?:$|[^[:xdigit:]]))")
});

static BEFORE: LazyLock<Regex> = LazyLock::new(|| yaml::pattern(r"\w://(?:[^\s/:@]*:)?$"));
static AFTER: LazyLock<Regex> = LazyLock::new(|| yaml::pattern(r"^(?::[^\s/@]*)?@[\w\[(]"));

pub struct UnescapedInUrl;

impl OutputRule for UnescapedInUrl {
    fn visit_file(&self, file: &FileVisit<'_>, findings: &mut Vec<Diagnostic>) {
        if !file.text.contains("://") {
            return;
        }
        let lines: Vec<&str> = file
            .text
            .lines()
            .filter(|line| line.contains('@') && line.contains("://"))
            .collect();
        if lines.is_empty() {
            return;
        }
        for value in file.values.iter() {
            if lines.iter().any(|line| breaks_a_url(value.text(), line)) {
                let message = format!(
                    "{} goes into a URL in {} unescaped, and ends its user and password early",
                    value.phrase(),
                    file.title()
                );
                findings.push(
                    file.finding_at_value(value, Rule::UnescapedValue, message)
                        .with_help(HELP),
                );
            } else if let Some(name) = variable_that_breaks(value)
                && lines.iter().any(|line| line.contains(value.text()))
            {
                let message = format!(
                    "variable `{name}` goes into the URL in {} unescaped, and ends its \
                     user and password early",
                    value.phrase()
                );
                findings.push(value.finding(Rule::UnescapedValue, message).with_help(HELP));
            }
        }
    }

    /// Only known values are judged.
    fn visit_unfinished_file(&self, file: &FileVisit<'_>, findings: &mut Vec<Diagnostic>) {
        self.visit_file(file, findings);
    }
}

fn breaks_a_url(text: &str, line: &str) -> bool {
    let mut occurrences = line.match_indices(text);
    occurrences
        .any(|(at, _)| AFTER.is_match(&line[at + text.len()..]) && BEFORE.is_match(&line[..at]))
        && SPECIAL.is_match(text)
}

/// The variable that breaks a URL within the value itself, as in `db://app:((password))@host`.
fn variable_that_breaks<'a>(value: &ValueVisit<'a>) -> Option<&'a str> {
    let Origin::Text { parts, .. } = value.node.origin.as_deref()? else {
        return None;
    };
    let part = parts.iter().find(|part| {
        part.value
            .as_str()
            .is_some_and(|text| breaks_a_url(text, value.text()))
    })?;
    Some(&part.name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::{SampleJob, on_a_vm};

    #[test]
    fn only_the_user_and_the_password_count() {
        for (text, line, expected) in [
            ("a/b", "url: \"db://a/b:pw@host\"", true),
            ("100%", "db://u:100%@[::1]", true),
            ("a%40b", "db://u:a%40b@host", false),
            ("a@b", "db://u:pw@host/?mail=a@b", false),
            ("u:p@host", "db://u:p@host", false),
        ] {
            assert_eq!(breaks_a_url(text, line), expected, "{line}");
        }
    }

    #[test]
    fn the_property_is_blamed_and_its_value_is_not_shown() {
        let job = SampleJob {
            spec: "properties: {pw: {}}",
            properties: "pw: ((secret))@x",
            files: &[("conf", "db://u:{{ p('pw') }}@host")],
            ..SampleJob::named("a")
        };
        let found = on_a_vm("unescaped-value", "", &[job]).concat();
        assert!(found.starts_with("`pw` goes into a URL in conf") && !found.contains("HUSH"));
    }
}
