//! Splits a monit file into tokens, as monit 5.2.5 does.

use std::sync::LazyLock;

use regex::Regex;

use super::grammar::GRAMMAR;
use crate::yaml;

/// The characters of a word. `#` and `=` are among them.
const WORD: &str = r#"[^\x00-\x21@:{}"';(),%]+"#;

/// The tokens that are more than a word, by their kind. The first that matches counts.
static PATTERNS: LazyLock<Vec<(&str, Regex)>> = LazyLock::new(|| {
    let name = r#"(WORD|"WORD"|'WORD')"#;
    let patterns = [
        ("", r"[\s;,()]+|#[^\n]*|\\\n|include\s+\S+".to_owned()),
        ("COMMAND", r#"((?:(?:start|stop)[ \r\t]*(?:program)?[ \r\t]*(?:=[ \r\t]+)?|exec(?:ute)?[ \r\t]*)"(?:'[^']*'|[^"])*"?)"#.to_owned()),
        ("CHECK", format!(r"(check[ \t]+(?:process[ \t]|device|filesystem|file|directory|host|system|fifo|status)?\s*{name})")),
        ("DEPENDS", r"depends?[ \t]+(?:on[ \t]*)?(WORD(?:\s*,[\s,]*WORD)*)".to_owned()),
        ("GROUP", format!(r"group[ \t]+{name}")),
        ("LOAD", r"loadavg *(?:\( *(?:1|5|15) *(?:min|m)? *\))?".to_owned()),
        ("CPU", r"cpu *(?:usage)? *\( *[a-z]* *\)".to_owned()),
        ("URL", r"[a-z0-9]+://\S*".to_owned()),
        ("HEADER", r"(?:from|reply-to):[ \t]*WORD@WORD|subject:[^}\n]*|message:[^}]*".to_owned()),
        ("PATH", r#"("/[^"\n]*"|'/[^'\n]*')"#.to_owned()),
        ("STRING", r#"("[^"]*"|'[^']*')"#.to_owned()),
        ("MAIL", "WORD@WORD".to_owned()),
        ("OPEN", r"\{".to_owned()),
        ("CLOSE", r"\}".to_owned()),
        ("WORD", "(WORD|%)".to_owned()),
    ];
    let compile = |pattern: String| {
        yaml::pattern(&format!(
            "(?i)^(?:{})",
            pattern.replace("WORD", &format!("(?-i:{WORD})"))
        ))
    };
    patterns
        .into_iter()
        .map(|(kind, pattern)| (kind, compile(pattern)))
        .collect()
});

#[derive(Clone, Copy)]
pub struct Token<'t> {
    /// A keyword in lower case, or a kind of value in upper case.
    pub kind: &'static str,
    pub text: &'t str,
    pub offset: usize,
}

pub fn split(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut offset = 0;
    while let Some(first) = text[offset..].chars().next() {
        let found = PATTERNS
            .iter()
            .find_map(|(kind, pattern)| Some((*kind, pattern.find(&text[offset..])?.as_str())));
        let (kind, own) = found.unwrap_or(("OTHER", &text[offset..offset + first.len_utf8()]));
        let token = |kind| Token {
            kind,
            text: own,
            offset,
        };
        match kind {
            "" => {}
            "WORD" => {
                tokens.extend(Some(token(kind_of_word(own))).filter(|token| !token.kind.is_empty()))
            }
            "COMMAND" => {
                let (keyword, command) = own.split_once('"').unwrap_or_default();
                tokens.push(token(
                    ["start", "stop"]
                        .into_iter()
                        .find(|own| keyword.to_lowercase().starts_with(own))
                        .unwrap_or("exec"),
                ));
                let words = command.trim_end_matches('"').split_whitespace();
                tokens.extend(words.map(|text| Token {
                    kind: "STRING",
                    text,
                    offset,
                }));
            }
            kind => tokens.push(token(kind)),
        }
        offset += own.len();
    }
    tokens
}

fn kind_of_word(word: &str) -> &'static str {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    match GRAMMAR.keywords.get(&word.to_lowercase()) {
        Some(keyword) => keyword,
        None if is_number(word) => "NUMBER",
        None if word
            .split_once('.')
            .is_some_and(|(whole, part)| is_number(whole) && is_number(part)) =>
        {
            "REAL"
        }
        None if word.starts_with('/') => "PATH",
        None => "STRING",
    }
}
