//! What an entry under `consumes` or `provides` says.

use crate::bosh::manifest::Name;
use crate::bosh::plan::World;
use crate::yaml::Node;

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

/// Only the boolean shares. The text "true" does not.
pub fn is_shared(entry: &Node) -> bool {
    entry.get("shared").and_then(Node::as_bool) == Some(true)
}
