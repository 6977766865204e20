//! What a deploy leaves behind, for the next one to start from.

use std::sync::Arc;

use super::dns::Numbering;
use super::{Plan, World};
use crate::bosh::manifest::Pinned;

pub struct State {
    instances: Vec<Pinned>,
    numbers: Arc<Numbering>,
}

impl State {
    pub fn after(plan: &Plan) -> Self {
        let mut instances = Vec::new();
        for planned in &plan.groups {
            let group = &planned.group;
            for instance in &planned.instances {
                instances.push(Pinned {
                    deployment: String::new(),
                    group: group.name.as_str().to_owned(),
                    id: instance.id.clone(),
                    index: instance.index,
                    az: instance.az.as_ref().map(|az| az.as_str().to_owned()),
                    bootstrap: instance.bootstrap,
                    ips: instance
                        .attachments
                        .iter()
                        .filter_map(|one| one.address)
                        .collect(),
                    holds_its_ips: !group.is_errand(),
                    cid: instance.cid.clone(),
                    has_disk: group.has_disk() && !group.is_errand(),
                    is_ignored: instance.is_ignored,
                });
            }
        }
        Self {
            instances,
            numbers: Arc::clone(&plan.numbers),
        }
    }

    /// Makes this the state that `input` starts from. An instances file wins over planned
    /// instances.
    pub fn precede(&self, input: &mut World) {
        if input.pinned.is_empty() {
            input.pinned.clone_from(&self.instances);
        }
        input.earlier_numbers = Some(Arc::clone(&self.numbers));
    }
}
