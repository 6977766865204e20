//! The keys of a Director's manifest and of a runtime config.

use super::Shape::{
    Addresses, Any, Choice, ClosedObject, Count, CountOrPercent, Entries, Flag, FreeMap, Link,
    List, NonBlankString, Nullable, Object, Text, Version, WatchTime,
};
use super::{
    Field, NAMES, Requirement, Shape, VM_RESOURCES, WORDS, field, optional, refused, required,
    to_deploy,
};

const TO_CLOUD_CONFIG: &str = "move it to the cloud config";

pub const MANIFEST: Shape = Object(&[
    to_deploy("name", NonBlankString),
    optional("releases", List(&RELEASE)),
    optional("release", RELEASE),
    to_deploy("stemcells", List(&STEMCELL)),
    to_deploy("update", Object(&update(Requirement::Always))),
    optional("instance_groups", List(&GROUP)),
    optional("addons", List(&ADDON)),
    optional("variables", List(&VARIABLE)),
    optional("features", FEATURES),
    optional("tags", FreeMap),
    optional("properties", FreeMap),
    optional("director_uuid", Any),
    optional("manifest_version", Any),
    refused("jobs", "call it `instance_groups`"),
    refused("networks", TO_CLOUD_CONFIG),
    refused(
        "resource_pools",
        "use `vm_types` in the cloud config, and `stemcells` here",
    ),
    refused("disk_pools", "use `disk_types` in the cloud config"),
    refused("vm_types", TO_CLOUD_CONFIG),
    refused("azs", TO_CLOUD_CONFIG),
    refused("disk_types", TO_CLOUD_CONFIG),
    refused("compilation", TO_CLOUD_CONFIG),
]);

pub const RUNTIME_CONFIG: Shape = Object(&[
    optional("releases", List(&RELEASE)),
    optional("addons", List(&ADDON)),
    optional("variables", List(&VARIABLE)),
    optional("tags", FreeMap),
]);

const COMPILED_FOR: Shape = Object(&[
    optional("os", Text),
    optional("version", Version),
    optional("alias", Text),
]);

const EXPORTED_FROM: Shape = Object(&[
    required("os", Text),
    required("version", Version),
    optional("alias", Text),
]);

const RELEASE: Shape = Object(&[
    required("name", Text),
    required("version", Version),
    optional("url", Any),
    optional("sha1", Any),
    optional("stemcell", COMPILED_FOR),
    optional("exported_from", List(&EXPORTED_FROM)),
]);

const STEMCELL: Shape = Object(&[
    required("alias", Text),
    required("version", Version),
    optional("os", Text),
    optional("name", Text),
]);

const fn update(need: Requirement) -> [Field; 7] {
    [
        field("canaries", CountOrPercent, need),
        field("max_in_flight", CountOrPercent, need),
        field("canary_watch_time", WatchTime, need),
        field("update_watch_time", WatchTime, need),
        optional("serial", Flag),
        optional(
            "vm_strategy",
            Choice(&["delete-create", "create-swap-delete"]),
        ),
        optional(
            "initial_deploy_az_update_strategy",
            Choice(&["serial", "parallel"]),
        ),
    ]
}

const FEATURES: Shape = Object(&[
    optional("use_dns_addresses", Flag),
    optional("use_short_dns_addresses", Flag),
    optional("use_link_dns_names", Flag),
    optional("randomize_az_placement", Flag),
    optional("converge_variables", Flag),
    optional("use_tmpfs_config", Flag),
]);

const VARIABLE_LINK: Shape = Object(&[
    optional("from", Text),
    optional("link_type", Text),
    optional("properties", FreeMap),
]);

