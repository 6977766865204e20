//! Reads the syntax of an ini file as Go's gcfg 1.2.3, Kubernetes' reader, does.
//!
//! Every range is of bytes in the text as it was given, with its carriage returns.

#[cfg(test)]
mod tests;
mod types;

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

pub use types::{boolean, integer, is_duration};

use crate::yaml::pattern;

/// The only characters that gcfg skips. A no-break space is not among them.
const BLANKS: [char; 3] = [' ', '\t', '\r'];
const BYTE_ORDER_MARK: char = '\u{feff}';

#[derive(Clone, Debug, PartialEq)]
pub enum Line {
    Header {
        name: Range<usize>,
        subsection: Option<String>,
        /// From `[` to `]`.
        range: Range<usize>,
    },
    Entry {
        key: Range<usize>,
        /// None for a name alone.
        value: Option<Value>,
    },
    /// gcfg refuses the whole file.
    Fault {
        at: Range<usize>,
        /// The key or section that the line starts with, as a person sees it: all of `auth_url`.
        key: Option<Range<usize>>,
        fault: SyntaxFault,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    /// As gcfg gives it.
    pub text: String,
    /// As written, without a comment and outer blanks. An empty value lies right after its `=`.
    pub range: Range<usize>,
    /// An unquoted `#` or `;` follows the value's last character, with no blank between.
    pub is_cut: bool,
    /// It has unescaped double quotes that do not enclose the whole value, and so vanish.
    pub has_inner_quotes: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyntaxFault {
    ByteOrderMark,
    KeyAboveHeader,
    UnderscoreOrDot,
    NoLeadingLetter,
    Colon,
    MissingEquals,
    SlashComment,
    IllegalCharacter,
    UnclosedQuote,
    BackslashOutsideQuotes,
    BadEscape,
    UnderscoreOrDotInHeader,
    IllegalCharacterInHeader,
    UnquotedSubsection,
    EmptySubsection,
    BadEscapeInSubsection,
    MalformedHeader,
    TextAfterHeader,
}

impl SyntaxFault {
    pub fn is_in_header(self) -> bool {
        matches!(
            self,
            Self::UnderscoreOrDotInHeader
                | Self::IllegalCharacterInHeader
                | Self::UnquotedSubsection
                | Self::EmptySubsection
                | Self::BadEscapeInSubsection
                | Self::MalformedHeader
                | Self::TextAfterHeader
        )
    }

    /// Completes a sentence that starts with "`KEY`" or "this line".
    pub fn problem(self) -> &'static str {
        match self {
            Self::ByteOrderMark => "starts with a byte order mark",
            Self::KeyAboveHeader => "is above the first section header",
            Self::UnderscoreOrDot | Self::UnderscoreOrDotInHeader => {
                "has an underscore or a dot in its name"
            }
            Self::NoLeadingLetter => "does not start with a letter",
            Self::Colon => "has a colon in place of `=`",
            Self::MissingEquals => "has no `=` after its name",
            Self::SlashComment => "has a `//` comment",
            Self::IllegalCharacter | Self::IllegalCharacterInHeader => "has an illegal character",
            Self::UnclosedQuote => "has a double quote that is not closed",
            Self::BackslashOutsideQuotes => "has a backslash outside double quotes",
            Self::BadEscape => "has an unknown escape inside double quotes",
            Self::UnquotedSubsection => "has a subsection name that is not in double quotes",
            Self::EmptySubsection => "has an empty subsection name",
            Self::BadEscapeInSubsection => "has an unknown escape in its subsection name",
            Self::MalformedHeader => "is not a well-formed section header",
            Self::TextAfterHeader => "has text after its closing bracket",
        }
    }

    pub fn remedy(self) -> &'static str {
        match self {
            Self::ByteOrderMark => "save the file as UTF-8 without a byte order mark",
            Self::KeyAboveHeader => "put a header such as `[Global]` above it",
            Self::UnderscoreOrDot | Self::UnderscoreOrDotInHeader => {
                "use only letters, digits and dashes in a name"
            }
            Self::NoLeadingLetter => "start a name with a letter, or a comment with `#` or `;`",
            Self::Colon | Self::MissingEquals => "write `key = value`",
            Self::SlashComment => "start a comment with `#` or `;`",
            Self::IllegalCharacter | Self::IllegalCharacterInHeader => {
                "remove it; it may be invisible, as a no-break space or a NUL is"
            }
            Self::UnclosedQuote => {
                r#"close it on the same line, or write `\"` for a quote that is part of the value"#
            }
            Self::BackslashOutsideQuotes => {
                r"put the value in double quotes, and write each backslash as `\\`"
            }
            Self::BadEscape => {
                r#"write a backslash as `\\`; the other escapes are `\"`, `\n` and `\t`"#
            }
            Self::UnquotedSubsection => r#"write `[Section "name"]`, with straight double quotes"#,
            Self::EmptySubsection => "put a name between the quotes, or remove them",
            Self::BadEscapeInSubsection => {
                r#"write a backslash as `\\`; the only other escape is `\"`"#
            }
            Self::MalformedHeader => r#"write `[Section]` or `[Section "name"]`"#,
            Self::TextAfterHeader => {
                "move the text to a line of its own, or start a comment with `#` or `;`"
            }
        }
    }
}

