//! The keys of a cloud config.

use super::Shape::{Addresses, Choice, Count, Flag, FreeMap, List, Nullable, Object, Text};
use super::{Field, NAMES, Shape, optional, required};

const CLOUD_PROPERTIES: Field = optional("cloud_properties", FreeMap);
const NAMED_KIND: Shape = List(&Object(&[required("name", Text), CLOUD_PROPERTIES]));

const SUBNET: Shape = Object(&[
    optional("name", Text),
    optional("range", Addresses),
    optional("gateway", Addresses),
    optional("reserved", Nullable(&Addresses)),
    optional("static", Nullable(&Addresses)),
    optional("dns", NAMES),
    optional("az", Text),
    optional("azs", NAMES),
    optional("prefix", Count),
    optional("netmask_bits", Count),
    CLOUD_PROPERTIES,
]);

const NETWORK: Shape = Object(&[
    required("name", Text),
    optional("type", Choice(&["manual", "dynamic", "vip"])),
    optional("subnets", List(&SUBNET)),
    optional("dns", NAMES),
    optional("managed", Flag),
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
    optional("compilation", FreeMap),
]);
