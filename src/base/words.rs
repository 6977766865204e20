//! The words in a property's name or description, from which its purpose is guessed.

pub struct Words(Vec<String>);

impl Words {
    /// `uaa.sslPrivateKey` has uaa, ssl, private and key.
    pub fn of(text: &str) -> Self {
        let mut spaced = String::new();
        let mut previous = ' ';
        for c in text.chars() {
            if c.is_uppercase() && previous.is_lowercase() {
                spaced.push(' ');
            }
            spaced.extend(c.to_lowercase());
            previous = c;
        }
        let words = spaced
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty());
        Self(words.map(str::to_owned).collect())
    }

    /// The words of the last part of a dotted name.
    pub fn of_key(name: &str) -> Self {
        Self::of(name.rsplit('.').next().unwrap_or(name))
    }

    pub fn has(&self, any_of: &[&str]) -> bool {
        self.0.iter().any(|word| any_of.contains(&word.as_str()))
    }

    pub fn ends_in(&self, any_of: &[&str]) -> bool {
        self.0
            .last()
            .is_some_and(|word| any_of.contains(&word.as_str()))
    }

    pub fn without(mut self, dropped: &[&str]) -> Vec<String> {
        self.0.retain(|word| !dropped.contains(&word.as_str()));
        self.0
    }
}
