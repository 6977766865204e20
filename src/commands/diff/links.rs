//! The shared links that change or go, and the other deployments that consume them.

use super::sides::Sides;
use crate::bosh::director::ConsumedProvider;
use crate::bosh::plan::properties;
use crate::diagnostic::wording;
use crate::pipeline::Planned;
use crate::yaml::Node;

/// Only a Director knows the consumers.
pub fn changes(sides: &Sides<'_>) -> Vec<String> {
    let state = sides.new.loaded.plan_input.on_director.iter();
    let mut sentences = Vec::new();
    for consumed in state.flat_map(|state| &state.consumed_providers) {
        let [before, after] = [sides.old, sides.new].map(|side| content(side, consumed));
        let change = match after {
            None => "goes, which fails the next deploy of",
            Some(_) if before != after => "changes, which takes a deploy of",
            Some(_) => continue,
        };
        sentences.push(format!(
            "link {} {change} {}",
            consumed.alias,
            wording::list(&consumed.consumers)
        ));
    }
    sentences
}

/// What a consumer gets: the link's properties, and who and where its instances are.
fn content(side: &Planned<'_>, consumed: &ConsumedProvider) -> Option<Vec<Option<Node>>> {
    let (group, planned, link) = side.plan.shared_provider(&consumed.alias, &consumed.kind)?;
    let mut parts = Vec::new();
    for name in &link.properties {
        parts.push(properties::given_value(
            &planned.properties,
            &name.key_text(),
        ));
    }
    for instance in &group.instances {
        parts.extend(["name", "id", "address"].map(|key| instance.spec.get(key).cloned()));
    }
    Some(parts)
}
