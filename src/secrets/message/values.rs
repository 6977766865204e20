//! The values that a job was given. Text that looks public is still masked if a value contains it.

use std::collections::HashSet;

use crate::yaml::Node;

/// Any certificate contains shorter words by chance, so those must match as whole words.
const LONG_WORD: usize = 5;

/// The values in lower case, since a template may change their case.
#[derive(Default)]
pub struct GivenValues(HashSet<String>);

impl GivenValues {
    /// Booleans are skipped, since they could be guessed anyway.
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

    /// Whether a single value contains all of `parts`.
    pub fn any_contains_all(&self, parts: &[&str]) -> bool {
        let parts: HashSet<String> = parts.iter().map(|part| part.to_lowercase()).collect();
        let mut values = self.0.iter();
        values.any(|value| parts.iter().all(|part| contains_part(value, part)))
    }
}

fn contains_part(value: &str, part: &str) -> bool {
    if part.len() >= LONG_WORD {
        return value.contains(part);
    }
    value.match_indices(part).any(|(at, _)| {
        !value[..at].ends_with(char::is_alphanumeric)
            && !value[at + part.len()..].starts_with(char::is_alphanumeric)
    })
}
