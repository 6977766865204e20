//! The maps that a CPI gets for each group and AZ: one for the VM, and one for each network and disk.

use std::collections::HashSet;

use indexmap::IndexSet;
use serde_json::Value as Json;

use super::data::{Cpi, Part};
use super::faults::Call;
use super::which;
use crate::bosh::Target;
use crate::bosh::manifest::{CloudConfig, Group, Name, Network, NetworkKind, create_env};
use crate::bosh::plan::{PlanInput, PlannedGroup};
use crate::diagnostic::{Diagnostic, Rule, Topic};
use crate::rules::Subject;
use crate::rules::walk::InputRule;
use crate::yaml::{Map, Node, key_name};

#[derive(Default)]
pub struct CloudProperties;

impl InputRule for CloudProperties {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        let input = subject.plan_input;
        let own = create_env::networks(&input.deployment.root);
        let is_create_env = input.deployment.target == Target::CreateEnv;
        let Some(cloud) = input.cloud.as_ref().or(is_create_env.then_some(&own)) else {
            return;
        };
        let mut check = Check {
            input,
            cloud,
            findings,
            seen: HashSet::new(),
            has_unchecked: false,
        };
        let groups = subject
            .plan
            .groups
            .iter()
            .filter(|planned| !planned.group.is_cloud_provider);
        for planned in groups.clone() {
            let mut azs = Vec::from_iter(
                planned
                    .instances
                    .iter()
                    .map(|instance| instance.az.as_ref()),
            );
            azs.sort_by_key(|az| az.map(Name::as_str));
            azs.dedup();
            for az in azs {
                let group = &planned.group;
                let networks =
                    Vec::from_iter(group.networks.iter().map(|entry| entry.name.clone()));
                check.vm(
                    group,
                    &group.node,
                    az,
                    &networks,
                    &format!("the VMs of `{}`", group.name),
                );
            }
        }
        // The Director makes these VMs only for a package that is not compiled yet.
        let needs_compiling = |planned: &&PlannedGroup| {
            planned.jobs.iter().any(|job| {
                let entry = job
                    .entry
                    .release
                    .as_ref()
                    .and_then(|name| input.deployment.release_entry(name));
                job.job()
                    .is_some_and(|job| !job.spec.items_of("packages").is_empty())
                    && entry.is_none_or(|entry| {
                        entry
                            .get("exported_from")
                            .or(entry.get("stemcell"))
                            .is_none()
                    })
            })
        };
        if let Some(planned) = groups.clone().find(needs_compiling)
            && let Some(node) = cloud.files.iter().find_map(|file| file.get("compilation"))
        {
            let network = Vec::from_iter(Name::at(node, "network"));
            check.vm(
                &planned.group,
                node,
                Name::at(node, "az").as_ref(),
                &network,
                "the VMs of `compilation`",
            );
        }
        if check.has_unchecked {
            let note = Diagnostic::without_span(
                Rule::NotChecked,
                "`cloud_properties` were not checked, since the CPI is not known",
            );
            let help = match input.cpi {
                Some(_) => "only aws, azure, google, openstack and vsphere are known",
                None => "name it with --cpi, or with `cpi` in jobsmith.yml",
            };
            findings.push(
                note.with_unchecked_count(0)
                    .with_help(help)
                    .about(Topic::Assumption("CPI")),
            );
        }
    }
}

struct Check<'a> {
    input: &'a PlanInput,
    cloud: &'a CloudConfig,
    findings: &'a mut Vec<Diagnostic>,
    /// The places of the entries that made each map, so that it is checked once.
    seen: HashSet<Vec<String>>,
    has_unchecked: bool,
}

/// The CPI of one AZ.
struct AzCpi<'a> {
    cpi: Option<&'static Cpi>,
    settings: Option<&'a Node>,
}

