//! Persistent disks that are added, removed or replaced.

use indexmap::IndexMap;

use super::vm::map_at;
use super::{Action, Cause, Reason};
use crate::bosh::manifest::Name;
use crate::commands::diff::sides::{PlacedInstance, Sides, change_text};
use crate::yaml::{Map, Node};

struct Disk {
    /// None for the one disk that BOSH mounts itself.
    name: Option<Name>,
    kind: Option<Name>,
    /// None for a type that no cloud config describes.
    size: Option<Name>,
    cloud_properties: Map,
}

pub fn reasons(sides: &Sides<'_>, old: PlacedInstance<'_>, new: PlacedInstance<'_>) -> Vec<Reason> {
    let [before, after] = [old, new].map(disks);
    let has_data = !old.group().is_errand();
    let mut reasons = Vec::new();
    for (key, disk) in &before {
        let what = disk.title(sides);
        let (detail, is_lost) = match after.get(key) {
            None => (format!("{what} is removed"), true),
            Some(next) if disk.is_equivalent(next) => continue,
            Some(next) => {
                let change = change_text(&disk.description(sides), &next.description(sides));
                let outcome = match disk.name {
                    Some(_) => "and BOSH copies no named disk",
                    None if next.is_smaller_than(disk) => "if the data fits",
                    None => "with the data kept",
                };
                (format!("{what} {change}, {outcome}"), disk.name.is_some())
            }
        };
        reasons.push(Reason {
            loses_disk: is_lost && has_data,
            ..Action::ChangeDisk.because(Cause::Disk, detail)
        });
    }
    for (_, disk) in after.iter().filter(|(key, _)| !before.contains_key(*key)) {
        let detail = format!(
            "{} is added: {}",
            disk.title(sides),
            disk.description(sides)
        );
        reasons.push(Action::ChangeDisk.because(Cause::Disk, detail));
    }
    reasons
}

/// The instance's disks by name. The disk that BOSH mounts itself has the empty name.
fn disks(side: PlacedInstance<'_>) -> IndexMap<String, Disk> {
    let group = &side.group().node;
    let mut disks = IndexMap::new();
    for entry in group.items_of("persistent_disks") {
        if let (Some(name), Some(kind)) = (Name::at(entry, "name"), Name::at(entry, "type")) {
            disks.insert(
                name.as_str().to_owned(),
                Disk {
                    name: Some(name),
                    ..of_type(side, kind)
                },
            );
        }
    }
    if let Some(kind) =
        Name::at(group, "persistent_disk_type").or(Name::at(group, "persistent_disk_pool"))
    {
        disks.insert(String::new(), of_type(side, kind));
    } else if let Some(size) = Name::at(group, "persistent_disk")
        && size.as_str() != "0"
    {
        disks.insert(
            String::new(),
            Disk {
                name: None,
                kind: None,
                size: Some(size),
                cloud_properties: Map::new(),
            },
        );
    }
    disks
}

fn of_type(side: PlacedInstance<'_>, kind: Name) -> Disk {
    let mut pools = side.manifest().items_of("disk_pools").iter();
    let entry: Option<&Node> = match &side.plan_input.cloud {
        Some(cloud) => cloud.entry("disk_types", &kind),
        None => pools.find(|pool| Name::at(pool, "name").as_ref() == Some(&kind)),
    };
    Disk {
        name: None,
        kind: Some(kind),
        size: entry.and_then(|entry| Name::at(entry, "disk_size")),
        cloud_properties: entry
            .map(|entry| map_at(entry, "cloud_properties"))
            .unwrap_or_default(),
    }
}

impl Disk {
    /// Compares size and cloud properties, or the type's name if a size is not known.
    fn is_equivalent(&self, other: &Self) -> bool {
        if self.size.is_none() || other.size.is_none() {
            return self.kind == other.kind;
        }
        self.size == other.size && self.cloud_properties == other.cloud_properties
    }

    fn is_smaller_than(&self, other: &Self) -> bool {
        let [own, theirs] = [self, other].map(|disk| disk.size.as_ref()?.node.as_int());
        own.is_some() && own < theirs
    }

    fn title(&self, sides: &Sides<'_>) -> String {
        match &self.name {
            Some(name) => format!("disk {}", sides.shown(name)),
            None => "the persistent disk".to_owned(),
        }
    }

    fn description(&self, sides: &Sides<'_>) -> String {
        let [kind, size] =
            [&self.kind, &self.size].map(|name| name.as_ref().map(|name| sides.shown(name)));
        match (kind, size) {
            (Some(kind), Some(size)) => format!("{kind} ({size} MB)"),
            (Some(kind), None) => kind,
            (None, size) => format!("{} MB", size.unwrap_or_default()),
        }
    }
}