/// Goes on after a fault, at the next line. After a byte order mark, it goes on in the same line.
pub fn parse(text: &str) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut file = Cursor::over(text, 0..text.len());
    if file.eat(BYTE_ORDER_MARK) {
        lines.push(Line::Fault {
            at: 0..file.at,
            key: None,
            fault: SyntaxFault::ByteOrderMark,
        });
    }
    // A faulty header counts too, or each key below it would be a fault.
    let mut has_header = false;
    while let Some(raw) = raw_line(&mut file) {
        let mut head = Cursor::over(text, raw.head.clone());
        head.skip_while(is_invisible);
        let is_header = head.eat('[');
        has_header |= is_header;
        let key = visible_name(head);
        match judge(text, raw, is_header, has_header) {
            Ok(line) => lines.extend(line),
            Err((at, fault)) => lines.push(Line::Fault { at, key, fault }),
        }
    }
    lines
}

/// A key with its value, whether or not gcfg takes the names.
pub struct Entry {
    /// As written between the brackets.
    pub section: String,
    pub key: String,
    /// None if gcfg refuses the file because of this value.
    pub value: Option<String>,
}

/// Like `parse`, but judges only values, since a job's ini file may be meant for another program.
/// Skips lines without `=`.
pub fn read(text: &str) -> Vec<Entry> {
    let text = text.replace('\r', "");
    let mut file = Cursor::over(&text, 0..text.len());
    let mut entries = Vec::new();
    let mut section = "";
    while let Some(raw) = raw_line(&mut file) {
        let head = text[raw.head].trim();
        if let Some(header) = head.strip_prefix('[').and_then(|it| it.strip_suffix(']')) {
            section = header;
        } else if let Some(value) = raw.value {
            entries.push(Entry {
                section: section.to_owned(),
                key: head.to_owned(),
                value: value.ok().map(|value| value.text),
            });
        }
    }
    entries
}

type Parsed<T> = Result<T, (Range<usize>, SyntaxFault)>;

#[derive(Clone, Copy)]
struct Cursor<'a> {
    /// From the file's start, so that `at` is an offset in the file, up to where reading must stop.
    text: &'a str,
    at: usize,
}

impl<'a> Cursor<'a> {
    fn over(text: &'a str, range: Range<usize>) -> Self {
        Self {
            text: &text[..range.end],
            at: range.start,
        }
    }

    fn rest(self) -> &'a str {
        &self.text[self.at..]
    }

    fn peek(self) -> Option<char> {
        self.rest().chars().next()
    }

    fn next_if(&mut self, is_wanted: impl Fn(char) -> bool) -> Option<char> {
        let next = self.peek().filter(|&c| is_wanted(c))?;
        self.at += next.len_utf8();
        Some(next)
    }

    fn eat(&mut self, wanted: char) -> bool {
        self.next_if(|c| c == wanted).is_some()
    }

    fn skip_while(&mut self, is_wanted: impl Fn(char) -> bool) -> Range<usize> {
        let start = self.at;
        while self.next_if(&is_wanted).is_some() {}
        start..self.at
    }

    fn skip_blanks(&mut self) {
        self.skip_while(|c| BLANKS.contains(&c));
    }

    /// A fault at the next character.
    fn fail<T>(self, fault: SyntaxFault) -> Parsed<T> {
        let length = self.peek().map_or(0, char::len_utf8);
        Err((self.at..self.at + length, fault))
    }
}

/// A line, with those that continue it, before its names are judged.
struct RawLine {
    /// With its comment.
    whole: Range<usize>,
    /// What comes before the `=` or the comment, without outer blanks.
    head: Range<usize>,
    /// None if there is no `=`.
    value: Option<Parsed<Value>>,
}

