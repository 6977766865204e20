//! The deployment manifest.

use std::collections::HashSet;

use super::{Addon, LoneConfig, Name, Stemcell, create_env, ip, values};
use crate::bosh::Target;
use crate::bosh::interpolate::pointer;
use crate::yaml::Node;

pub struct Deployment {
    pub root: Node,
    pub target: Target,
    pub name: Name,
    /// A sketch has neither `stemcells` nor `update`, and may omit keys that only a deploy needs.
    pub is_sketch: bool,
    /// The values file around which `root` was built, if the user gave one.
    pub values: Option<Node>,
    /// The user gave only a config, and `root` is an empty manifest beside it.
    pub lone_config: Option<LoneConfig>,
    pub groups: Vec<Group>,
    /// The manifest's, then the runtime configs'.
    pub addons: Vec<Addon>,
    pub runtime_configs: Vec<Node>,
    pub features: Features,
}

#[derive(Clone, Copy, Default)]
pub struct Features {
    pub dns_addresses: bool,
    pub short_dns: bool,
    pub link_dns_names: bool,
}

#[derive(Clone)]
pub struct Group {
    pub node: Node,
    pub name: Name,
    /// 1 if the number is absent or unknown.
    pub instances: usize,
    pub azs: Vec<Name>,
    pub networks: Vec<NetworkEntry>,
    pub jobs: Vec<JobEntry>,
    /// The path of this group in an ops file.
    pub ops_path: String,
    /// Whether this is create-env's `cloud_provider`, whose jobs run on the operator's machine.
    pub is_cloud_provider: bool,
}

#[derive(Clone)]
pub struct NetworkEntry {
    pub node: Node,
    pub name: Name,
    /// The roles under `default`, sorted. A lone network is the default for `dns` and `gateway`.
    pub defaults: Vec<String>,
}

#[derive(Clone)]
pub struct JobEntry {
    pub node: Node,
    pub name: Name,
    /// Absent only in a sketch, where any release that has the job will do.
    pub release: Option<Name>,
    /// The path of this entry in an ops file.
    pub ops_path: String,
}

impl Deployment {
    pub fn new(root: Node, runtime_configs: Vec<Node>) -> Self {
        if Target::of(&root) == Target::CreateEnv {
            return create_env::deployment(root);
        }
        if let Some(deployment) = values::deployment(&root) {
            return deployment;
        }
        let addons = [&root]
            .into_iter()
            .chain(&runtime_configs)
            .flat_map(|file| file.items_of("addons"));
        Self {
            target: Target::Director,
            name: name_of(&root),
            is_sketch: root.get("stemcells").is_none() && root.get("update").is_none(),
            values: None,
            lone_config: None,
            groups: root
                .items_of("instance_groups")
                .iter()
                .filter_map(|node| Group::of(node, "/instance_groups", "jobs"))
                .collect(),
            addons: addons.filter_map(Addon::of).collect(),
            features: Features::of(&root),
            runtime_configs,
            root,
        }
    }

    /// The maps whose `properties` a job of the group falls back on, highest priority first.
    pub fn property_owners<'a>(&'a self, group: &'a Group) -> Vec<&'a Node> {
        if group.is_cloud_provider {
            vec![&group.node]
        } else {
            vec![&group.node, &self.root]
        }
    }

    /// The manifest, then the runtime configs.
    pub fn files(&self) -> impl Iterator<Item = &Node> {
        [&self.root].into_iter().chain(&self.runtime_configs)
    }

    /// The entries of `releases`, the manifest's before the runtime configs'.
    pub fn releases(&self) -> impl Iterator<Item = &Node> {
        let listed = self.files().flat_map(|file| file.items_of("releases"));
        self.root.get("release").into_iter().chain(listed)
    }

    pub fn release_entry(&self, release: &Name) -> Option<&Node> {
        self.releases().find(|entry| release.is_at(entry, "name"))
    }

    pub fn release_version(&self, release: &Name) -> Option<Name> {
        Name::at(self.release_entry(release)?, "version")
    }

    /// Whether a new VM is made before the old one is deleted. A static IP rules that out.
    pub fn swaps_vms(&self, group: &Group) -> bool {
        let mut owners = [&group.node, &self.root].into_iter();
        let strategy = owners.find_map(|owner| owner.get("update")?.get("vm_strategy")?.as_str());
        strategy == Some("create-swap-delete")
            && group
                .networks
                .iter()
                .all(|entry| entry.node.get_non_null("static_ips").is_none())
    }

    pub fn stemcell(&self, group: &Group) -> Option<Stemcell<'_>> {
        let alias = Name::at(&group.node, "stemcell")?;
        let mut entries = self.root.items_of("stemcells").iter();
        entries
            .find(|entry| alias.is_at(entry, "alias"))
            .map(Stemcell)
    }
}

pub(super) fn name_of(manifest: &Node) -> Name {
    Name::at(manifest, "name").unwrap_or_else(|| Name::assumed("deployment", &manifest.span))
}

impl Features {
    fn of(manifest: &Node) -> Self {
        let link_dns_names = has_feature(manifest, "use_link_dns_names");
        Self {
            dns_addresses: link_dns_names || has_feature(manifest, "use_dns_addresses"),
            short_dns: link_dns_names || has_feature(manifest, "use_short_dns_addresses"),
            link_dns_names,
        }
    }
}

fn has_feature(manifest: &Node, name: &str) -> bool {
    let features = manifest.get("features");
    features.and_then(|features| features.get(name)?.as_bool()) == Some(true)
}

