//! One deployment's link providers, and what a consumer sees of each.

use std::collections::HashMap;

use indexmap::IndexSet;

use super::entry;
use super::providers::Provider;
use crate::bosh::manifest::Name;
use crate::bosh::plan::derived::joined;
use crate::bosh::plan::dns::{AddressForm, DnsNames, DnsScope};
use crate::bosh::plan::{Instance, PlanInput, PlannedGroup, PlannedJob, jobs, properties};
use crate::bosh::release::Typing;
use crate::yaml::{Map, Node, psych};

/// A placed deployment, with its providers indexed by type and alias.
pub struct LinkDeployment<'a> {
    pub input: &'a PlanInput,
    pub groups: &'a [PlannedGroup],
    names: &'a DnsNames,
    by_kind: HashMap<&'a str, Vec<&'a Provider>>,
    by_alias: HashMap<&'a str, HashMap<&'a str, Vec<&'a Provider>>>,
    group_names: IndexSet<String>,
    /// Some job's links cannot be seen, so a link without a provider may still have one.
    pub may_hide_a_provider: bool,
}

/// The consumer's choices that affect a link's content.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LinkView {
    pub network: usize,
    pub form: AddressForm,
    pub typing: Typing,
}

impl<'a> LinkDeployment<'a> {
    pub fn new(
        input: &'a PlanInput,
        groups: &'a [PlannedGroup],
        providers: &'a [Provider],
        names: &'a DnsNames,
    ) -> Self {
        let mut by_kind: HashMap<&str, Vec<&Provider>> = HashMap::new();
        let mut by_alias: HashMap<&str, HashMap<&str, Vec<&Provider>>> = HashMap::new();
        for provider in providers {
            let aliases = by_alias.entry(&provider.kind).or_default();
            aliases
                .entry(provider.alias.as_str())
                .or_default()
                .push(provider);
            by_kind.entry(&provider.kind).or_default().push(provider);
        }
        let mut jobs = groups.iter().flat_map(|group| &group.jobs);
        let may_hide_a_provider = may_hide_jobs(input)
            || jobs.any(|planned| planned.job().is_none() || has_unknown_providers(planned));
        Self {
            input,
            groups,
            names,
            by_kind,
            by_alias,
            group_names: super::group_names(providers),
            may_hide_a_provider,
        }
    }

    pub fn of_type(&self, kind: &str) -> &[&'a Provider] {
        self.by_kind.get(kind).map_or(&[], Vec::as_slice)
    }

    pub fn named(&self, kind: &str, alias: &str) -> &[&'a Provider] {
        let aliases = self.by_alias.get(kind);
        let found = aliases.and_then(|aliases| aliases.get(alias));
        found.map_or(&[], Vec::as_slice)
    }

    /// Whether a shared provider named `alias` may exist unseen. Sharing needs an entry in the
    /// manifest, so a job without one is ruled out even if its release is not supplied.
    pub fn may_hide_a_shared_provider(&self, alias: &str) -> bool {
        for planned in self.groups.iter().flat_map(|group| &group.jobs) {
            if has_unknown_providers(planned) || (planned.job().is_none() && shares(planned, alias))
            {
                return true;
            }
        }
        may_hide_jobs(self.input)
    }

    /// The link as the Director gives it to templates, plus `query` for building `link.address`.
    pub fn content(&self, provider: &Provider, view: LinkView) -> Node {
        let deployment = &self.input.deployment;
        let planned = &self.groups[provider.id.group];
        let group_name = provider.group_name();
        let scope = DnsScope {
            group: &planned.group,
            position: provider.id.group,
            network: view.network,
            link: self.group_names.get_index_of(&group_name),
        };
        let mut instances = Vec::new();
        for (nth, instance) in in_link_order(&planned.instances) {
            let az = instance.az.as_ref().map(Name::to_node).unwrap_or_default();
            let address = self.names.address(&scope, instance, nth, view.form);
            instances.push(Node::map([
                ("name", planned.name().to_node()),
                ("id", instance.id.clone()),
                ("index", instance.index.into()),
                ("bootstrap", instance.bootstrap.into()),
                ("az", az),
                ("address", address),
            ]));
        }
        let network = &planned.group.networks[view.network];
        let kind = kind_as_given(planned, provider);
        Node::map([
            ("deployment_name", deployment.name.to_node()),
            ("domain", self.input.dns_domain().into()),
            ("default_network", network.name.to_node()),
            ("instance_group", planned.name().to_node()),
            ("properties", link_properties(provider, view.typing)),
            (
                "use_short_dns_addresses",
                deployment.features.short_dns.into(),
            ),
            (
                "use_link_dns_names",
                deployment.features.link_dns_names.into(),
            ),
            ("instances", instances.into()),
            (
                "group_name",
                joined(&[provider.alias.to_node(), "-".into(), kind]),
            ),
            ("query", self.query(planned, &scope)),
        ])
    }