fn raw_line(file: &mut Cursor<'_>) -> Option<RawLine> {
    file.peek()?;
    file.skip_blanks();
    let start = file.at;
    let is_header = file.peek() == Some('[');
    let mut is_quoted = false;
    while let Some(c) = file.next_if(|c| c != '\n' && (is_quoted || !matches!(c, '=' | ';' | '#')))
    {
        if c == '"' && is_header {
            is_quoted = !is_quoted;
        } else if c == '\\' && is_quoted {
            file.next_if(|c| c != '\n');
        }
    }
    let head = start..start + file.text[start..file.at].trim_end_matches(BLANKS).len();
    let value = file.eat('=').then(|| value(file));
    let whole = start..file.skip_while(|c| c != '\n').end;
    file.eat('\n');
    Some(RawLine { whole, head, value })
}

/// None for a line that is empty or only a comment.
fn judge(text: &str, raw: RawLine, is_header: bool, has_header: bool) -> Parsed<Option<Line>> {
    // gcfg refuses a NUL even in a comment.
    if let Some(offset) = text[raw.whole.clone()].find('\0') {
        let at = raw.whole.start + offset;
        if is_header {
            return Err((at..at + 1, SyntaxFault::IllegalCharacterInHeader));
        }
        return Err((at..at + 1, SyntaxFault::IllegalCharacter));
    }
    if is_header {
        return header(Cursor::over(text, raw.whole)).map(Some);
    }
    if raw.head.is_empty() && raw.value.is_none() {
        return Ok(None);
    }
    let key = key(Cursor::over(text, raw.whole))?;
    if !has_header {
        return Err((key, SyntaxFault::KeyAboveHeader));
    }
    let value = raw.value.transpose()?;
    Ok(Some(Line::Entry { key, value }))
}

fn key(mut line: Cursor<'_>) -> Parsed<Range<usize>> {
    let key = name(&mut line);
    line.skip_blanks();
    let fault = match line.peek() {
        None | Some('=' | ';' | '#') if !key.is_empty() => return Ok(key),
        Some('_' | '.') if line.at == key.end => SyntaxFault::UnderscoreOrDot,
        Some('/') if line.rest().starts_with("//") => {
            return Err((line.at..line.at + 2, SyntaxFault::SlashComment));
        }
        Some(c) if is_invisible(c) => SyntaxFault::IllegalCharacter,
        _ if key.is_empty() => SyntaxFault::NoLeadingLetter,
        Some(':') => SyntaxFault::Colon,
        _ if line.at == key.end => SyntaxFault::IllegalCharacter,
        _ => SyntaxFault::MissingEquals,
    };
    line.fail(fault)
}

fn header(mut line: Cursor<'_>) -> Parsed<Line> {
    let start = line.at;
    if !line.eat('[') {
        return line.fail(SyntaxFault::IllegalCharacterInHeader);
    }
    line.skip_blanks();
    let name = name(&mut line);
    line.skip_blanks();
    let subsection = match line.peek() {
        Some('_' | '.') if line.at == name.end => {
            return line.fail(SyntaxFault::UnderscoreOrDotInHeader);
        }
        Some(c) if is_invisible(c) => return line.fail(SyntaxFault::IllegalCharacterInHeader),
        _ if name.is_empty() => return line.fail(SyntaxFault::MalformedHeader),
        Some('"') => Some(subsection(&mut line)?),
        None | Some(']' | ';' | '#' | '=') => None,
        _ if line.at == name.end => return line.fail(SyntaxFault::MalformedHeader),
        _ => {
            let at = line.skip_while(|c| !matches!(c, ']' | '\r'));
            return Err((at, SyntaxFault::UnquotedSubsection));
        }
    };
    line.skip_blanks();
    if !line.eat(']') {
        return Err((start..start + 1, SyntaxFault::MalformedHeader));
    }
    let range = start..line.at;
    line.skip_blanks();
    match line.peek() {
        None | Some(';' | '#') => Ok(Line::Header {
            name,
            subsection,
            range,
        }),
        Some(c) if is_invisible(c) => line.fail(SyntaxFault::IllegalCharacterInHeader),
        Some(_) => line.fail(SyntaxFault::TextAfterHeader),
    }
}

