//! Why the Director makes a new VM for an instance, or changes its tags or state.

use super::{Action, Cause, Reason, change_of};
use crate::bosh::manifest::{Name, Stemcell};
use crate::commands::diff::inventory::stemcell_text;
use crate::commands::diff::sides::{PlacedInstance, Sides, change_text};
use crate::diagnostic::wording;
use crate::yaml::{Map, Node, key_name};

pub fn of_group(
    sides: &Sides<'_>,
    old: PlacedInstance<'_>,
    new: PlacedInstance<'_>,
) -> Vec<Reason> {
    let mut reasons = Vec::new();
    let both = [old, new];
    if let [Some(before), Some(after)] =
        both.map(|side| side.plan_input.deployment.stemcell(side.group()))
        && !is_same_stemcell(before, after)
    {
        let detail = change_text(&stemcell_text(sides, before), &stemcell_text(sides, after));
        reasons.push(Action::Recreate.because(Cause::Stemcell, format!("stemcell {detail}")));
    }
    for (key, cause) in [("vm_resources", Cause::Vm), ("env", Cause::Env)] {
        if let Some(keys) = changed_keys(both.map(|side| as_stored(&side.group().node, key))) {
            reasons.push(Action::Recreate.because(cause, format!("{key}: {keys}")));
        }
    }
    let [before, after] = both.map(|side| map_at(side.manifest(), "features"));
    if before.get("use_tmpfs_config") != after.get("use_tmpfs_config") {
        reasons.push(Action::Recreate.because(Cause::Env, "env: use_tmpfs_config"));
    }
    if old.group().is_errand() && !new.group().is_errand() {
        reasons.push(
            Action::Recreate.because(Cause::Group, "it is no longer an errand, and gets a VM"),
        );
    } else if !old.group().is_errand() && new.group().is_errand() {
        reasons.push(Action::Restart.because(Cause::Group, "it becomes an errand"));
    }
    if let Some(detail) = change_of(
        sides,
        "state",
        both.map(|side| Name::at(&side.group().node, "state")),
    ) {
        let action = match [old, new].map(|side| side.group().state()) {
            [_, Some("detached")] => Action::Detach,
            [_, Some("recreate")] | [Some("detached"), Some(_)] => Action::Recreate,
            _ => Action::Restart,
        };
        reasons.push(action.because(Cause::DeployedState, detail));
    }
    if let Some(keys) = changed_keys(both.map(tags)) {
        reasons.push(Action::Update.because(Cause::Tags, format!("tags: {keys}")));
    }
    reasons
}

/// The reasons that depend on the instance's AZ or addresses.
pub fn of_instance(
    sides: &Sides<'_>,
    old: PlacedInstance<'_>,
    new: PlacedInstance<'_>,
) -> Vec<Reason> {
    let mut reasons = cloud_reasons(sides, old, new);
    let [before, after] = [old, new].map(|side| &side.group().networks);
    for entry in before {
        if !after.iter().any(|kept| kept.name == entry.name) {
            reasons.push(Action::Recreate.because(
                Cause::Network,
                format!("network {} is removed", sides.shown(&entry.name)),
            ));
        }
    }
    for (position, entry) in after.iter().enumerate() {
        let change = match before.iter().position(|former| former.name == entry.name) {
            Some(former) => network_change([(old, former), (new, position)]),
            None => Some("is added".to_owned()),
        };
        if let Some(change) = change {
            reasons.push(Action::Recreate.because(
                Cause::Network,
                format!("network {} {change}", sides.shown(&entry.name)),
            ));
        }
    }
    reasons
}

/// The map at `key` as the Director compares it, with the config server's variables not filled in.
fn as_stored(parent: &Node, key: &str) -> Map {
    let mut map = map_at(parent, key);
    for value in map.values_mut() {
        *value = value.map_scalars(&|scalar| match &scalar.origin {
            Some(origin) if origin.is_filled_by_the_director() => origin.written().into(),
            _ => scalar.clone(),
        });
    }
    map
}

/// One side may name the stemcell by `os` and the other by `name`.
fn is_same_stemcell(old: Stemcell<'_>, new: Stemcell<'_>) -> bool {
    let is_same_kind = match [old, new].map(|stemcell| Name::at(stemcell.0, "name")) {
        [Some(before), Some(after)] => before == after,
        [None, _] => Name::at(old.0, "os").is_some_and(|os| new.has_os(&os)),
        [_, None] => Name::at(new.0, "os").is_some_and(|os| old.has_os(&os)),
    };
    is_same_kind && Name::at(old.0, "version") == Name::at(new.0, "version")
}

