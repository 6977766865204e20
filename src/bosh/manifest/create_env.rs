//! A manifest for `bosh create-env`: its one group, and `cloud_provider` as a second.

use super::deployment::name_of;
use super::{CloudConfig, Deployment, Features, Group, JobEntry, Name};
use crate::bosh::Target;
use crate::yaml::Node;

pub(super) const CLOUD_PROVIDER_PATH: &str = "/cloud_provider";

pub(super) fn deployment(root: Node) -> Deployment {
    let groups_key = key_in_use(&root, "instance_groups", "jobs");
    let mut groups = Vec::new();
    for node in root.items_of(groups_key) {
        let jobs_key = key_in_use(node, "jobs", "templates");
        if let Some(group) = Group::of(node, &format!("/{groups_key}"), jobs_key) {
            groups.push(Group {
                instances: 1,
                azs: Vec::new(),
                ..group
            });
        }
    }
    groups.extend(cloud_provider(&root));
    Deployment {
        target: Target::CreateEnv,
        name: name_of(&root),
        is_sketch: false,
        values: None,
        lone_config: None,
        groups,
        addons: Vec::new(),
        runtime_configs: Vec::new(),
        features: Features::default(),
        root,
    }
}

/// The older name of a list counts only while the newer list is empty.
pub fn key_in_use(parent: &Node, newer: &'static str, older: &'static str) -> &'static str {
    if parent.items_of(newer).is_empty() && parent.get_non_null(older).is_some() {
        older
    } else {
        newer
    }
}

/// A create-env manifest defines its own networks, in the form of a cloud config.
pub fn networks(root: &Node) -> CloudConfig {
    CloudConfig::new(vec![root.clone()])
}

fn cloud_provider(root: &Node) -> Option<Group> {
    let (key, node) = root.entry("cloud_provider")?;
    let listed = match node.items_of("templates") {
        [] => std::slice::from_ref(node.get("template").unwrap_or(node)),
        several => several,
    };
    Some(Group {
        node: node.clone(),
        name: Name::assumed("cloud_provider", &key.span),
        instances: 1,
        azs: Vec::new(),
        networks: Vec::new(),
        jobs: listed.iter().filter_map(cpi_job).collect(),
        ops_path: CLOUD_PROVIDER_PATH.to_owned(),
        is_cloud_provider: true,
    })
}

/// A CPI job gets the properties of `cloud_provider`, so any in its own entry are dropped.
fn cpi_job(entry: &Node) -> Option<JobEntry> {
    let mut node = entry.clone();
    node.as_map_mut()?.shift_remove("properties");
    Some(JobEntry {
        name: Name::at(entry, "name")?,
        release: Name::at(entry, "release"),
        ops_path: CLOUD_PROVIDER_PATH.to_owned(),
        node,
    })
}