impl<'a> Check<'a> {
    /// `owner` is the group's node, or `compilation`.
    fn vm(
        &mut self,
        group: &Group,
        owner: &'a Node,
        az: Option<&Name>,
        networks: &[Name],
        what: &str,
    ) {
        let az_entry = az.map(|az| self.cloud.entry("azs", az));
        let on = AzCpi {
            cpi: which::of(self.input, self.cloud, group, az_entry.flatten()),
            settings: az_entry
                .flatten()
                .and_then(|az| which::config_entry(self.input, az)?.get("properties")),
        };
        let mut layers = Vec::from_iter(az_entry);
        for (key, list) in [("vm_type", "vm_types"), ("resource_pool", "resource_pools")] {
            layers.extend(Name::at(owner, key).map(|name| self.cloud.entry(list, &name)));
        }
        layers.extend(owner.get("cloud_properties").map(|_| Some(owner)));
        let sized = layers.last().copied().flatten().unwrap_or(owner);
        let extensions = Name::list(owner, "vm_extensions");
        let extensions = Vec::from_iter(
            extensions
                .iter()
                .map(|name| self.cloud.entry("vm_extensions", name)),
        );
        self.findings.extend(replaced_lists(&extensions));
        layers.extend(extensions);
        let is_described = [
            "vm_type",
            "resource_pool",
            "vm_resources",
            "cloud_properties",
        ]
        .iter()
        .any(|key| owner.get(key).is_some());
        let has_unknown_names = ["azs", "vm_extensions"]
            .iter()
            .any(|key| owner.get(key).is_some_and(Node::is_unknown));
        // Another rule reports an entry that the cloud config lacks.
        if let Some(layers) = layers
            .into_iter()
            .collect::<Option<Vec<&Node>>>()
            .filter(|_| is_described && !has_unknown_names)
        {
            self.call(&on, |cpi| &cpi.vm, &layers, Purpose::Vm(owner, sized), what);
        }
        let networks = Vec::from_iter(networks.iter().filter_map(|name| self.cloud.network(name)));
        self.networks(&on, &networks, az, owner);
        for name in disk_types(owner) {
            if let Some(entry) = self
                .cloud
                .entry("disk_types", &name)
                .or(self.cloud.entry("disk_pools", &name))
            {
                self.call(
                    &on,
                    |cpi| &cpi.disk,
                    &[entry],
                    Purpose::Disk,
                    &format!("disk type `{name}`"),
                );
            }
        }
    }

