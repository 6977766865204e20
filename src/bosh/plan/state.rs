//! What a deploy leaves behind, for the next one to start from.

use std::sync::Arc;

use super::dns::Numbering;
use super::{Plan, PlanInput};
use crate::bosh::manifest::{ExistingInstance, InstanceState};

pub struct DeployedState {
    instances: Vec<ExistingInstance>,
    numbers: Arc<Numbering>,
}

impl DeployedState {
    pub fn after(plan: &Plan) -> Self {
        let mut instances = Vec::new();
        for planned in &plan.groups {
            let group = &planned.group;
            for instance in &planned.instances {
                instances.push(ExistingInstance {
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
                    state: InstanceState::named(group.state().unwrap_or_default()),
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
    pub fn apply_to(&self, input: &mut PlanInput) {
        if input.existing_instances.is_empty() {
            input.existing_instances.clone_from(&self.instances);
        }
        input.earlier_numbers = Some(Arc::clone(&self.numbers));
    }
}
