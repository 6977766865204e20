//! What an entry under `consumes` or `provides` says.

use crate::bosh::manifest::Name;
use crate::bosh::plan::World;
use crate::yaml::{Node, Value};

/// A link that is given by hand needs no provider.
pub fn is_manual(entry: &Node) -> bool {
    ["instances", "properties", "address"]
        .iter()
        .any(|key| entry.get(key).is_some())
}

/// The deployment that a consumer names, unless that is its own.
pub fn foreign_deployment(home: &World, entry: &Node) -> Option<Name> {
    Name::at(entry, "deployment").filter(|name| *name != home.deployment.name)
}

/// The Director stores `shared` in a boolean column, which takes some words and 0 for false.
pub fn is_shared(entry: &Node) -> bool {
    match entry.get("shared").map(|shared| &shared.value) {
        Some(Value::Bool(flag)) => *flag,
        Some(Value::Int(number)) => *number != 0,
        Some(Value::Str(text)) => {
            !["", "0", "f", "false", "n", "no"].contains(&text.to_lowercase().as_str())
        }
        _ => false,
    }
}
