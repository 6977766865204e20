//! BOSH DNS names. The numbers in short names are those of a Director that has deployed nothing else.

use indexmap::IndexSet;

use super::{Instance, PlannedGroup, World};
use crate::bosh::manifest::{Features, Group, Name, NetworkKind};
use crate::yaml::Node;

pub const DOMAIN: &str = "bosh";

pub struct Names {
    features: Features,
    deployment: String,
    networks: IndexSet<String>,
    /// For each group, how many instances come before it.
    instances_before: Vec<usize>,
    pub az_numbers: Node,
}

/// A group as seen on one of its networks, under a group number.
pub struct Scope<'a> {
    pub group: &'a Group,
    pub position: usize,
    pub network: usize,
    /// With `use_link_dns_names`, the position of the link among all providers.
    pub link: Option<usize>,
}

impl Names {
    pub fn new(world: &World, groups: &[PlannedGroup]) -> Self {
        let in_order = |list: &str, used: &dyn Fn(&Group) -> Vec<Name>| -> IndexSet<String> {
            let configured = world.cloud.iter().flat_map(|cloud| cloud.names(list));
            configured
                .chain(groups.iter().flat_map(|planned| used(&planned.group)))
                .map(|name| name.as_str().to_owned())
                .collect()
        };
        let before = groups.iter().scan(0, |total, group| {
            Some(std::mem::replace(total, *total + group.instances.len()))
        });
        Self {
            features: world.deployment.features,
            deployment: world.deployment.name.dns_label(),
            networks: in_order("networks", &|group| {
                group
                    .networks
                    .iter()
                    .map(|entry| entry.name.clone())
                    .collect()
            }),
            instances_before: before.collect(),
            az_numbers: Node::map(
                in_order("azs", &|group| group.azs.clone())
                    .into_iter()
                    .zip(1_usize..)
                    .map(|(az, number)| (az, number.into())),
            ),
        }
    }

    /// The IP, or a DNS name if one is preferred or the network is dynamic. `nth` counts within the group.
    pub fn address(
        &self,
        scope: &Scope<'_>,
        instance: &Instance,
        nth: usize,
        prefer_dns: bool,
    ) -> Node {
        let attachment = &instance.attachments[scope.network];
        if !prefer_dns && attachment.kind != NetworkKind::Dynamic {
            return attachment.ip().into();
        }
        let (network_term, suffix) = self.query_parts(scope);
        let number = self.instances_before[scope.position] + nth + 1;
        network_term
            .map_or_else(
                || format!("{}.{suffix}", instance.id),
                |term| format!("q-m{number}{term}s0.{suffix}"),
            )
            .into()
    }

    /// What a query for the whole group needs besides its criteria: a term for the network, and the rest of the name.
    pub fn query_parts(&self, scope: &Scope<'_>) -> (Option<String>, String) {
        if !self.features.short_dns {
            return (None, self.long_suffix(scope));
        }
        let network = self
            .networks
            .get_index_of(scope.group.networks[scope.network].name.as_str())
            .map_or(0, |index| index + 1);
        let group = scope
            .link
            .filter(|_| self.features.link_dns_names)
            .map_or(scope.position, |link| self.instances_before.len() + link)
            + 1;
        (Some(format!("n{network}")), format!("q-g{group}.{DOMAIN}"))
    }

    pub fn long_suffix(&self, scope: &Scope<'_>) -> String {
        format!(
            "{}.{}.{}.{DOMAIN}",
            scope.group.name.dns_label(),
            scope.group.networks[scope.network].name.dns_label(),
            self.deployment
        )
    }
}
