//! BOSH DNS names. Short names such as `q-m2n1s0.q-g3.bosh` hold numbers from the Director's
//! database. They are counted as if it had only this deployment and those that links join to it.

use std::hash::Hash;

use indexmap::IndexSet;

use super::derived::{dns_label, joined};
use super::{Instance, PlanInput, PlannedGroup};
use crate::bosh::manifest::{Features, Group, Name, NetworkKind};

use crate::yaml::Node;

pub const DOMAIN: &str = "bosh";

/// The numbers that one Director has given out. An item's number is its position plus one.
#[derive(Clone, Default)]
pub struct Numbering {
    networks: IndexSet<String>,
    azs: IndexSet<Node>,
    /// Each instance as (deployment, id).
    instances: IndexSet<(String, String)>,
    groups: IndexSet<(String, GroupKind, String)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum GroupKind {
    InstanceGroup,
    Link,
}

/// The DNS names of one deployment.
pub struct DnsNames {
    features: Features,
    deployment: Node,
    domain: String,
    networks: IndexSet<String>,
    /// For each instance of each group.
    instance_numbers: Vec<Vec<usize>>,
    group_numbers: Vec<usize>,
    link_numbers: Vec<usize>,
    pub az_numbers: Node,
}

/// Selects what a DNS name is for: a group on one of its networks, and optionally a link.
pub struct DnsScope<'a> {
    pub group: &'a Group,
    pub position: usize,
    pub network: usize,
    /// With `use_link_dns_names`, the position of the link among all providers.
    pub link: Option<usize>,
}

/// What a query for a whole group needs besides its criteria.
pub struct DnsQuery {
    /// Such as `n1`, in a short name.
    pub network_term: Option<String>,
    pub suffix: Node,
}

impl Numbering {
    /// Numbers the networks and AZs. Numbers from an earlier deploy stay.
    pub fn new(inputs: &[&PlanInput]) -> Self {
        let earlier = inputs
            .iter()
            .find_map(|input| input.earlier_numbers.as_deref());
        let mut numbering = earlier.cloned().unwrap_or_default();
        let Self { networks, azs, .. } = &mut numbering;
        for input in inputs {
            if let Some(cloud) = &input.cloud {
                networks.extend(cloud.names("networks").iter().map(text_of));
                azs.extend(cloud.names("azs").iter().map(key_of));
            }
            for group in &input.deployment.groups {
                networks.extend(group.networks.iter().map(|entry| text_of(&entry.name)));
                azs.extend(group.azs.iter().map(key_of));
            }
        }
        numbering
    }

    /// Numbers the next deployment. After its groups, each of its links takes a group number.
    pub fn next(
        &mut self,
        input: &PlanInput,
        groups: &[PlannedGroup],
        links: IndexSet<String>,
    ) -> DnsNames {
        let deployment = text_of(&input.deployment.name);
        let mut instance_numbers = Vec::new();
        let mut group_numbers = Vec::new();
        for group in groups {
            let mut numbers = Vec::new();
            for instance in &group.instances {
                let key = (deployment.clone(), instance.id.key_text().into_owned());
                numbers.push(number(&mut self.instances, key));
            }
            instance_numbers.push(numbers);
            let name = text_of(group.name());
            let key = (deployment.clone(), GroupKind::InstanceGroup, name);
            group_numbers.push(number(&mut self.groups, key));
        }
        let mut link_numbers = Vec::new();
        for link in links {
            let key = (deployment.clone(), GroupKind::Link, link);
            link_numbers.push(number(&mut self.groups, key));
        }
        let az_numbers = self.azs.iter().zip(1_usize..);
        DnsNames {
            features: input.deployment.features,
            deployment: dns_label(&input.deployment.name),
            domain: input.dns_domain().to_owned(),
            networks: self.networks.clone(),
            instance_numbers,
            group_numbers,
            link_numbers,
            az_numbers: Node::map(az_numbers.map(|(az, number)| (az.clone(), number.into()))),
        }
    }
}

fn number<T: Hash + Eq>(numbered: &mut IndexSet<T>, item: T) -> usize {
    numbered.insert_full(item).0 + 1
}

fn text_of(name: &Name) -> String {
    name.as_str().to_owned()
}

fn key_of(name: &Name) -> Node {
    name.node.with_value(name.as_str())
}

/// Which kind of address is asked for. A dynamic network has only DNS names.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum AddressForm {
    Ip,
    Dns,
}

impl AddressForm {
    pub fn of(features: Features) -> Self {
        if features.dns_addresses {
            Self::Dns
        } else {
            Self::Ip
        }
    }
}

impl DnsNames {
    /// The IP address or DNS name of `instance`, which is at position `nth` in its group.
    pub fn address(
        &self,
        scope: &DnsScope<'_>,
        instance: &Instance,
        nth: usize,
        form: AddressForm,
    ) -> Node {
        let attachment = &instance.attachments[scope.network];
        if form == AddressForm::Ip && attachment.kind != NetworkKind::Dynamic {
            return attachment.ip();
        }
        let DnsQuery {
            network_term,
            suffix,
        } = self.query(scope);
        let number = self.instance_numbers[scope.position][nth];
        match network_term {
            Some(term) => joined(&[format!("q-m{number}{term}s0.").into(), suffix]),
            None => joined(&[instance.id.clone(), ".".into(), suffix]),
        }
    }

    /// Each instance's number by its id, where short names need them.
    pub fn instance_numbers(&self, scope: &DnsScope<'_>, instances: &[Instance]) -> Node {
        if !self.features.short_dns {
            return Node::default();
        }
        let numbers = self.instance_numbers[scope.position].iter().copied();
        Node::map(
            instances
                .iter()
                .zip(numbers)
                .map(|(instance, number)| (instance.id.clone(), number.into())),
        )
    }

    pub fn query(&self, scope: &DnsScope<'_>) -> DnsQuery {
        if !self.features.short_dns {
            return DnsQuery {
                network_term: None,
                suffix: self.long_suffix(scope),
            };
        }
        let name = scope.group.networks[scope.network].name.as_str();
        let network = self
            .networks
            .get_index_of(name)
            .map_or(0, |index| index + 1);
        let group = match scope.link {
            Some(link) if self.features.link_dns_names => self.link_numbers[link],
            _ => self.group_numbers[scope.position],
        };
        DnsQuery {
            network_term: Some(format!("n{network}")),
            suffix: format!("q-g{group}.{}", self.domain).into(),
        }
    }

    pub fn long_suffix(&self, scope: &DnsScope<'_>) -> Node {
        joined(&[
            dns_label(&scope.group.name),
            ".".into(),
            dns_label(&scope.group.networks[scope.network].name),
            ".".into(),
            self.deployment.clone(),
            format!(".{}", self.domain).into(),
        ])
    }
}
