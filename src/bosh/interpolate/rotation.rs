//! Gives variables other values, to show what a rotation would touch.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::{Declaration, references};
use crate::bosh::stand_ins;
use crate::yaml::Node;

#[derive(Clone, Default)]
pub struct Rotation {
    rotated: IndexMap<String, Rotated>,
    /// They get a new value, which no instance takes before the next stemcell.
    pub deferred: Vec<String>,
}

#[derive(Clone)]
struct Rotated {
    /// The rotated CA that signs this certificate, if there is one.
    rotated_ca: Option<String>,
    /// Whether its `ca` field stays the same, because its signer is not rotated.
    keeps_its_ca: bool,
}

impl Rotation {
    /// Rotates the named variables, and every certificate that they sign, directly or not.
    pub fn new(names: &[String], declarations: &[Declaration]) -> Self {
        let mut signed: HashMap<&str, Vec<&str>> = HashMap::new();
        for declaration in declarations {
            if let Some(ca) = declaration.signer() {
                signed.entry(ca).or_default().push(&declaration.name);
            }
        }
        let mut rotated = IndexMap::new();
        for name in names {
            let keeps_its_ca = declarations
                .iter()
                .any(|other| other.name == *name && other.signer().is_some());
            let entry = Rotated {
                rotated_ca: None,
                keeps_its_ca,
            };
            rotated.insert(name.clone(), entry);
        }
        let mut next = 0;
        while let Some((ca, _)) = rotated.get_index(next) {
            let ca = ca.clone();
            for &name in signed.get(ca.as_str()).into_iter().flatten() {
                let entry = Rotated {
                    rotated_ca: Some(ca.clone()),
                    keeps_its_ca: false,
                };
                rotated.insert(name.to_owned(), entry);
            }
            next += 1;
        }
        Self {
            rotated,
            deferred: Vec::new(),
        }
    }

    pub fn defer(&mut self, names: &[String]) {
        self.rotated.retain(|name, _| !names.contains(name));
        self.deferred = names.to_vec();
    }

    pub fn of_absolute_names(&self) -> Self {
        let mut rotated = self.rotated.clone();
        rotated.retain(|name, _| name.starts_with('/'));
        Self {
            rotated,
            deferred: Vec::new(),
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.rotated.contains_key(name)
    }

    /// Each rotated variable, with the rotated CA that signs it.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        self.rotated
            .iter()
            .map(|(name, entry)| (name.as_str(), entry.rotated_ca.as_deref()))
    }

    /// Whether a text with unresolved variables uses a rotated one.
    pub fn affects(&self, unknown: &Node) -> bool {
        references(&unknown.key_text()).any(|reference| self.has(reference.variable()))
    }

    pub fn applied(&self, name: &str, value: Node) -> Node {
        let Some(rotated) = self.rotated.get(name) else {
            return value;
        };
        let mut changed = stand_ins::rotated(&value);
        if rotated.keeps_its_ca
            && let Some((key, ca)) = value.entry("ca")
            && let Some(map) = changed.as_map_mut()
        {
            map.insert(key.clone(), ca.clone());
        }
        changed
    }
}
