//! Why create-env makes a new VM, which it does for any change to its manifest.

use super::vm::{changed_keys, map_at};
use super::{Action, Cause, Reason};
use crate::bosh::manifest::Name;
use crate::commands::diff::sides::PlacedInstance;
use crate::yaml::Node;

pub fn reasons(old: PlacedInstance<'_>, new: PlacedInstance<'_>) -> Vec<Reason> {
    let mut reasons = Vec::new();
    if new.group().is_cloud_provider {
        return reasons;
    }
    let pools = [old, new].map(resource_pool);
    for (key, cause) in [
        ("stemcell", Cause::Stemcell),
        ("cloud_properties", Cause::Vm),
        ("env", Cause::Env),
    ] {
        if let Some(keys) = changed_keys(pools.each_ref().map(|pool| map_at(pool, key))) {
            reasons.push(Action::Recreate.because(cause, format!("{key}: {keys}")));
        }
    }
    let manifests = [old, new].map(|side| side.manifest().as_map().cloned().unwrap_or_default());
    if reasons.is_empty()
        && let Some(keys) = changed_keys(manifests)
    {
        reasons.push(Action::Recreate.because(
            Cause::Manifest,
            format!("create-env makes a new VM for any change: {keys}"),
        ));
    }
    reasons
}

fn resource_pool(side: PlacedInstance<'_>) -> Node {
    let wanted = Name::at(&side.group().node, "resource_pool");
    let mut pools = side.manifest().items_of("resource_pools").iter();
    pools
        .find(|pool| Name::at(pool, "name") == wanted)
        .cloned()
        .unwrap_or_default()
}
