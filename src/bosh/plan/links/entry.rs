//! What an entry under `consumes` or `provides` says.

use crate::bosh::manifest::Name;
use crate::bosh::plan::PlanInput;
use crate::yaml::Node;

/// Whether the entry is a manual link, which needs no provider.
pub fn is_manual(entry: &Node) -> bool {
    ["instances", "properties", "address"]
        .iter()
        .any(|key| entry.get(key).is_some())
}

/// The deployment that a consumer names, unless that is its own.
pub fn other_deployment(consumer: &PlanInput, entry: &Node) -> Option<Name> {
    Name::at(entry, "deployment").filter(|name| *name != consumer.deployment.name)
}

/// Whether the entry has `shared: true`. The string "true" does not count.
pub fn is_shared(entry: &Node) -> bool {
    entry.get("shared").and_then(Node::as_bool) == Some(true)
}