    fn query(&self, planned: &PlannedGroup, scope: &DnsScope<'_>) -> Node {
        let mut unresolved = planned.unknowns.clone();
        unresolved.extend(self.input.unknown_features().into_iter().cloned());
        let name = &self.input.deployment.name;
        if !name.is_known() {
            unresolved.push(name.node.clone());
        }
        let query = self.names.query(scope);
        Node::map([
            ("terms", Node::list(query.network_term)),
            ("suffix", query.suffix),
            (
                "numbers",
                self.names.instance_numbers(scope, &planned.instances),
            ),
            ("unresolved", unresolved.into()),
        ])
    }
}

/// The provider's type, as the manifest's own node if it has one, since that may hold a variable.
fn kind_as_given(group: &PlannedGroup, provider: &Provider) -> Node {
    let kind = Node::from(provider.kind.as_str());
    let Some(id) = provider.id.job else {
        return kind;
    };
    let entry = &group.jobs[id.job].entry.node;
    let custom = entry.items_of("custom_provider_definitions").iter();
    let mut given = custom.filter_map(|definition| definition.get("type"));
    given.find(|given| **given == kind).cloned().unwrap_or(kind)
}

fn may_hide_jobs(input: &PlanInput) -> bool {
    let mut groups = input.deployment.groups.iter();
    groups.any(|group| group.unknown_jobs().next().is_some())
        || !jobs::unknown_structure(&input.deployment).is_empty()
}

fn has_unknown_providers(planned: &PlannedJob) -> bool {
    let keys = ["provides", "custom_provider_definitions"];
    let mut settings = keys.iter().filter_map(|key| planned.entry.node.get(key));
    settings.any(|node| !node.unknowns().is_empty())
}

fn shares(planned: &PlannedJob, alias: &str) -> bool {
    for (key, settings) in planned.entry.node.entries_of("provides") {
        let name = Name::at(settings, "as").or_else(|| Name::of(key));
        if entry::is_shared(settings) && name.is_some_and(|name| name.as_str() == alias) {
            return true;
        }
    }
    false
}

/// The instances in a link's order: the bootstrap, the rest of its AZ, then other AZs, each by id.
/// Each comes with its position in `instances`.
fn in_link_order(instances: &[Instance]) -> Vec<(usize, &Instance)> {
    let bootstrap = instances.iter().find(|instance| instance.bootstrap);
    let bootstrap_az = bootstrap.map(|instance| &instance.az);
    let mut ordered: Vec<(usize, &Instance)> = instances.iter().enumerate().collect();
    ordered.sort_by_key(|(_, instance)| {
        let az = instance.az.as_ref().map(Name::as_str);
        (
            !instance.bootstrap,
            Some(&instance.az) != bootstrap_az,
            az,
            instance.id.as_str(),
        )
    });
    ordered
}

fn link_properties(provider: &Provider, typing: Typing) -> Node {
    let mut values = Node::from(Map::new());
    for property in &provider.properties {
        let value = if property.is_from_manifest {
            psych::stored_as_json(&properties::retyped(&property.value, typing))
        } else {
            property.value.clone()
        };
        // `a.b` cannot be set if `a` is a scalar. `properties::bind` has reported that.
        let _ = properties::set(&mut values, &property.name, value);
    }
    values
}
