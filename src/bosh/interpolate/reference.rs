//! Finds `((variable))` references in text.

pub struct Reference<'a> {
    /// With any sub-keys, and without a leading `!`.
    pub name: &'a str,
    /// The reference with its brackets.
    pub written: &'a str,
}

impl<'a> Reference<'a> {
    /// The variable itself, without sub-keys.
    pub fn variable(&self) -> &'a str {
        self.name.split('.').next().unwrap_or_default()
    }
}

/// The references in `text`, left to right.
pub fn references(text: &str) -> impl Iterator<Item = Reference<'_>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        loop {
            rest = &rest[rest.find("((")?..];
            if let Some(reference) = leading_reference(rest) {
                rest = &rest[reference.written.len()..];
                return Some(reference);
            }
            rest = &rest[1..];
        }
    })
}

/// The reference that is all of `text`, if it is one.
pub fn whole_reference(text: &str) -> Option<Reference<'_>> {
    leading_reference(text).filter(|reference| reference.written == text)
}

fn leading_reference(text: &str) -> Option<Reference<'_>> {
    fn skip(text: &str, sign: char) -> &str {
        text.strip_prefix(sign).unwrap_or(text)
    }
    let inner = skip(skip(text.strip_prefix("((")?, ' '), '!');
    let (name, after) = inner.split_at(inner.find(|c| !is_name_character(c))?);
    let rest = skip(after, ' ').strip_prefix("))")?;
    (!name.is_empty()).then(|| Reference {
        name,
        written: &text[..text.len() - rest.len()],
    })
}

fn is_name_character(c: char) -> bool {
    c.is_alphabetic() || c.is_ascii_digit() || "_-/.".contains(c)
}
