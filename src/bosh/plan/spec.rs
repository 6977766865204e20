//! Builds what templates see of an instance, with members in the Director's order.

use super::addresses::Attachment;
use super::dns::{self, Names, Scope};
use super::placement::derived_id;
use super::{PlannedGroup, PlannedJob, World};
use crate::bosh::manifest::{Group, Name, NetworkEntry, NetworkKind, ip};
use crate::yaml::{Map, Node, Value, psych};

/// Megabytes, for a disk type that no cloud config gives a size.
const ASSUMED_DISK_SIZE: usize = 1024;

pub fn describe(world: &World, names: &Names, position: usize, planned: &mut PlannedGroup) {
    let PlannedGroup {
        group,
        instances,
        jobs,
        unknowns,
    } = planned;
    let features = world.deployment.root.get("features");
    // Where an address depends on something unresolved, it is unknown itself.
    let open = unknowns
        .iter()
        .chain(features.into_iter().flat_map(Node::unknowns))
        .next();
    let job = job_summary(group, jobs);
    let disk = persistent_disk(world, group);
    let scope = |network: usize| Scope {
        group,
        position,
        network,
        link: None,
    };
    let main = group.addressable_network();
    for (nth, instance) in instances.iter_mut().enumerate() {
        let networks = group
            .networks
            .iter()
            .zip(&instance.attachments)
            .enumerate()
            .map(|(network, (entry, attachment))| {
                (
                    entry.name.as_str(),
                    network_settings(
                        entry,
                        attachment,
                        format!("{}.{}", instance.index, names.long_suffix(&scope(network))),
                    ),
                )
            });
        let address = open.cloned().unwrap_or_else(|| {
            names.address(
                &scope(main),
                instance,
                nth,
                world.deployment.features.dns_addresses,
            )
        });
        let members = [
            ("deployment", Some(world.deployment.name.to_node())),
            ("job", Some(job.clone())),
            ("index", Some(instance.index.into())),
            ("bootstrap", Some(instance.bootstrap.into())),
            ("name", Some(group.name.to_node())),
            ("id", Some(instance.id.as_str().into())),
            (
                "az",
                Some(instance.az.as_ref().map(Name::to_node).unwrap_or_default()),
            ),
            ("networks", Some(Node::map(networks))),
            ("properties_need_filtering", Some(true.into())),
            ("dns_domain_name", Some(dns::DOMAIN.into())),
            ("address", Some(address)),
            ("persistent_disk", disk.clone()),
            ("properties", Some(Node::default())),
            ("links", Some(Node::default())),
            ("ip", Some(instance.attachments[main].ip().into())),
            ("release", Some(Node::default())),
        ];
        instance.spec = present(members);
        let zone = world
            .cloud
            .as_ref()
            .zip(instance.az.as_ref())
            .and_then(|(cloud, az)| cloud.entry("azs", az));
        instance.vm = Node::map([
            ("cid", instance.cid.as_deref().into()),
            (
                "az_cloud_properties",
                zone.and_then(|zone| zone.get("cloud_properties"))
                    .cloned()
                    .unwrap_or_else(|| Map::new().into()),
            ),
        ]);
    }
}

fn present<const N: usize>(members: [(&str, Option<Node>); N]) -> Node {
    Node::map(
        members
            .into_iter()
            .filter_map(|(name, value)| Some((name, value?))),
    )
}

fn job_summary(group: &Group, jobs: &[PlannedJob]) -> Node {
    let templates = Node::list(jobs.iter().map(|planned| {
        let name = planned.entry.name.as_str();
        let digest = |what: &str| Node::from(derived_id(&[what, name]).replace('-', ""));
        let logs = planned
            .job()
            .and_then(|job| job.spec.get("logs"))
            .filter(|logs| !logs.is_null());
        Node::map([
            ("name", name.into()),
            ("version", digest("version")),
            ("sha1", digest("sha1")),
            ("blobstore_id", derived_id(&["blob", name]).into()),
            (
                "logs",
                logs.cloned()
                    .unwrap_or_else(|| Value::List(Default::default()).into()),
            ),
        ])
    }));
    let of_first = |key: &str| {
        templates
            .items()
            .first()
            .and_then(|first| first.get(key))
            .cloned()
    };
    present([
        ("name", Some(group.name.to_node())),
        ("templates", Some(templates.clone())),
        ("template", of_first("name")),
        ("version", of_first("version")),
    ])
}

fn persistent_disk(world: &World, group: &Group) -> Option<Node> {
    if !group.node.items_of("persistent_disks").is_empty() {
        return None;
    }
    let by_type = Name::at(&group.node, "persistent_disk_type").map(|kind| {
        let size = world
            .cloud
            .as_ref()
            .and_then(|cloud| cloud.entry("disk_types", &kind)?.get("disk_size"));
        size.cloned().unwrap_or_else(|| {
            if kind.is_known() {
                ASSUMED_DISK_SIZE.into()
            } else {
                kind.node
            }
        })
    });
    Some(
        by_type
            .or_else(|| group.node.get("persistent_disk").cloned())
            .unwrap_or_else(|| 0_usize.into()),
    )
}

fn network_settings(entry: &NetworkEntry, attachment: &Attachment, record: String) -> Node {
    let text = |text: &str| Some(Node::from(text));
    let address = |number: u128| Node::from(ip::address(number).to_string());
    let ip = ("ip", attachment.address.map(address));
    let prefix = (
        "prefix",
        text(
            if attachment
                .address
                .is_some_and(|number| ip::address(number).is_ipv6())
            {
                "128"
            } else {
                "32"
            },
        ),
    );
    let cloud_properties = attachment
        .settings
        .get("cloud_properties")
        .map_or_else(|| Map::new().into(), psych::retyped);
    let cloud_properties = ("cloud_properties", Some(cloud_properties));
    let default = (
        "default",
        (!entry.defaults.is_empty()).then(|| Node::list(entry.defaults.iter().map(String::as_str))),
    );
    let dns = ("dns", attachment.settings.get("dns").cloned());
    let nic_group = (
        "nic_group",
        Name::at(&entry.node, "nic_group").map(|group| group.to_node()),
    );
    let record = ("dns_record_name", Some(record.into()));
    match attachment.kind {
        NetworkKind::Manual => {
            let netmask = (
                "netmask",
                attachment
                    .range
                    .map(|range| range.netmask().to_string().into()),
            );
            let gateway = ("gateway", attachment.gateway.map(address));
            present([
                ("type", text("manual")),
                ip,
                prefix,
                netmask,
                cloud_properties,
                default,
                nic_group,
                dns,
                gateway,
                record,
            ])
        }
        NetworkKind::Dynamic => {
            let loopback = || text("127.0.0.1");
            let ip = ("ip", ip.1.or_else(loopback));
            present([
                ("type", text("dynamic")),
                cloud_properties,
                prefix,
                dns,
                default,
                record,
                ip,
                ("netmask", loopback()),
                ("gateway", loopback()),
            ])
        }
        NetworkKind::Vip => present([
            ("type", text("vip")),
            ip,
            cloud_properties,
            prefix,
            nic_group,
            record,
        ]),
    }
}
