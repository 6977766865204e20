//! Values that a template writes into a script unescaped, so that the shell changes them.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::words::Words;
use crate::diagnostic::{Diagnostic, Rule};
use crate::render::formats::shell::{self, Quoting};
use crate::rules::walk::{FileVisit, OutputRule, ValueVisit};
use crate::yaml;

const SPECIAL: [char; 11] = ['\'', '"', '$', '`', '&', ';', '|', '<', '>', '(', ')'];

const SECRET_WORDS: &[&str] = &[
    "password",
    "passwd",
    "pass",
    "passphrase",
    "secret",
    "token",
    "key",
];

/// Properties with these words are meant to be read by the shell.
const CODE_WORDS: &[&str] = &[
    "script",
    "scripts",
    "command",
    "commands",
    "cmd",
    "args",
    "arguments",
    "opts",
    "options",
    "flags",
    "hook",
    "hooks",
    "shell",
];

/// `$HOME`, `${a}` and `$(date)` are written on purpose.
static EXPANSION: LazyLock<Regex> =
    LazyLock::new(|| yaml::pattern(r"\$[A-Z_][A-Z0-9_]+\b|\$\{\w[^}]*\}|\$\([^)]*\)"));

/// A `$` that starts an expansion. Before any other character, the shell keeps the `$`.
static EXPANDED_DOLLAR: LazyLock<Regex> = LazyLock::new(|| yaml::pattern(r"\$[\w{(\[@*#?$!-]"));

static ESCAPED: LazyLock<Regex> = LazyLock::new(|| yaml::pattern(r"\\."));

/// Only this many occurrences of a value in one file are checked.
const MAX_OCCURRENCES: usize = 8;

pub struct UnescapedInShell;

impl OutputRule for UnescapedInShell {
    fn visit_file(&self, file: &FileVisit<'_>, findings: &mut Vec<Diagnostic>) {
        if !file.is_shell() || *file.content == *file.template.content {
            return;
        }
        for value in file.values.iter().filter(|value| is_risky(value)) {
            let text = value.text();
            let mut occurrences = file.text.match_indices(text).take(MAX_OCCURRENCES);
            if let Some(effect) = occurrences
                .find_map(|(at, _)| effect(value, &file.text[..at], &file.text[at + text.len()..]))
                && !file.template.mentions(text)
            {
                let message = format!(
                    "{} goes into {} unescaped, and {effect}",
                    value.phrase(),
                    file.title()
                );
                let help = "choose a value without the shell's special characters, or have the \
                            template call `Shellwords.escape`";
                let finding = file.finding_at_value(value, Rule::UnescapedValue, message);
                findings.push(finding.with_help(help));
                // After a broken quote, the quoting of the rest of the file is unknown.
                return;
            }
        }
    }

    /// A stand-in has no special character, and only known values are judged.
    fn visit_unfinished_file(&self, file: &FileVisit<'_>, findings: &mut Vec<Diagnostic>) {
        self.visit_file(file, findings);
    }
}

fn is_secret(value: &ValueVisit<'_>) -> bool {
    Words::of_key(&value.name).has(SECRET_WORDS)
}

fn is_risky(value: &ValueVisit<'_>) -> bool {
    let text = value.text();
    text.len() > 1
        && text.contains(SPECIAL)
        && !text.trim_end().contains('\n')
        && (is_secret(value) || !Words::of(&value.name).has(CODE_WORDS))
}

/// What the shell does to the value, given the script's text `before` and `after` it.
fn effect(value: &ValueVisit<'_>, before: &str, after: &str) -> Option<&'static str> {
    let text = value.text();
    let mut unescaped = ESCAPED.replace_all(text, "").into_owned();
    if !is_secret(value) {
        unescaped = EXPANSION.replace_all(&unescaped, "").into_owned();
    }
    let is_expanded = EXPANDED_DOLLAR.is_match(&unescaped) || unescaped.contains('`');
    match shell::quoting_after(before) {
        Quoting::Single if ends_single_quotes(text, before, after) => {
            Some("a quote in it ends the string")
        }
        Quoting::Double if unescaped.contains('"') => Some("a quote in it ends the string"),
        Quoting::Double | Quoting::Document if is_expanded => {
            Some("the shell replaces a part of it")
        }
        // A value that starts a line is meant as code, and one in quotes was made safe by hand.
        Quoting::None if starts_its_line(before) || is_quoted(text) => None,
        Quoting::None if is_expanded => Some("the shell replaces a part of it"),
        Quoting::None
            if unescaped.replace('$', "").contains(SPECIAL)
                && (is_secret(value) || !text.contains(' ')) =>
        {
            Some("the shell takes a character of it for syntax")
        }
        _ => None,
    }
}

/// `'\''` and `'"'"'` are the two ways to escape a quote, by hand or by the template.
fn ends_single_quotes(text: &str, before: &str, after: &str) -> bool {
    // An escape may lie partly outside the value.
    let opening = ["'\\'", "'\"'\""]
        .into_iter()
        .find(|escape| before.ends_with(escape));
    let closing = ["\\''", "\"'\"'"]
        .into_iter()
        .find(|escape| after.starts_with(escape));
    let around = [opening.unwrap_or(""), text, closing.unwrap_or("")].concat();
    around
        .replace("'\\''", "")
        .replace("'\"'\"'", "")
        .contains('\'')
}

fn starts_its_line(before: &str) -> bool {
    before
        .rsplit('\n')
        .next()
        .is_some_and(|start| start.trim().is_empty())
}

fn is_quoted(text: &str) -> bool {
    text.starts_with(['\'', '"']) && text.ends_with(&text[..1])
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::{SampleJob, on_a_vm};

    fn is_found(name: &str, value: &str, line: &str) -> bool {
        let script = format!(
            "#!/bin/bash\n{}\n",
            line.replace('@', &format!("{{{{ p('{name}') | safe }}}}"))
        );
        let job = SampleJob {
            spec: &format!("properties: {{{name}: {{}}}}"),
            properties: &format!("{name}: {}", serde_json::json!(value)),
            files: &[("start.txt", &script)],
            ..SampleJob::named("a")
        };
        let found = on_a_vm("unescaped-value", "", &[job]).concat();
        assert!(!found.contains(value));
        !found.is_empty()
    }

    #[test]
    fn a_character_counts_where_the_shell_reads_it() {
        for (value, line, expected) in [
            ("x'y", "a=\"@\"", false),
            ("x\"y", "a=\"@\"", true),
            ("x$y", "a='@'", false),
            ("xy$", "a=\"@\"", false),
            ("x$Y2", "cat <<E\n@\nE", true),
            ("x$y", "cat <<'E'\n@\nE", false),
            ("x&y", "a=@", true),
            ("x&y", "a=\"@\"", false),
            ("x&y", "# @", false),
            ("$xy", "a=\\@", false),
            ("xy'", "a='@\\''z'", false),
        ] {
            assert_eq!(
                is_found("password", value, line),
                expected,
                "{value} in {line}"
            );
        }
    }

    #[test]
    fn what_is_meant_for_the_shell_is_left_alone() {
        assert!(!is_found("dir", "$HOME/x", "cd \"@\""));
        assert!(!is_found("java_opts", "-Dx=\"y\"", "a=\"@\""));
        assert!(!is_found("password", "x\\$y", "a=\"@\""));
        assert!(!is_found("password", "'x&y'", "a=@"));
        assert!(!is_found("extra", "x&&y", "@"));
    }
}
