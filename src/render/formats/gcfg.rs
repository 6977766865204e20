//! Reads an ini file as gcfg, Kubernetes' reader, does.

use std::iter::Peekable;
use std::str::Chars;

pub struct Entry {
    /// As written between the brackets.
    pub section: String,
    pub key: String,
    /// None if gcfg refuses the file because of this value.
    pub value: Option<String>,
}

/// Continues after an invalid value, so that each value can be checked. Skips lines without `=`.
pub fn read(text: &str) -> Vec<Entry> {
    let text = text.replace('\r', "");
    let mut rest = text.chars().peekable();
    let mut entries = Vec::new();
    let mut section = String::new();
    while rest.peek().is_some() {
        let head: String =
            std::iter::from_fn(|| rest.next_if(|c| !matches!(c, '=' | '\n' | ';' | '#'))).collect();
        if let Some(header) = head
            .trim()
            .strip_prefix('[')
            .and_then(|header| header.strip_suffix(']'))
        {
            header.clone_into(&mut section);
        } else if rest.next_if_eq(&'=').is_some() {
            entries.push(Entry {
                section: section.clone(),
                key: head.trim().to_owned(),
                value: value(&mut rest),
            });
        }
        rest.find(|&c| c == '\n');
    }
    entries
}

/// Reads up to the comment or the line break that ends the value.
fn value(rest: &mut Peekable<Chars<'_>>) -> Option<String> {
    while rest.next_if(|c| matches!(c, ' ' | '\t')).is_some() {}
    let mut value = String::new();
    // The length without trailing blanks.
    let mut kept = 0;
    let mut quoted = false;
    while let Some(c) = rest.next_if(|&c| c != '\n' && (quoted || !matches!(c, ';' | '#'))) {
        match c {
            '\0' => return None,
            '"' => quoted = !quoted,
            '\\' => match (rest.next_if(|&next| next != '\n' || !quoted)?, quoted) {
                ('\n', _) => {}
                ('"', _) => value.push('"'),
                ('\\', true) => value.push('\\'),
                ('n', true) => value.push('\n'),
                ('t', true) => value.push('\t'),
                _ => return None,
            },
            _ => value.push(c),
        }
        if quoted || !matches!(c, ' ' | '\t') {
            kept = value.len();
        }
    }
    value.truncate(kept);
    (!quoted).then_some(value)
}
