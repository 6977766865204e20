//! The keys of a manifest for `bosh create-env`. Go reads it, so a null counts as absent.

use super::Shape::{
    Address, Any, Choice, Cidr, Count, Entries, FreeMap, List, Object, Positive, Text, WatchTime,
};
use super::manifest::VARIABLE;
use super::{Field, NAMES, Shape, optional, required};

const NAME: Field = required("name", Text);
const PROPERTIES: Field = optional("properties", FreeMap);
const CLOUD_PROPERTIES: Field = optional("cloud_properties", FreeMap);

/// A key of a Director's manifest that create-env ignores, and that public manifests often have.
const fn ignored(name: &'static str) -> Field {
    optional(name, Any)
}

pub const CREATE_ENV: Shape = Object(&[
    NAME,
    required("releases", List(&RELEASE)),
    required("networks", List(&NETWORK)),
    required("resource_pools", List(&RESOURCE_POOL)),
    optional(
        "disk_pools",
        List(&Object(&[
            NAME,
            required("disk_size", Positive),
            CLOUD_PROPERTIES,
        ])),
    ),
    optional("instance_groups", List(&GROUP)),
    optional("jobs", List(&GROUP)),
    required("cloud_provider", CLOUD_PROVIDER),
    optional(
        "update",
        Object(&[optional("update_watch_time", WatchTime)]),
    ),
    optional("variables", List(&VARIABLE)),
    optional("tags", Entries(&Any)),
    PROPERTIES,
]);

const RELEASE: Shape = Object(&[
    NAME,
    required("url", Any),
    optional("sha1", Any),
    optional("version", Text),
    ignored("stemcell"),
]);

const SUBNET: Shape = Object(&[
    optional("range", Cidr),
    optional("gateway", Address),
    optional("dns", NAMES),
    CLOUD_PROPERTIES,
    ignored("static"),
    ignored("reserved"),
]);

const NETWORK: Shape = Object(&[
    NAME,
    required("type", Choice(&["manual", "dynamic", "vip"])),
    optional("subnets", List(&SUBNET)),
    optional("dns", NAMES),
    CLOUD_PROPERTIES,
]);

const RESOURCE_POOL: Shape = Object(&[
    NAME,
    required("network", Text),
    required(
        "stemcell",
        Object(&[required("url", Any), optional("sha1", Any)]),
    ),
    optional("env", FreeMap),
    CLOUD_PROPERTIES,
]);

const JOB: Shape = Object(&[NAME, required("release", Text), PROPERTIES]);

const GROUP: Shape = Object(&[
    NAME,
    required("instances", Count),
    required("resource_pool", Text),
    required(
        "networks",
        List(&Object(&[
            NAME,
            optional("static_ips", List(&Address)),
            optional("default", List(&Choice(&["dns", "gateway"]))),
        ])),
    ),
    optional("jobs", List(&JOB)),
    optional("templates", List(&JOB)),
    optional("persistent_disk", Count),
    optional("persistent_disk_pool", Text),
    optional("lifecycle", Choice(&["service"])),
    PROPERTIES,
]);

const CPI_JOB: Shape = Object(&[NAME, required("release", Text)]);

const CLOUD_PROVIDER: Shape = Object(&[
    optional("template", CPI_JOB),
    optional("templates", List(&CPI_JOB)),
    PROPERTIES,
    optional("mbus", Any),
    optional("cert", FreeMap),
    optional("ssh_tunnel", FreeMap),
]);