/// Unlike a value, it keeps carriage returns and has no `\n` or `\t`.
fn subsection(line: &mut Cursor<'_>) -> Parsed<String> {
    let start = line.at;
    line.eat('"');
    let mut text = String::new();
    while !line.eat('"') {
        match line.next_if(|c| c != '\n') {
            None => return Err((start..start + 1, SyntaxFault::MalformedHeader)),
            Some('\\') => match line.next_if(|c| matches!(c, '\\' | '"')) {
                Some(escaped) => text.push(escaped),
                None => return Err((line.at - 1..line.at, SyntaxFault::BadEscapeInSubsection)),
            },
            Some(c) => text.push(c),
        }
    }
    if text.is_empty() {
        return Err((start..line.at, SyntaxFault::EmptySubsection));
    }
    Ok(text)
}

/// Reads from after the `=` up to the comment or the line break that ends the value.
fn value(file: &mut Cursor<'_>) -> Parsed<Value> {
    let after_equals = file.at;
    file.skip_blanks();
    let start = file.at;
    let mut text = String::new();
    // The length of `text` without trailing blanks.
    let mut kept = 0;
    let mut quotes = Vec::new();
    let mut is_quoted = false;
    while let Some(c) = file.next_if(|c| c != '\n' && (is_quoted || !matches!(c, ';' | '#'))) {
        match c {
            '\0' => return Err((file.at - 1..file.at, SyntaxFault::IllegalCharacter)),
            '\r' => {}
            '"' => {
                is_quoted = !is_quoted;
                quotes.push(file.at - 1);
            }
            '\\' => text.extend(escape(file, is_quoted)?),
            _ => text.push(c),
        }
        if is_quoted || !BLANKS.contains(&c) {
            kept = text.len();
        }
    }
    if is_quoted && let Some(&quote) = quotes.last() {
        return Err((quote..quote + 1, SyntaxFault::UnclosedQuote));
    }
    text.truncate(kept);
    let written = file.text[start..file.at].trim_end_matches([' ', '\t', '\r', '\n']);
    let start = if written.is_empty() {
        after_equals
    } else {
        start
    };
    let end = start + written.len();
    Ok(Value {
        text,
        range: start..end,
        is_cut: start < end && file.text[end..].starts_with([';', '#']),
        has_inner_quotes: !quotes.is_empty() && quotes != [start, end - 1],
    })
}

/// What the backslash just read stands for in a value. None if it continues the line.
fn escape(file: &mut Cursor<'_>, is_quoted: bool) -> Parsed<Option<char>> {
    let backslash = file.at - 1..file.at;
    if !is_quoted {
        file.eat('\r');
    }
    let meaning = match (file.peek(), is_quoted) {
        (Some('"'), _) => Some('"'),
        (Some('\n'), false) => None,
        (Some('\\'), true) => Some('\\'),
        (Some('n'), true) => Some('\n'),
        (Some('t'), true) => Some('\t'),
        (_, true) => return Err((backslash, SyntaxFault::BadEscape)),
        (_, false) => return Err((backslash, SyntaxFault::BackslashOutsideQuotes)),
    };
    file.at += 1;
    Ok(meaning)
}

/// A letter, and then letters, digits and dashes. Empty if no letter comes first.
fn name(line: &mut Cursor<'_>) -> Range<usize> {
    if !line.peek().is_some_and(is_letter) {
        return line.at..line.at;
    }
    line.skip_while(|c| c == '-' || is_letter(c) || is_digit(c))
}

fn visible_name(mut line: Cursor<'_>) -> Option<Range<usize>> {
    line.skip_while(is_invisible);
    let name = line.skip_while(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | '.'));
    let has_word = line.text[name.clone()].contains(char::is_alphanumeric);
    has_word.then_some(name)
}

fn is_invisible(c: char) -> bool {
    c.is_whitespace() || c.is_control() || matches!(c, BYTE_ORDER_MARK | '\u{200b}'..='\u{200f}')
}

/// Go's `unicode.IsLetter`. Rust's `is_alphabetic` also takes `Ⅷ` and many combining marks.
fn is_letter(c: char) -> bool {
    static LETTER: LazyLock<Regex> = LazyLock::new(|| pattern(r"\p{L}"));
    c.is_ascii_alphabetic() || !c.is_ascii() && LETTER.is_match(c.encode_utf8(&mut [0; 4]))
}

/// Go's `unicode.IsDigit`. Rust's `is_numeric` also takes `²`.
fn is_digit(c: char) -> bool {
    static DIGIT: LazyLock<Regex> = LazyLock::new(|| pattern(r"\p{Nd}"));
    c.is_ascii_digit() || !c.is_ascii() && DIGIT.is_match(c.encode_utf8(&mut [0; 4]))
}
