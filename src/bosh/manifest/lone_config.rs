//! A cloud config or a runtime config that is given in place of a manifest.

use crate::yaml::Node;

const MANIFEST_KEYS: [&str; 6] = [
    "name",
    "instance_groups",
    "jobs",
    "stemcells",
    "update",
    "cloud_provider",
];
const CLOUD_KEYS: [&str; 6] = [
    "azs",
    "vm_types",
    "vm_extensions",
    "disk_types",
    "networks",
    "compilation",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LoneConfig {
    Cloud,
    Runtime,
}

impl LoneConfig {
    pub fn of(root: &Node) -> Option<Self> {
        let has_any = |keys: &[&str]| keys.iter().any(|key| root.get(key).is_some());
        if has_any(&MANIFEST_KEYS) {
            None
        } else if has_any(&["addons"]) {
            Some(Self::Runtime)
        } else {
            has_any(&CLOUD_KEYS).then_some(Self::Cloud)
        }
    }

    /// The manifest that the config is checked beside.
    pub fn empty_manifest(config: &Node) -> Node {
        let key = config.with_value("instance_groups");
        config.with_value(Node::map([(key, config.with_value(Vec::<Node>::new()))]).value)
    }
}
