//! Finds a key among those that a reader knows, or else what was meant.

use indexmap::IndexMap;

use super::data::{KeySchema, Reader, UnknownKeys};
use super::{Fault, FaultKind};
use crate::diagnostic::{slip, wording};
use crate::yaml::{Node, edit, fragment};

pub type Keys = IndexMap<String, KeySchema>;

pub fn find<'k>(
    keys: &'k Keys,
    name: &str,
    ignores_case: bool,
) -> Option<(&'k String, &'k KeySchema)> {
    let mut all = keys.iter();
    let in_any_case = || all.find(|(known, _)| ignores_case && known.eq_ignore_ascii_case(name));
    keys.get_key_value(name).or_else(in_any_case)
}

/// A key or a section that the reader does not know.
pub struct Unknown<'a> {
    /// The keys that lead to it, with itself last.
    pub keys: &'a [Node],
    /// Without a subsection.
    pub name: &'a str,
    pub value: &'a Node,
    /// The map that it is written in.
    pub parent: &'a Node,
    /// What the reader knows in that map.
    pub known: &'a Keys,
    /// The other sections in which the reader knows it.
    pub belongs_in: Vec<String>,
    pub is_section: bool,
}

impl Unknown<'_> {
    pub fn fault(&self, reader: &Reader) -> Option<Fault> {
        let policy = reader.unknown_keys;
        let key = self.keys.last()?;
        let current = self
            .known
            .iter()
            .filter(|(_, known)| known.removed.is_none());
        let names: Vec<&str> = current.map(|(name, _)| name.as_str()).collect();
        let typo_of = wording::only_typo_match(self.name, names.iter().copied());
        let meant = self.mistaken_for().or(typo_of);
        let help = if meant.is_none() && !self.belongs_in.is_empty() {
            Some(format!("it belongs in {}", self.belongs_in.join(" or ")))
        } else if meant.is_none() && policy == UnknownKeys::NearMisses {
            return None;
        } else {
            let meant = meant.or_else(|| wording::nearest(self.name, names.iter().copied()));
            meant.map(|meant| format!("did you mean `{meant}`?"))
        };
        let what = if self.is_section { "section" } else { "key" };
        let mut fault = if policy == UnknownKeys::Refused {
            let predicate = format!("is no {what} that the reader knows, so it refuses the file");
            Fault::new(FaultKind::Refused, self.keys, key, predicate)
        } else {
            let predicate = format!("is no {what} that the reader knows, so it is skipped");
            Fault::new(FaultKind::UnknownKey, self.keys, key, predicate)
        };
        fault.hides_key =
            fragment::may_be_part_of_secret(key) || (help.is_none() && self.lacks_value());
        fault.help = help.or_else(|| Some(self.general_help(reader, &names)));
        if let Some(name) = typo_of.filter(|name| meant == Some(name) && !self.is_set(name))
            && slip::is_slip_or_plural(self.name, name)
        {
            fault.fix = edit::rename(key, name);
        }
        Some(fault)
    }

    fn mistaken_for(&self) -> Option<&str> {
        let is_this = |other: &String| other.eq_ignore_ascii_case(self.name);
        let mut all = self.known.iter();
        let (name, _) = all.find(|(_, known)| known.mistaken_as.iter().any(is_this))?;
        Some(name)
    }

    fn general_help(&self, reader: &Reader, names: &[&str]) -> String {
        if self.is_section {
            return format!("the reader knows {}", wording::names(names));
        }
        format!(
            "remove it; `jobsmith explain --reader {}` lists the keys",
            reader.name
        )
    }

    /// As the last line of a base64 text does, or a password that has slipped to its own line.
    fn lacks_value(&self) -> bool {
        let text = self.value.as_str();
        !self.is_section
            && (self.value.is_null() || text.is_some_and(|text| text.trim_matches('=').is_empty()))
    }

    /// Renaming the key would then hide a value.
    fn is_set(&self, name: &str) -> bool {
        let others = self.parent.entries().map(|(key, _)| key.key_text());
        !self.is_section
            && others
                .filter(|key| key != self.name)
                .any(|key| key.eq_ignore_ascii_case(name))
    }
}

pub fn removed(keys: &[Node], schema: &KeySchema) -> Option<Fault> {
    let version = schema.removed.as_ref()?;
    let predicate = format!("was removed in {version}, so it is skipped");
    let fault = Fault::new(FaultKind::UnknownKey, keys, keys.last()?, predicate);
    Some(fault.with_help(schema.help.as_deref().unwrap_or("remove it")))
}
