//! Tells which quoting is in force at a position in a shell script. This is no full parser: what it
//! does not understand is [`Quoting::Inert`].

use std::sync::LazyLock;

use regex::Regex;

use crate::yaml;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quoting {
    None,
    Single,
    Double,
    /// A here-document in which `$` is expanded.
    Document,
    /// A comment, a quoted here-document, an escaped character, or what is not understood.
    Inert,
}

static HERE_DOCUMENT: LazyLock<Regex> =
    LazyLock::new(|| yaml::pattern(r#"^<<-?[ \t]*(['"\\]?)(\w+)['"]?"#));

/// The quoting in force after `before`, which starts the script.
pub fn quoting_after(before: &str) -> Quoting {
    // The closing character of each quote and substitution that is open.
    let mut open: Vec<char> = Vec::new();
    let mut document: Option<(&str, Quoting)> = None;
    let mut rest = before;
    let mut previous = '\n';
    while let Some(c) = rest.chars().next() {
        let here = rest;
        rest = &rest[c.len_utf8()..];
        match (open.last(), c) {
            (Some(&closer), _) if c == closer => _ = open.pop(),
            (Some('\''), _) => {}
            (_, '\\') => {
                let Some(escaped) = rest.chars().next() else {
                    return Quoting::Inert;
                };
                rest = &rest[escaped.len_utf8()..];
            }
            (_, '`') => open.push('`'),
            (_, '(') if previous == '$' => open.push(')'),
            (Some('"'), _) => {}
            (_, '(') => open.push(')'),
            (_, '\'' | '"') => open.push(c),
            (_, '#') if previous.is_whitespace() => {
                let Some(end) = rest.find('\n') else {
                    return Quoting::Inert;
                };
                rest = &rest[end..];
            }
            (_, '<') if previous != '<' => {
                if let Some(found) = HERE_DOCUMENT.captures(here)
                    && let Some(word) = found.get(2)
                {
                    let quoting = if found[1].is_empty() {
                        Quoting::Document
                    } else {
                        Quoting::Inert
                    };
                    document = Some((word.as_str(), quoting));
                    rest = &here[found[0].len()..];
                }
            }
            (_, '\n') => {
                if let Some((word, quoting)) = document.take() {
                    let Some(after) = after_line(rest, word) else {
                        return quoting;
                    };
                    rest = after;
                }
            }
            _ => {}
        }
        previous = c;
    }
    match open.last() {
        Some('\'') => Quoting::Single,
        Some('"') => Quoting::Double,
        _ => Quoting::None,
    }
}

fn after_line<'a>(text: &'a str, wanted: &str) -> Option<&'a str> {
    let mut end = 0;
    for line in text.split_inclusive('\n') {
        end += line.len();
        if line.trim() == wanted {
            return Some(&text[end..]);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_comments_and_documents_are_followed() {
        for (before, expected) in [
            ("a=", Quoting::None),
            ("# it's\na='", Quoting::Single),
            ("echo \"it's\" ${#a} \"", Quoting::Double),
            ("a=\"$(cat '", Quoting::Single),
            ("a=\"$(cat x) ", Quoting::Double),
            ("a='\\' \\\" ", Quoting::None),
            ("cat <<EOF\nit's ", Quoting::Document),
            ("cat <<-'EOF'\n", Quoting::Inert),
            ("cat <<EOF >x\nit's\nEOF\ncat <<<a\nb=", Quoting::None),
            ("a # ", Quoting::Inert),
            ("a=\\", Quoting::Inert),
        ] {
            assert_eq!(quoting_after(before), expected, "{before}");
        }
    }
}
