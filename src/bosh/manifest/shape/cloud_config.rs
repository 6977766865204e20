//! The keys of a cloud config.

use super::Shape::{
    Address, Addresses, Any, ByType, Choice, Cidr, Count, Flag, FreeMap, List, Nullable, Object,
    Positive, Text,
};
use super::{Field, NAMES, Shape, VM_RESOURCES, WORDS, optional, refused, required};

const CLOUD_PROPERTIES: Field = optional("cloud_properties", FreeMap);
const NAMED_KIND: Shape = List(&Object(&[required("name", Text), CLOUD_PROPERTIES]));

const AZ: Field = optional("az", Text);
const AZS: Field = optional("azs", WORDS);
const DNS: Field = optional("dns", List(&Address));
const NETWORK_TYPE: Field = optional("type", Choice(&["manual", "dynamic", "vip"]));

const MANUAL_SUBNET: Shape = Object(&[
    optional("name", Text),
    optional("range", Cidr),
    optional("gateway", Address),
    optional("reserved", Nullable(&Addresses)),
    optional("static", Nullable(&Addresses)),
    DNS,
    AZ,
    AZS,
    optional("prefix", Nullable(&Text)),
    optional("netmask_bits", Count),
    CLOUD_PROPERTIES,
]);

const MANUAL_NETWORK: Shape = Object(&[
    required("name", Text),
    NETWORK_TYPE,
    required("subnets", List(&MANUAL_SUBNET)),
    optional("dns", NAMES),
    optional("managed", Flag),
    CLOUD_PROPERTIES,
]);

/// Public cloud configs write a manual subnet's keys here too, where they have no effect.
const DYNAMIC_SUBNET: Shape = Object(&[
    optional("name", Text),
    optional("range", Any),
    optional("gateway", Any),
    optional("reserved", Any),
    optional("static", Any),
    DNS,
    AZ,
    AZS,
    optional("prefix", Count),
    CLOUD_PROPERTIES,
]);

const TO_SUBNET: &str = "move it to an entry of `subnets`";
const ONLY_MANUAL: &str = "remove it: only a manual network has it";

const DYNAMIC_NETWORK: Shape = Object(&[
    required("name", Text),
    NETWORK_TYPE,
    optional("subnets", List(&DYNAMIC_SUBNET)),
    DNS,
    CLOUD_PROPERTIES,
    refused("az", TO_SUBNET),
    refused("azs", TO_SUBNET),
    refused("managed", ONLY_MANUAL),
    refused("prefix", ONLY_MANUAL),
]);

const VIP_SUBNET: Shape = Object(&[
    optional("name", Text),
    optional("static", List(&Addresses)),
    AZ,
    AZS,
    optional("prefix", Nullable(&Text)),
    CLOUD_PROPERTIES,
]);

const VIP_NETWORK: Shape = Object(&[
    required("name", Text),
    NETWORK_TYPE,
    optional("subnets", List(&VIP_SUBNET)),
    CLOUD_PROPERTIES,
]);

const NETWORK: Shape = ByType(&[
    ("manual", MANUAL_NETWORK),
    ("dynamic", DYNAMIC_NETWORK),
    ("vip", VIP_NETWORK),
]);

const COMPILATION: Shape = Object(&[
    required("workers", Positive),
    required("network", Text),
    AZ,
    optional("vm_type", Text),
    optional("vm_resources", VM_RESOURCES),
    optional("vm_extensions", WORDS),
    optional("reuse_compilation_vms", Flag),
    optional("orphan_workers", Flag),
    optional("env", FreeMap),
    CLOUD_PROPERTIES,
]);

pub const CLOUD_CONFIG: Shape = Object(&[
    optional(
        "azs",
        List(&Object(&[
            required("name", Text),
            optional("cpi", Text),
            CLOUD_PROPERTIES,
        ])),
    ),
    optional("networks", List(&NETWORK)),
    optional("vm_types", NAMED_KIND),
    optional("vm_extensions", NAMED_KIND),
    optional(
        "disk_types",
        List(&Object(&[
            required("name", Text),
            required("disk_size", Count),
            CLOUD_PROPERTIES,
        ])),
    ),
    optional("compilation", COMPILATION),
]);
