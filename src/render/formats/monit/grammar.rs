//! Reads `grammar.yml`, and makes a regular expression of each kind of service.

use std::collections::HashMap;
use std::sync::{LazyLock, OnceLock};

use indexmap::IndexMap;
use regex::Regex;
use serde::Deserialize;

use crate::yaml;

pub static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
    let file: GrammarFile =
        serde_yaml::from_str(include_str!("grammar.yml")).expect("the grammar is valid");
    Grammar::of(file)
});

#[derive(Deserialize)]
struct GrammarFile {
    noise: Vec<String>,
    spellings: HashMap<String, Vec<String>>,
    parts: IndexMap<String, String>,
    services: HashMap<String, [String; 2]>,
}

pub struct Grammar {
    /// The keyword of each spelling. It is empty for a word that monit skips.
    pub keywords: HashMap<String, String>,
    services: HashMap<String, ServicePattern>,
}

/// It matches the kinds of the tokens, each with a blank after it.
struct ServicePattern {
    text: String,
    whole: OnceLock<Regex>,
}

impl Grammar {
    fn of(file: GrammarFile) -> Self {
        let mut keywords = HashMap::from([("set".to_owned(), "set".to_owned())]);
        let word = yaml::pattern(r"<[a-z]+>|[A-Za-z0-9-]+| ");
        let mut expand = |pattern: &str, parts: &HashMap<String, String>| {
            let expanded =
                word.replace_all(pattern, |found: &regex::Captures<'_>| match &found[0] {
                    " " => String::new(),
                    part if part.starts_with('<') => parts[part.trim_matches(['<', '>'])].clone(),
                    token => {
                        if token == token.to_lowercase() {
                            keywords.insert(token.to_owned(), token.to_owned());
                        }
                        format!("({token} )")
                    }
                });
            format!("({expanded})")
        };
        let mut parts = HashMap::new();
        for (name, pattern) in file.parts {
            parts.insert(name, expand(&pattern, &parts));
        }
        let mut services = HashMap::new();
        for (kind, [start, statement]) in file.services {
            let text = format!("^{}{}*", expand(&start, &parts), expand(&statement, &parts))
                .replace('(', "(?:");
            services.insert(
                kind,
                ServicePattern {
                    text,
                    whole: OnceLock::new(),
                },
            );
        }
        keywords.extend(file.noise.into_iter().map(|word| (word, String::new())));
        for (keyword, spellings) in file.spellings {
            keywords.extend(
                spellings
                    .into_iter()
                    .map(|spelling| (spelling, keyword.clone())),
            );
        }
        Self { keywords, services }
    }

    /// The position of the first token that starts no valid statement. None if all are valid.
    pub fn first_fault(&self, service: &str, kinds: &[&str]) -> Option<usize> {
        let pattern = &self.services[service];
        let text: String = kinds.iter().flat_map(|kind| [kind, " "]).collect();
        if pattern
            .whole
            .get_or_init(|| yaml::pattern(&format!("{}$", pattern.text)))
            .is_match(&text)
        {
            return None;
        }
        let valid = yaml::pattern(&pattern.text)
            .find(&text)
            .map_or(0, |found| found.end());
        Some(text[..valid].matches(' ').count())
    }
}