/// The Director compares the merged cloud properties, and not the names that brought them.
fn cloud_reasons(
    sides: &Sides<'_>,
    old: PlacedInstance<'_>,
    new: PlacedInstance<'_>,
) -> Vec<Reason> {
    let both = [old, new];
    let mut renames = Vec::from_iter(change_of(
        sides,
        "VM type",
        both.map(|side| Name::at(&side.group().node, "vm_type")),
    ));
    let [before, after] = both.map(|side| Name::list(&side.group().node, "vm_extensions"));
    if before != after {
        let [before, after] =
            [before, after].map(|names| wording::list(names.iter().map(|name| sides.shown(name))));
        renames.push(format!("VM extensions {}", change_text(&before, &after)));
    }
    let mut action = Action::Recreate;
    if let [Some(before), Some(after)] = both.map(cloud_properties) {
        match changed_keys([before, after]) {
            Some(keys) if renames.is_empty() => renames.push(format!("cloud properties: {keys}")),
            Some(_) => {}
            None => action = Action::Update,
        }
    }
    let remark = if action == Action::Update {
        ", with the same cloud properties"
    } else {
        ""
    };
    renames
        .into_iter()
        .map(|detail| action.because(Cause::Vm, detail + remark))
        .collect()
}

/// The cloud properties of the AZ, the VM type and the extensions, merged in that order. None if no
/// cloud config describes all of these.
fn cloud_properties(side: PlacedInstance<'_>) -> Option<Map> {
    let cloud = side.plan_input.cloud.as_ref()?;
    let group = &side.group().node;
    let mut sources = Vec::from_iter(side.instance.az.clone().map(|az| ("azs", az)));
    sources.extend(Name::at(group, "vm_type").map(|name| ("vm_types", name)));
    sources.extend(
        Name::list(group, "vm_extensions")
            .into_iter()
            .map(|name| ("vm_extensions", name)),
    );
    let mut merged = Map::new();
    for (list, name) in sources {
        merged.extend(map_at(cloud.entry(list, &name)?, "cloud_properties"));
    }
    Some(merged)
}

/// Each side comes with the network's position in its group.
fn network_change(both: [(PlacedInstance<'_>, usize); 2]) -> Option<String> {
    let [mut before, mut after] = both.map(|(side, position)| {
        let name = side.group().networks[position].name.as_str();
        side.instance
            .spec
            .get("networks")
            .map(|networks| map_at(networks, name))
            .unwrap_or_default()
    });
    let has_clouds = both.iter().all(|(side, _)| side.plan_input.cloud.is_some());
    let [was_static, is_static] = both.map(|(side, position)| {
        side.group().networks[position]
            .node
            .get_non_null("static_ips")
            .is_some()
    });
    if !has_clouds && was_static != is_static {
        return Some("changes: static_ips".to_owned());
    }
    for settings in [&mut before, &mut after] {
        settings.retain(|key, _| match key.as_str() {
            Some("dns_record_name") => false,
            Some("default" | "nic_group") => true,
            Some("ip") => has_clouds || is_static,
            _ => has_clouds,
        });
    }
    Some(format!("changes: {}", changed_keys([before, after])?))
}

/// The merged tags. The group's override the manifest's, which override the runtime configs'.
fn tags(side: PlacedInstance<'_>) -> Map {
    let deployment = &side.plan_input.deployment;
    let owners = deployment
        .runtime_configs
        .iter()
        .chain([&deployment.root, &side.group().node]);
    owners.flat_map(|owner| map_at(owner, "tags")).collect()
}

/// The map at `key`, or an empty map. Any other value, such as an unresolved variable, becomes the
/// only entry of a map, so that it can still be compared.
pub fn map_at(parent: &Node, key: &str) -> Map {
    match parent.get_non_null(key) {
        Some(value) => value
            .as_map()
            .cloned()
            .unwrap_or_else(|| Map::from([(key.into(), value.clone())])),
        None => Map::new(),
    }
}

/// The keys that were added, removed or changed, as a list that shows no secret.
pub fn changed_keys([old, new]: [Map; 2]) -> Option<String> {
    let mut keys = indexmap::IndexSet::new();
    for key in old.keys().chain(new.keys()) {
        if old.get(key) != new.get(key) {
            keys.insert(key_name::path_step(key));
        }
    }
    (!keys.is_empty()).then(|| wording::list(keys))
}