pub const VARIABLE: Shape = Object(&[
    required("name", NonBlankString),
    required("type", NonBlankString),
    optional("options", Nullable(&FreeMap)),
    optional("update_mode", Nullable(&Text)),
    optional("update", Nullable(&Object(&[optional("strategy", Text)]))),
    optional(
        "consumes",
        ClosedObject(&[
            optional("common_name", VARIABLE_LINK),
            optional("alternative_name", VARIABLE_LINK),
        ]),
    ),
]);

const LIFECYCLE: Shape = Choice(&["service", "errand"]);
const STATE: Shape = Choice(&["started", "stopped", "detached", "recreate", "restart"]);

const GROUP: Shape = Object(&[
    required("name", Text),
    to_deploy("instances", Count),
    required("jobs", List(&JOB)),
    to_deploy("stemcell", Text),
    to_deploy("networks", List(&GROUP_NETWORK)),
    optional("azs", WORDS),
    optional("vm_type", Text),
    optional("vm_resources", VM_RESOURCES),
    optional("vm_extensions", WORDS),
    optional("persistent_disk", Count),
    optional("persistent_disk_type", Text),
    optional(
        "persistent_disks",
        List(&Object(&[
            required("name", NonBlankString),
            required("type", NonBlankString),
        ])),
    ),
    optional("lifecycle", LIFECYCLE),
    optional("update", Object(&update(Requirement::Optional))),
    optional("env", FreeMap),
    optional("tags", FreeMap),
    optional("properties", FreeMap),
    optional(
        "migrated_from",
        List(&Object(&[required("name", Text), optional("az", Text)])),
    ),
    optional("state", STATE),
    optional("instance_states", Entries(&STATE)),
    refused("template", "list it under `jobs`"),
    refused("templates", "call it `jobs`"),
    refused("resource_pool", "use `vm_type` and `stemcell`"),
    refused("persistent_disk_pool", "use `persistent_disk_type`"),
]);

const GROUP_NETWORK: Shape = Object(&[
    required("name", Text),
    optional("static_ips", Nullable(&Addresses)),
    optional("default", List(&Choice(&["dns", "gateway", "addressable"]))),
    optional("nic_group", Text),
]);

const FROM_SPEC: &str = "remove it: a link's name and type come from the job's spec";

const CONSUMES: Shape = Link(&[
    optional("from", NonBlankString),
    optional("deployment", Nullable(&Text)),
    optional("network", Nullable(&Text)),
    optional("ip_addresses", Flag),
    optional("instances", List(&FreeMap)),
    optional("properties", Nullable(&FreeMap)),
    optional("address", Any),
    refused("name", FROM_SPEC),
    refused("type", FROM_SPEC),
]);

const PROVIDES: Shape = Link(&[
    optional("as", Nullable(&Text)),
    optional("shared", Nullable(&Flag)),
    optional("aliases", List(&FreeMap)),
    refused("name", FROM_SPEC),
    refused("type", FROM_SPEC),
]);

pub const JOB: Shape = Object(&[
    required("name", Text),
    to_deploy("release", Text),
    optional("properties", FreeMap),
    optional("consumes", Entries(&CONSUMES)),
    optional("provides", Entries(&PROVIDES)),
    optional(
        "custom_provider_definitions",
        List(&Object(&[
            required("name", NonBlankString),
            required("type", NonBlankString),
            optional("properties", NAMES),
        ])),
    ),
]);

const FILTER: Shape = Object(&[
    optional("deployments", NAMES),
    optional("instance_groups", NAMES),
    optional(
        "jobs",
        List(&Object(&[
            required("name", NonBlankString),
            required("release", NonBlankString),
        ])),
    ),
    optional("stemcell", List(&Object(&[required("os", NonBlankString)]))),
    optional("networks", NAMES),
    optional("azs", NAMES),
    optional("teams", NAMES),
    optional("lifecycle", Text),
]);

const ADDON: Shape = Object(&[
    required("name", Text),
    optional("jobs", List(&JOB)),
    optional("properties", FreeMap),
    optional("include", FILTER),
    optional("exclude", FILTER),
]);
