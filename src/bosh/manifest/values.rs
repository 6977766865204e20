//! A values file: only the properties of the built-in `cloud-provider` job, with no manifest around.

use super::{Deployment, Features, Group, Name};
use crate::bosh::Target;
use crate::yaml::Node;

/// The job's name, and the top-level key by which a values file is known.
pub const JOB: &str = "cloud-provider";
const GROUP: &str = "values";

/// With one of these, a stray `cloud-provider` key is a fault of a manifest.
pub const MANIFEST_KEYS: [&str; 4] = ["instance_groups", "jobs", "releases", "cloud_provider"];

pub fn is_values_file(root: &Node) -> bool {
    root.get(JOB).is_some() && MANIFEST_KEYS.iter().all(|key| root.get(key).is_none())
}

/// A sketch with one instance of the job. What the file does not have is placed at its
/// `cloud-provider` key.
pub(super) fn deployment(values: &Node) -> Option<Deployment> {
    let (key, _) = values.entry(JOB).filter(|_| is_values_file(values))?;
    let map = |entries: Vec<(&str, Node)>| {
        let entries = entries.into_iter();
        let map = Node::map(entries.map(|(name, value)| (key.with_value(name), value)));
        key.with_value(map.value)
    };
    let job = map(vec![("name", key.clone()), ("properties", values.clone())]);
    let group = map(vec![
        ("name", key.with_value(GROUP)),
        ("jobs", key.with_value(vec![job])),
    ]);
    let mut planned = Group::of(&group, "/instance_groups", "jobs")?;
    planned.jobs[0].ops_path.clear();
    Some(Deployment {
        target: Target::Director,
        name: Name::assumed(GROUP, &key.span),
        is_sketch: true,
        values: Some(values.clone()),
        lone_config: None,
        groups: vec![planned],
        addons: Vec::new(),
        runtime_configs: Vec::new(),
        features: Features::default(),
        root: map(vec![("instance_groups", key.with_value(vec![group]))]),
    })
}
