//! Tells a provider file's reader from its content. It goes by lines and not by a parse, since a
//! faulty file must be recognised too.

use std::collections::HashSet;
use std::sync::LazyLock;

use serde::Deserialize;

use super::Readers;
use super::data::{self, Reader, Syntax};
use crate::diagnostic::wording;

/// A header is taken for a reader's if it is this much like one, so that a typo does not hide it.
const MIN_SIMILARITY: f64 = 0.7;

static SIGNS: LazyLock<Vec<Sign>> = LazyLock::new(|| data::load("signs"));

/// A row of `readers/signs.yml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Sign {
    syntax: Syntax,
    #[serde(default)]
    readers: Vec<String>,
    #[serde(default)]
    either: Vec<String>,
    has: Vec<Vec<String>>,
}

/// The names in a text, in the form that `signs.yml` describes.
#[derive(Default)]
pub struct Words {
    headers: Vec<String>,
    ini: HashSet<String>,
    yaml: HashSet<String>,
}

impl Words {
    pub fn of(text: &str) -> Self {
        let mut words = Self::default();
        let text = text.to_ascii_lowercase().replace('_', "-");
        let mut code = text.split(['\n', '\r']).map(str::trim);
        let first = code.find(|line| !line.is_empty() && !line.starts_with(['#', '/', '`']));
        let is_json = first.is_some_and(|line| line.starts_with('{') && !line.starts_with("{{"));
        let mut parent = "";
        let mut with_colon = Vec::new();
        for line in text.split(['\n', '\r']).filter(|line| !line.is_empty()) {
            let trimmed = line.trim();
            let (name, rest) = leading_name(trimmed.trim_start_matches(['"', '\'']));
            let rest = rest.trim_start_matches(['"', '\'', ' ', '\t']);
            if let Some(header) = trimmed.strip_prefix('[').filter(|_| !is_json) {
                words.add_header(header);
            } else if rest.starts_with('=') || rest.is_empty() {
                words.ini.insert(name.to_owned());
            } else if rest.starts_with(':') {
                with_colon.push(name.to_owned());
                if line.starts_with([' ', '\t']) {
                    words.yaml.insert(format!("{parent}.{name}"));
                } else {
                    parent = name;
                    words.yaml.insert(name.to_owned());
                }
            }
        }
        if !words.headers.is_empty() {
            words.ini.extend(with_colon);
        }
        if is_json {
            words.add_json_keys(&text);
        }
        words
    }

    fn add_header(&mut self, header: &str) {
        let (name, rest) = leading_name(header.trim_start());
        if name.is_empty() {
            return;
        }
        self.headers.push(name.to_owned());
        self.ini.insert(format!("[{name}]"));
        if !rest.trim_start().starts_with(']') {
            self.ini.insert(format!("[{name} *]"));
        }
    }

    /// Those of the outermost map. JSON may be all on one line.
    fn add_json_keys(&mut self, text: &str) {
        let mut depth = 0;
        let pieces: Vec<&str> = text.split('"').collect();
        for pair in pieces.chunks(2) {
            depth += pair[0].matches('{').count() as isize - pair[0].matches('}').count() as isize;
            if let [_, quoted] = pair
                && depth == 1
            {
                self.yaml.insert((*quoted).to_owned());
            }
        }
    }

    /// Whether a YAML or JSON document has this top-level key, given in lower case with `-` for `_`.
    pub fn has_top_level(&self, key: &str) -> bool {
        self.yaml.contains(key)
    }

    fn has(&self, syntax: Syntax, word: &str) -> bool {
        let words = match syntax {
            Syntax::Ini => &self.ini,
            Syntax::Yaml => &self.yaml,
        };
        match word.strip_suffix('*') {
            Some(start) => words.iter().any(|own| own.starts_with(start)),
            None => words.contains(word),
        }
    }

    /// Whether the text has a header like one of the reader's. Many other programs have ini files
    /// with a key such as `auth_url`.
    pub fn has_header_of(&self, reader: &Reader) -> bool {
        let mut sections = reader
            .ini
            .iter()
            .flat_map(|format| format.properties.keys());
        sections.any(|known| {
            let mut headers = self.headers.iter();
            headers.any(|header| wording::are_similar(header, known, MIN_SIMILARITY))
        })
    }

    pub fn has_headers(&self) -> bool {
        !self.headers.is_empty()
    }

    /// None if the text is no provider file, or does not say whose.
    pub fn readers(&self) -> Option<Readers> {
        for sign in SIGNS.iter() {
            let has_one_of = |any: &Vec<String>| any.iter().any(|word| self.has(sign.syntax, word));
            if !sign.has.iter().all(has_one_of) {
                continue;
            }
            let names: Vec<&str> = sign
                .readers
                .iter()
                .chain(&sign.either)
                .map(String::as_str)
                .collect();
            let mut readers = Readers::named(&names, sign.syntax);
            readers.is_either = !sign.either.is_empty();
            let is_foreign = sign.syntax == Syntax::Ini
                && self.has_headers()
                && !readers.list.iter().any(|reader| self.has_header_of(reader));
            if !is_foreign {
                return Some(readers);
            }
        }
        None
    }

    /// For a reader that the user named. Of its two syntaxes, an ini file shows by its headers.
    pub fn for_reader(&self, reader: &Reader) -> Readers {
        let is_ini = reader.yaml.is_none() || (reader.ini.is_some() && self.has_headers());
        let syntax = if is_ini { Syntax::Ini } else { Syntax::Yaml };
        Readers::named(&[reader.name], syntax)
    }
}

fn leading_name(text: &str) -> (&str, &str) {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '-');
    text.split_at(end.unwrap_or(text.len()))
}
