//! The variables that a value was filled in from.

use std::slice;
use std::sync::Arc;

use super::Node;

pub enum Origin {
    /// The value is a variable's, or lies inside a variable's map or list.
    Whole(Filling),
    /// The value is text with variables in it, such as `((env))-web`.
    Text {
        written: Arc<str>,
        parts: Vec<Filling>,
    },
}

/// One use of a variable.
pub struct Filling {
    /// The variable's name with any sub-keys, as in `tls.ca`.
    pub name: Arc<str>,
    /// The variable's value, with the span at which the variable is set.
    pub value: Node,
    /// The Director fetched the value from CredHub, so no YAML parser has retyped it.
    pub is_fetched: bool,
}

impl Origin {
    pub fn fillings(&self) -> &[Filling] {
        match self {
            Self::Whole(filling) => slice::from_ref(filling),
            Self::Text { parts, .. } => parts,
        }
    }

    /// Whether the Director still saw a reference here when it read the document.
    pub fn is_filled_by_the_director(&self) -> bool {
        self.fillings().iter().any(|filling| {
            let inner = filling.value.origin.as_deref();
            filling.is_fetched || inner.is_some_and(Self::is_filled_by_the_director)
        })
    }

    /// The text in the document, such as `((env))-web`. Unlike the value, it is safe to show.
    pub fn written(&self) -> String {
        match self {
            Self::Whole(filling) => format!("(({}))", filling.name),
            Self::Text { written, .. } => written.to_string(),
        }
    }
}

impl Filling {
    /// The name without its sub-keys.
    pub fn variable(&self) -> &str {
        self.name.split('.').next().unwrap_or_default()
    }
}
