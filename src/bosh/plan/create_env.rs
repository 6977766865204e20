//! What `bosh create-env` gives a template: one instance, and a `spec` of its own.

use super::placement::new_id;
use super::{Instance, PlanInput, PlannedGroup, PlannedJob};
use crate::bosh::manifest::{Deployment, Group, NetworkKind, create_env, ip};
use crate::yaml::{Map, Node, go};

/// Stands in for the address that the agent would report on a dynamic network.
const ASSUMED_ADDRESS: &str = "192.0.2.2";

pub fn instance(input: &PlanInput, group: &Group) -> Instance {
    Instance {
        id: new_id(&input.deployment.name, &group.name, 0),
        bootstrap: true,
        ..Instance::default()
    }
}

pub fn fill_spec(input: &PlanInput, planned: &mut PlannedGroup) {
    let deployment = &input.deployment;
    let blank = Node::map(["ip", "netmask", "gateway"].map(|key| (key, Node::from(""))));
    for instance in &mut planned.instances {
        instance.spec = Node::map([
            ("index", instance.index.into()),
            ("id", instance.id.clone()),
            ("az", "unknown".into()),
            ("bootstrap", true.into()),
            ("deployment", deployment.name.to_node()),
            ("address", address(deployment, &planned.group)),
            ("networks", Node::map([("default", blank.clone())])),
        ]);
        instance.vm = Node::map([
            ("cid", Node::default()),
            ("az_cloud_properties", Map::new().into()),
        ]);
    }
    for job in &mut planned.jobs {
        job.own_spec_members = members(deployment, &planned.group, job);
    }
}

/// Whether the VM's address is known only once it runs.
pub fn has_dynamic_address(deployment: &Deployment, group: &Group) -> bool {
    let Some(entry) = group.networks.get(group.addressable_network()) else {
        return false;
    };
    let networks = create_env::networks(&deployment.root);
    networks
        .network(&entry.name)
        .is_some_and(|network| network.kind == NetworkKind::Dynamic)
}

fn address(deployment: &Deployment, group: &Group) -> Node {
    let Some(entry) = group.networks.get(group.addressable_network()) else {
        return Node::default();
    };
    if let Some(networks) = group.node.get("networks")
        && networks.is_unknown()
    {
        return networks.clone();
    }
    let listed = entry
        .node
        .get_non_null("static_ips")
        .map(ip::range_nodes)
        .unwrap_or_default();
    match listed.first() {
        Some(&first) if !has_dynamic_address(deployment, group) => first.clone(),
        _ => ASSUMED_ADDRESS.into(),
    }
}

/// The job's own members of `spec`. The property maps are large and hold undeclared values, so each
/// is included only if a template mentions its name. A template cannot list the members of `spec`.
fn members(deployment: &Deployment, group: &Group, planned: &PlannedJob) -> Node {
    let mut members = vec![("job", Node::map([("name", planned.entry.name.to_node())]))];
    let Some(job) = planned.job() else {
        return Node::map(members);
    };
    let empty = Node::from(Map::new());
    let own = planned.entry.own_properties();
    let (global, cluster) = match own {
        _ if group.is_cloud_provider => (Some(&planned.given), Some(&planned.given)),
        Some(_) => (
            deployment.root.get_non_null("properties"),
            group.node.get_non_null("properties"),
        ),
        None => (Some(&planned.given), group.node.get_non_null("properties")),
    };
    let defaults = job
        .properties
        .iter()
        .map(|(name, property)| (name.as_str(), property.default.clone()));
    for (name, value) in [
        ("global_properties", global.or(Some(&empty))),
        ("cluster_properties", cluster),
        ("job_properties", own),
        ("default_properties", Some(&Node::map(defaults))),
    ] {
        if let Some(value) = value
            && job.templates.iter().any(|template| template.mentions(name))
        {
            members.push((name, go::through_json(value)));
        }
    }
    Node::map(members)
}
