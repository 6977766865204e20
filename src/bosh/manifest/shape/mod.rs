//! The keys that BOSH reads, as data. The structure check, the JSON Schema and masking all
//! use it.

mod cloud_config;
mod cpi_config;
mod create_env;
mod manifest;

use Shape::{
    Addresses, Any, ByType, ClosedObject, Count, Entries, Link, List, NonBlankString, Nullable,
    Object, Text,
};
pub use cloud_config::CLOUD_CONFIG;
pub use cpi_config::CPI_CONFIG;
pub use create_env::CREATE_ENV;
#[cfg(feature = "cli")]
pub use manifest::JOB;
pub use manifest::{MANIFEST, RUNTIME_CONFIG};

use crate::bosh::Target;
use crate::yaml::Node;

#[derive(Clone, Copy)]
pub enum Shape {
    /// A string, or a number taken as one.
    Text,
    /// A string that is not blank. BOSH compares it as it is, so a number will not do.
    NonBlankString,
    /// Text that YAML must not retype, as it would `1.10` to `1.1`.
    Version,
    /// An integer from 0 up.
    Count,
    /// An integer from 1 up.
    Positive,
    Flag,
    /// `N` or `N%`.
    CountOrPercent,
    /// `N` or `LOW-HIGH`.
    WatchTime,
    /// One IP address.
    Address,
    /// A subnet, as `A/N` or `A/MASK`.
    Cidr,
    /// IP addresses and ranges: one, or a list.
    Addresses,
    Choice(&'static [&'static str]),
    List(&'static Shape),
    Object(&'static [Field]),
    /// An object in which any other key is refused, not ignored.
    ClosedObject(&'static [Field]),
    /// An object whose keys depend on its `type`. The first is the default.
    ByType(&'static [(&'static str, Shape)]),
    /// A map whose keys are the user's.
    Entries(&'static Shape),
    /// The string `nil`, or an object.
    Link(&'static [Field]),
    Nullable(&'static Shape),
    /// A map whose content is the user's, and may be secret.
    FreeMap,
    /// Not checked, and may be secret.
    Any,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Requirement {
    Optional,
    Always,
    /// Required unless the manifest is a sketch.
    ToDeploy,
    /// BOSH refuses the key. The text says what to do instead.
    Refused(&'static str),
}

#[derive(Clone, Copy)]
pub struct Field {
    pub name: &'static str,
    pub shape: Shape,
    pub requirement: Requirement,
}

const fn field(name: &'static str, shape: Shape, requirement: Requirement) -> Field {
    Field {
        name,
        shape,
        requirement,
    }
}

const fn optional(name: &'static str, shape: Shape) -> Field {
    field(name, shape, Requirement::Optional)
}

const fn required(name: &'static str, shape: Shape) -> Field {
    field(name, shape, Requirement::Always)
}

const fn to_deploy(name: &'static str, shape: Shape) -> Field {
    field(name, shape, Requirement::ToDeploy)
}

const fn refused(name: &'static str, instead: &'static str) -> Field {
    field(name, Any, Requirement::Refused(instead))
}

const NAMES: Shape = List(&Text);
const WORDS: Shape = List(&NonBlankString);
const VM_RESOURCES: Shape = Object(&[
    required("cpu", Count),
    required("ram", Count),
    required("ephemeral_disk_size", Count),
]);

pub fn of_manifest(target: Target) -> Shape {
    match target {
        Target::Director => MANIFEST,
        Target::CreateEnv => CREATE_ENV,
    }
}

impl Shape {
    /// The shape that `node` must have, now that its `type` can be seen.
    pub fn chosen_by(self, node: &Node) -> Self {
        let ByType(kinds) = self else {
            return self;
        };
        let written = node.get("type");
        if written.is_some_and(Node::is_unknown) {
            return Any;
        }
        let wanted = written.and_then(Node::as_str);
        let chosen = kinds.iter().find(|(kind, _)| Some(*kind) == wanted);
        chosen.unwrap_or(&kinds[0]).1
    }

    /// The shape of what stands under `key`, or in a list if there is no key.
    pub fn inner(self, key: Option<&str>) -> Self {
        match (self, key) {
            (Nullable(shape), _) => shape.inner(key),
            (List(shape), None) | (Entries(shape), Some(_)) => *shape,
            (Addresses, None) => Addresses,
            (ByType(kinds), _) => kinds[0].1.inner(key),
            (Object(fields) | ClosedObject(fields) | Link(fields), Some(key)) => fields
                .iter()
                .find(|field| field.name == key)
                .map_or(Any, |field| field.shape),
            _ => Any,
        }
    }
}

/// Only for masking: the `interpolate` module reads ops files by the bosh CLI's rules.
pub const OPS_FILE: Shape = List(&Object(&[
    optional("type", Text),
    optional("path", Text),
    optional("error", Text),
]));