impl Group {
    /// `list_path` is the ops path of the list of groups. `jobs_key` is `jobs` or `templates`.
    pub(super) fn of(node: &Node, list_path: &str, jobs_key: &str) -> Option<Self> {
        let name = Name::at(node, "name")?;
        let ops_path = entry_path(list_path, &name);
        let mut networks: Vec<NetworkEntry> = node
            .items_of("networks")
            .iter()
            .filter_map(NetworkEntry::of)
            .collect();
        if networks.is_empty() {
            networks.push(NetworkEntry {
                node: Node::default(),
                name: Name::assumed("default", name.span()),
                defaults: Vec::new(),
            });
        }
        if let [only] = &mut networks[..] {
            only.defaults = vec!["dns".to_owned(), "gateway".to_owned()];
        }
        let instances = match node.get("instances").and_then(Node::as_int) {
            Some(count) => usize::try_from(count.max(0)).unwrap_or(usize::MAX),
            None => 1,
        };
        Some(Self {
            node: node.clone(),
            instances,
            azs: distinct(Name::list(node, "azs")),
            networks,
            jobs: JobEntry::list(node, &ops_path, jobs_key),
            ops_path,
            is_cloud_provider: false,
            name,
        })
    }

    pub fn has_disk(&self) -> bool {
        let size = self.node.get_non_null("persistent_disk");
        size.is_some_and(|size| size.as_int() != Some(0))
            || !self.node.items_of("persistent_disks").is_empty()
            || ["persistent_disk_type", "persistent_disk_pool"]
                .iter()
                .any(|key| self.node.get_non_null(key).is_some())
    }

    /// Its `state`, which applies to all its instances.
    pub fn state(&self) -> Option<&str> {
        self.node.get("state")?.as_str()
    }

    pub fn is_errand(&self) -> bool {
        self.node.get("lifecycle").and_then(Node::as_str) == Some("errand")
    }

    /// The position of the network that gives instances their address.
    pub fn addressable_network(&self) -> usize {
        self.default_network("addressable")
            .or_else(|| self.default_network("gateway"))
            .unwrap_or(0)
    }

    fn default_network(&self, role: &str) -> Option<usize> {
        self.networks
            .iter()
            .position(|network| network.defaults.iter().any(|given| given == role))
    }

    /// The unresolved variables on which the group's instances, their places or their jobs depend.
    pub fn unknowns(&self) -> Vec<&Node> {
        let mut found = unknowns_under(&self.node, &["name", "instances", "azs", "networks"]);
        found.extend(self.unknown_jobs());
        found
    }

    pub fn unknown_jobs(&self) -> impl Iterator<Item = &Node> {
        JobEntry::unknowns(&self.node)
    }
}

fn distinct(mut names: Vec<Name>) -> Vec<Name> {
    let mut seen = HashSet::new();
    names.retain(|name| seen.insert(name.as_str().to_owned()));
    names
}

impl NetworkEntry {
    fn of(node: &Node) -> Option<Self> {
        let mut defaults: Vec<String> = node
            .items_of("default")
            .iter()
            .filter_map(Node::as_str)
            .map(str::to_owned)
            .collect();
        defaults.sort();
        Some(Self {
            node: node.clone(),
            name: Name::at(node, "name")?,
            defaults,
        })
    }

    /// Each entry of `static_ips` with its addresses. `None` if there is no such key, or any entry
    /// is unusable.
    pub fn static_ranges(&self) -> Option<Vec<(&Node, ip::Range)>> {
        ip::range_nodes(self.node.get("static_ips")?)
            .into_iter()
            .map(|entry| Some((entry, ip::parse_range(entry)?)))
            .collect()
    }
}

impl JobEntry {
    pub fn is_cpi(&self) -> bool {
        self.ops_path == create_env::CLOUD_PROVIDER_PATH
    }

    /// Whether the entry was built around a values file, whose top level is its `properties`.
    pub fn is_values_file(&self) -> bool {
        self.ops_path.is_empty()
    }

    /// The entry's `properties`. If it has the key, even as `{}`, it inherits no properties.
    pub fn own_properties(&self) -> Option<&Node> {
        self.node.get_non_null("properties")
    }

    pub(super) fn list(parent: &Node, parent_path: &str, key: &str) -> Vec<Self> {
        let list_path = format!("{parent_path}/{key}");
        let entries = parent.items_of(key).iter();
        entries
            .filter_map(|node| Self::of(node, &list_path))
            .collect()
    }

    fn of(node: &Node, list_path: &str) -> Option<Self> {
        let name = Name::at(node, "name")?;
        Some(Self {
            node: node.clone(),
            release: Name::at(node, "release"),
            ops_path: entry_path(list_path, &name),
            name,
        })
    }

    /// The unresolved variables that stand for all of `jobs`, or for a whole entry of it.
    pub(super) fn unknowns(parent: &Node) -> impl Iterator<Item = &Node> {
        let lists = ["jobs", "templates", "template"]
            .into_iter()
            .filter_map(|key| parent.get(key));
        lists
            .flat_map(|list| [list].into_iter().chain(list.items()))
            .filter(|node| node.is_unknown())
    }
}

/// The unresolved variables at any depth under these keys.
pub(super) fn unknowns_under<'a>(parent: &'a Node, keys: &[&str]) -> Vec<&'a Node> {
    keys.iter()
        .filter_map(|key| parent.get(key))
        .flat_map(Node::unknowns)
        .collect()
}

pub(super) fn entry_path(list: &str, name: &Name) -> String {
    format!("{list}/name={}", pointer::escape(&name.to_string()))
}
