//! Builds what templates see of an instance, with members in the Director's order.

use super::derived::{computed, joined};
use super::dns::{AddressForm, DnsNames, DnsScope};
use super::placement::{Attachment, derived_id};
use super::{Instance, PlanInput, PlannedGroup, PlannedJob};
use crate::bosh::manifest::{Group, Name, NetworkEntry, NetworkKind};
use crate::yaml::{Map, Node, psych};

/// Megabytes, for a disk type that no cloud config gives a size.
const ASSUMED_DISK_SIZE: usize = 1024;

pub fn fill_spec(input: &PlanInput, names: &DnsNames, position: usize, planned: &mut PlannedGroup) {
    let PlannedGroup {
        group,
        instances,
        jobs,
        unknowns,
    } = planned;
    // An address that depends on an unresolved variable is unknown too.
    let unknown = unknowns.iter().chain(input.unknown_features()).next();
    let job = job_summary(group, jobs);
    let disk = persistent_disk(input, group);
    let form = AddressForm::of(input.deployment.features);
    let scope = DnsScope {
        group,
        position,
        network: group.addressable_network(),
        link: None,
    };
    for (nth, instance) in instances.iter_mut().enumerate() {
        let address = match unknown {
            Some(unknown) => unknown.clone(),
            None => names.address(&scope, instance, nth, form),
        };
        let az = instance.az.as_ref().map(Name::to_node).unwrap_or_default();
        instance.spec = map_of_present([
            ("deployment", Some(input.deployment.name.to_node())),
            ("job", Some(job.clone())),
            ("index", Some(instance.index.into())),
            ("bootstrap", Some(instance.bootstrap.into())),
            ("name", Some(group.name.to_node())),
            ("id", Some(instance.id.clone())),
            ("az", Some(az)),
            ("networks", Some(networks(names, &scope, instance))),
            ("properties_need_filtering", Some(true.into())),
            ("dns_domain_name", Some(input.dns_domain().into())),
            ("address", Some(address)),
            ("persistent_disk", disk.clone()),
            ("properties", Some(Node::default())),
            ("links", Some(Node::default())),
            ("ip", Some(instance.attachments[scope.network].ip())),
            ("release", Some(Node::default())),
        ]);
        let zone = az_cloud_properties(input, instance).cloned();
        instance.vm = Node::map([
            ("cid", instance.cid.as_deref().into()),
            (
                "az_cloud_properties",
                zone.unwrap_or_else(|| Map::new().into()),
            ),
        ]);
    }
}

fn az_cloud_properties<'w>(input: &'w PlanInput, instance: &Instance) -> Option<&'w Node> {
    let zone = input.cloud.as_ref()?.entry("azs", instance.az.as_ref()?)?;
    zone.get("cloud_properties")
}

/// A map of the members that have a value.
fn map_of_present<const N: usize>(members: [(&str, Option<Node>); N]) -> Node {
    Node::map(
        members
            .into_iter()
            .filter_map(|(name, value)| Some((name, value?))),
    )
}

fn job_summary(group: &Group, jobs: &[PlannedJob]) -> Node {
    let templates = Node::list(jobs.iter().map(template_summary));
    let first = templates.items().first().cloned().unwrap_or_default();
    map_of_present([
        ("name", Some(group.name.to_node())),
        ("templates", Some(templates)),
        ("template", first.get("name").cloned()),
        ("version", first.get("version").cloned()),
    ])
}

fn template_summary(planned: &PlannedJob) -> Node {
    let name = planned.entry.name.as_str();
    let logs = match planned.job().and_then(|job| job.spec.get("logs")) {
        Some(logs) if !logs.is_null() => logs.clone(),
        _ => Vec::<Node>::new().into(),
    };
    Node::map([
        ("name", name.into()),
        (
            "version",
            derived_id(&["version", name]).replace('-', "").into(),
        ),
        ("sha1", derived_id(&["sha1", name]).replace('-', "").into()),
        ("blobstore_id", derived_id(&["blob", name]).into()),
        ("logs", logs),
    ])
}

/// The disk's size in megabytes. None for a group with `persistent_disks`.
fn persistent_disk(input: &PlanInput, group: &Group) -> Option<Node> {
    if !group.node.items_of("persistent_disks").is_empty() {
        return None;
    }
    let Some(kind) = Name::at(&group.node, "persistent_disk_type") else {
        let size = group.node.get("persistent_disk").cloned();
        return Some(size.unwrap_or_else(|| 0_usize.into()));
    };
    let configured = input
        .cloud
        .as_ref()
        .and_then(|cloud| cloud.entry("disk_types", &kind));
    Some(match configured.and_then(|entry| entry.get("disk_size")) {
        Some(size) => size.clone(),
        None if kind.is_known() => ASSUMED_DISK_SIZE.into(),
        None => kind.node,
    })
}

fn networks(names: &DnsNames, scope: &DnsScope<'_>, instance: &Instance) -> Node {
    let mut networks = Map::new();
    for (network, entry) in scope.group.networks.iter().enumerate() {
        let suffix = names.long_suffix(&DnsScope { network, ..*scope });
        let record = joined(&[format!("{}.", instance.index).into(), suffix]);
        let settings = network_settings(entry, &instance.attachments[network], record);
        networks.insert(entry.name.node.with_value(entry.name.as_str()), settings);
    }
    networks.into()
}

/// The Director keeps only the digits at the start, as Ruby's `to_i` does.
fn nic_group_number(name: Name) -> Node {
    if !name.is_known() {
        return name.node;
    }
    let digits = name.as_str().split(|c: char| !c.is_ascii_digit()).next();
    let number: u64 = digits.and_then(|digits| digits.parse().ok()).unwrap_or(0);
    computed(number.to_string(), [&name.node])
}

fn text(text: &str) -> Option<Node> {
    Some(text.into())
}

fn network_settings(entry: &NetworkEntry, attachment: &Attachment, record: Node) -> Node {
    let address = attachment.address.is_some().then(|| attachment.ip());
    let prefix = ("prefix", Some(attachment.prefix()));
    let cloud_properties = match attachment.settings.get("cloud_properties") {
        Some(given) => psych::retyped(given),
        None => Map::new().into(),
    };
    let cloud_properties = ("cloud_properties", Some(cloud_properties));
    let roles = Node::list(entry.defaults.iter().map(String::as_str));
    let default = ("default", (!entry.defaults.is_empty()).then_some(roles));
    let dns = ("dns", attachment.name_servers());
    let nic_group = (
        "nic_group",
        Name::at(&entry.node, "nic_group").map(nic_group_number),
    );
    let record = ("dns_record_name", Some(record));
    match attachment.kind {
        NetworkKind::Manual => map_of_present([
            ("type", text("manual")),
            ("ip", address),
            prefix,
            ("netmask", attachment.netmask()),
            cloud_properties,
            default,
            nic_group,
            dns,
            ("gateway", attachment.gateway()),
            record,
        ]),
        NetworkKind::Dynamic => map_of_present([
            ("type", text("dynamic")),
            cloud_properties,
            prefix,
            dns,
            default,
            record,
            ("ip", address.or(text("127.0.0.1"))),
            ("netmask", text("127.0.0.1")),
            ("gateway", text("127.0.0.1")),
        ]),
        NetworkKind::Vip => map_of_present([
            ("type", text("vip")),
            ("ip", address),
            cloud_properties,
            prefix,
            nic_group,
            record,
        ]),
    }
}