    fn networks(
        &mut self,
        on: &AzCpi<'_>,
        networks: &[&'a Network],
        az: Option<&Name>,
        owner: &Node,
    ) {
        let mut values = IndexSet::new();
        for network in networks
            .iter()
            .filter(|network| network.kind != NetworkKind::Vip && !network.has_unknown_azs())
        {
            let Some(subnet) = network.subnets.iter().find(|subnet| subnet.serves(az)) else {
                continue;
            };
            self.call(
                on,
                |cpi| &cpi.network,
                &[&subnet.node],
                Purpose::Network(network.kind),
                &format!("network `{}`", network.name),
            );
            if let Some(cpi) = on.cpi
                && let Some(unique) = &cpi.unique_in_networks
                && let Some((key, value)) = subnet
                    .node
                    .get("cloud_properties")
                    .and_then(|map| map.entry(unique))
                && !values.insert(value)
            {
                let message = format!(
                    "the {} CPI needs another `{unique}` on each network of a VM",
                    cpi.name
                );
                self.findings.push(key.finding(Rule::CpiInvalid, message));
            }
        }
        let (Some(cpi), Some((key, _))) = (on.cpi, owner.entry("networks")) else {
            return;
        };
        for limit in &cpi.most_networks {
            let counted = networks.iter().filter(|network| {
                limit
                    .types
                    .iter()
                    .any(|kind| kind == type_name(network.kind))
            });
            if counted.count() > limit.most {
                let message = format!(
                    "the {} CPI takes at most {} {} network for a VM",
                    cpi.name,
                    limit.most,
                    limit.types.join(" or ")
                );
                self.findings.push(key.finding(Rule::CpiInvalid, message));
            }
        }
    }

    /// Merges the layers as the Director does: a later key replaces the whole value.
    fn call(
        &mut self,
        on: &AzCpi<'_>,
        part: fn(&'static Cpi) -> &'static Part,
        layers: &[&Node],
        target: Purpose<'_>,
        what: &str,
    ) {
        let maps = Vec::from_iter(
            layers
                .iter()
                .filter_map(|layer| layer.get_non_null("cloud_properties")),
        );
        let Some(cpi) = on.cpi else {
            self.has_unchecked |= maps.iter().any(|map| map.entries().next().is_some());
            return;
        };
        if maps
            .iter()
            .any(|map| map.as_map().is_none() || map.entries().any(|(key, _)| key.is_unknown()))
        {
            return;
        }
        let mut map = Map::new();
        for (key, value) in maps.iter().flat_map(|map| map.entries()) {
            // The key is replaced too, so that a finding points at the layer that counts.
            map.shift_remove(key);
            map.insert(key.clone(), value.clone());
        }
        let mut context = Vec::from_iter(
            on.settings
                .map(|settings| ("_settings", settings.to_json())),
        );
        let mut entry = layers.last().copied();
        let mut identity = Vec::from_iter(layers.iter().map(|layer| layer.span.to_string()));
        match target {
            Purpose::Vm(owner, sized) => {
                entry = Some(sized);
                if let Some((key, _)) = owner.entry("vm_resources") {
                    identity.push(key.span.to_string());
                    for (name, value) in Node::from_json(&cpi.vm_resources).entries() {
                        map.insert(key.with_value(name.value.clone()), value.clone());
                    }
                }
            }
            Purpose::Network(kind) => context.push(("_type", Json::from(type_name(kind)))),
            Purpose::Disk => {}
        }
        identity.extend([
            cpi.name.to_owned(),
            Node::from(map.clone()).to_json().to_string(),
        ]);
        if let Some(entry) = entry.filter(|_| self.seen.insert(identity)) {
            let place = entry
                .entry("cloud_properties")
                .or(entry.entry("name"))
                .map_or(entry, |(key, _)| key);
            let call = Call {
                cpi,
                part: part(cpi),
                map,
                place,
                what: what.to_owned(),
                context,
            };
            self.findings.extend(call.findings());
        }
    }
}

/// What a map is for.
#[derive(Clone, Copy)]
enum Purpose<'a> {
    /// With the group, and the entry that should give the VM's size.
    Vm(&'a Node, &'a Node),
    Network(NetworkKind),
    Disk,
}

fn type_name(kind: NetworkKind) -> &'static str {
    match kind {
        NetworkKind::Manual => "manual",
        NetworkKind::Dynamic => "dynamic",
        NetworkKind::Vip => "vip",
    }
}

fn disk_types(group: &Node) -> Vec<Name> {
    let mut names = Name::of_entries(group, "persistent_disks", "type");
    names.extend(
        ["persistent_disk_type", "persistent_disk_pool"]
            .iter()
            .filter_map(|key| Name::at(group, key)),
    );
    names
}

/// Extensions are meant to add up, but the list of a later one replaces that of an earlier one.
fn replaced_lists(extensions: &[Option<&Node>]) -> Vec<Diagnostic> {
    let mut lists: Vec<(&Node, &Node)> = Vec::new();
    let mut findings = Vec::new();
    for (key, value) in extensions
        .iter()
        .flatten()
        .flat_map(|entry| entry.entries_of("cloud_properties"))
    {
        if let Some((earlier, dropped)) = lists.iter().rfind(|(earlier, _)| *earlier == key)
            && !value.items().is_empty()
            && dropped
                .items()
                .iter()
                .any(|item| !value.items().contains(item))
        {
            let message = format!(
                "`{}` of this VM extension replaces that of an earlier one in the same group",
                key_name::path_step(key)
            );
            let finding = key
                .finding(Rule::CpiIgnored, message)
                .with_related(&earlier.span, "this list is dropped");
            findings.push(finding.with_help(
                "the Director does not join lists, so give all entries in the later one",
            ));
        }
        lists.push((key, value));
    }
    findings
}
