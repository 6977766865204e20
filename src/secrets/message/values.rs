//! The values that a job was given. They never make text public, but they do cast doubt on text
//! that looks public.

use std::collections::HashSet;

use crate::yaml::Node;

/// A shorter word is in any certificate by chance, so it counts only where it stands alone.
const LONG_WORD: usize = 5;

/// Letter case makes no difference.
#[derive(Default)]
pub struct Values(HashSet<String>);

impl Values {
    /// A boolean would be guessed anyway.
    pub fn add(&mut self, node: &Node) {
        if node.as_bool().is_none()
            && let Some(text) = node.text()
        {
            self.0.insert(text.trim().to_lowercase());
        }
    }

    pub fn has(&self, text: &str) -> bool {
        self.0.contains(&text.to_lowercase())
    }

    /// Whether one value has all of these in it.
    pub fn one_holds(&self, parts: &[&str]) -> bool {
        let parts: HashSet<String> = parts.iter().map(|part| part.to_lowercase()).collect();
        let mut values = self.0.iter();
        values.any(|value| parts.iter().all(|part| holds(value, part)))
    }
}

fn holds(value: &str, part: &str) -> bool {
    if part.len() >= LONG_WORD {
        return value.contains(part);
    }
    value.match_indices(part).any(|(at, _)| {
        !value[..at].ends_with(char::is_alphanumeric)
            && !value[at + part.len()..].starts_with(char::is_alphanumeric)
    })
}
