//! Networks, addresses, and what the manifest takes from the cloud config.

pub mod aws_addresses;
pub mod cloud_config_mismatch;
pub mod compilation;
pub mod conflicting_subnets;
pub mod default_network;
pub mod static_ip_azs;
pub mod static_ip_count;
pub mod static_ip_held;
pub mod static_ip_misplaced;
pub mod static_ip_repeated;
pub mod subnet_addresses;
pub mod subnet_azs;
pub mod uncovered_az;
pub mod vip_misuse;

use crate::bosh::manifest::{Network, NetworkEntry};
use crate::rules::walk::GroupVisit;

/// A network that a group lists, with its definition in the cloud config.
struct Attachment<'a> {
    entry: &'a NetworkEntry,
    network: &'a Network,
}

/// The group's networks that a cloud config defines without unresolved variables. The network that
/// is assumed for a sketch is left out.
fn attachments<'a>(visit: &GroupVisit<'a>) -> Vec<Attachment<'a>> {
    let mut all = Vec::new();
    for entry in &visit.group.networks {
        if !entry.node.is_null()
            && let Some(cloud) = &visit.subject.plan_input.cloud
            && let Some(network) = cloud.network(&entry.name)
            && network.unknowns().is_empty()
        {
            all.push(Attachment { entry, network });
        }
    }
    all
}
