//! Tells, while a file is read, which of its maps lie inside a variable's value.

use std::path::Path;

use super::{Node, fragment, key_name};
use crate::base::source::Source;
use crate::diagnostic::Topic;

/// What the keys of a map are.
#[derive(Clone)]
pub enum KeyScope {
    Document,
    /// Those of jobsmith.yml, which may set variables under `vars`.
    Settings,
    VariableNames,
    /// A part of a value. It has the variable's name, if that may be shown.
    Value(Option<Node>),
}

impl KeyScope {
    /// The scope of the maps in the value of `key`.
    pub fn below(&self, key: &Node) -> Self {
        match self {
            Self::Settings if key.as_str() == Some("vars") => Self::VariableNames,
            Self::VariableNames if fragment::is_fragment(key) => Self::Value(None),
            Self::VariableNames => Self::Value(Some(key.clone())),
            _ => self.clone(),
        }
    }

    /// A key of this scope, for a message.
    pub fn phrase(&self, key: &Node) -> String {
        match self {
            Self::Value(name) if !key_name::is_credential_part(&key.key_text()) => match name {
                Some(name) => format!("a key of `(({}))`", name.key_text()),
                None => "this key".to_owned(),
            },
            _ => key_name::phrase(key),
        }
    }

    /// For a finding whose path would have a part of the value in it.
    pub fn topic(&self, source: &Source) -> Option<Topic> {
        match self {
            Self::Value(Some(name)) => Some(Topic::Variable(name.key_text().into_owned())),
            Self::Value(None) => {
                let file = Path::new(&source.name).file_name()?;
                Some(Topic::Path(format!("{}#", file.display())))
            }
            _ => None,
        }
    }
}
