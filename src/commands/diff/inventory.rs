//! The releases, stemcells and variables that were added, removed or changed.

use std::collections::{BTreeMap, HashSet};

use indexmap::IndexMap;
use serde::Serialize;

use super::Status;
use super::sides::{Sides, change_text};
use crate::bosh::manifest::{Deployment, Name, Stemcell};
use crate::diagnostic::wording;
use crate::pipeline::Planned;
use crate::yaml::{Node, key_name};

#[derive(Serialize)]
pub struct ItemChange {
    pub name: String,
    pub status: Status,
    /// A release's version, a stemcell's OS and version, or a variable's type.
    pub old: Option<String>,
    pub new: Option<String>,
    /// What changed, if it is updated.
    pub detail: Option<String>,
}

/// The entries of a list, by name.
type EntriesByName<'a> = IndexMap<String, (Name, &'a Node)>;

/// How to show an entry, and how to tell what changed in it.
struct ListKind {
    text: fn(&Sides<'_>, &Node) -> String,
    change: fn(&Sides<'_>, &Node, &Node) -> Option<String>,
}

pub fn releases(sides: &Sides<'_>) -> Vec<ItemChange> {
    let kind = ListKind {
        text: release_text,
        change: release_change,
    };
    compare(sides, [sides.old, sides.new].map(deployed_releases), &kind)
}

pub fn stemcells(sides: &Sides<'_>) -> Vec<ItemChange> {
    let kind = ListKind {
        text: |sides, entry| stemcell_text(sides, Stemcell(entry)),
        change: stemcell_change,
    };
    let lists = sides
        .deployments()
        .map(|deployment| by_name(deployment.root.items_of("stemcells"), "alias"));
    compare(sides, lists, &kind)
}

pub fn variables(sides: &Sides<'_>) -> Vec<ItemChange> {
    let kind = ListKind {
        text: |sides, entry| sides.shown_or_none(Name::at(entry, "type").as_ref()),
        change: declaration_change,
    };
    let lists = sides
        .deployments()
        .map(|deployment| by_name(declared_variables(deployment), "name"));
    let mut changes = compare(sides, lists, &kind);
    let listed: HashSet<String> = changes.iter().map(|change| change.name.clone()).collect();
    for (name, detail) in new_values(sides) {
        if !listed.contains(name) {
            changes.push(ItemChange {
                name: name.to_owned(),
                status: Status::Updated,
                old: None,
                new: None,
                detail: Some(detail),
            });
        }
    }
    changes
}

/// These lists belong to the whole deployment, so `--instance` or `--job` hides their changes.
fn compare(
    sides: &Sides<'_>,
    [before, after]: [EntriesByName<'_>; 2],
    kind: &ListKind,
) -> Vec<ItemChange> {
    let mut changes = Vec::new();
    if !sides.selection().is_everything() {
        return changes;
    }
    let removed = before.iter().filter(|(key, _)| !after.contains_key(*key));
    for (key, (name, _)) in after.iter().chain(removed) {
        let [old, new] = [&before, &after].map(|list| list.get(key).map(|(_, entry)| *entry));
        let (status, detail) = match (old, new) {
            (Some(old), Some(new)) => match (kind.change)(sides, old, new) {
                Some(detail) => (Status::Updated, Some(detail)),
                None => continue,
            },
            (None, _) => (Status::Added, None),
            (_, None) => (Status::Removed, None),
        };
        let [old, new] = [old, new].map(|entry| Some((kind.text)(sides, entry?)));
        changes.push(ItemChange {
            name: sides.shown(name),
            status,
            old,
            new,
            detail,
        });
    }
    changes
}

/// The `variables` entries of the manifest and the runtime configs.
pub fn declared_variables(deployment: &Deployment) -> impl Iterator<Item = &Node> {
    let files = deployment.files();
    files.flat_map(|file| file.items_of("variables"))
}

fn by_name<'a>(entries: impl IntoIterator<Item = &'a Node>, key: &str) -> EntriesByName<'a> {
    let mut named = EntriesByName::new();
    for entry in entries {
        if let Some(name) = Name::at(entry, key) {
            named
                .entry(name.as_str().to_owned())
                .or_insert((name, entry));
        }
    }
    named
}

/// The manifest's releases, and the runtime configs' releases that an addon uses here.
pub fn deployed_releases<'a>(side: &'a Planned<'_>) -> EntriesByName<'a> {
    let deployment = &side.loaded.plan_input.deployment;
    let own = deployment
        .root
        .get("release")
        .into_iter()
        .chain(deployment.root.items_of("releases"));
    let used = side
        .plan
        .jobs()
        .filter_map(|(_, job)| deployment.release_entry(job.entry.release.as_ref()?));
    by_name(own.chain(used), "name")
}

fn release_text(sides: &Sides<'_>, entry: &Node) -> String {
    sides.shown_or_none(Name::at(entry, "version").as_ref())
}

/// A URL may hold credentials, so it is never shown.
fn release_change(sides: &Sides<'_>, old: &Node, new: &Node) -> Option<String> {
    if Name::at(old, "version") != Name::at(new, "version") {
        return Some(change_text(
            &release_text(sides, old),
            &release_text(sides, new),
        ));
    }
    let mut keys = vec!["url", "sha1", "stemcell", "exported_from"];
    keys.retain(|key| old.get(key) != new.get(key));
    (!keys.is_empty()).then(|| {
        format!(
            "{}, with another {}",
            release_text(sides, new),
            wording::list(keys)
        )
    })
}

/// `ubuntu-jammy 1.621`.
pub fn stemcell_text(sides: &Sides<'_>, Stemcell(entry): Stemcell<'_>) -> String {
    let kind = Name::at(entry, "name").or_else(|| Name::at(entry, "os"));
    format!(
        "{} {}",
        sides.shown_or_none(kind.as_ref()),
        release_text(sides, entry)
    )
}

fn stemcell_change(sides: &Sides<'_>, old: &Node, new: &Node) -> Option<String> {
    if ["os", "name", "version"]
        .iter()
        .all(|key| Name::at(old, key) == Name::at(new, key))
    {
        return None;
    }
    Some(change_text(
        &stemcell_text(sides, Stemcell(old)),
        &stemcell_text(sides, Stemcell(new)),
    ))
}

fn declaration_change(sides: &Sides<'_>, old: &Node, new: &Node) -> Option<String> {
    let mut parts = indexmap::IndexSet::new();
    for key in ["type", "update_mode", "update", "consumes"] {
        if old.get_non_null(key) != new.get_non_null(key) {
            parts.insert(key.into());
        }
    }
    let [before, after] = [old, new].map(|entry| entry.get("options").and_then(Node::as_map));
    for (key, _) in old.entries_of("options").chain(new.entries_of("options")) {
        if before.and_then(|options| options.get(key)) != after.and_then(|options| options.get(key))
        {
            parts.insert(key_name::path_step(key));
        }
    }
    if parts.is_empty() {
        return None;
    }
    let is_new = sides
        .new
        .loaded
        .variables
        .rotation
        .has(&new.get("name")?.key_text());
    let outcome = if is_new {
        "so it gets a new value"
    } else {
        "but a value that exists is kept"
    };
    Some(format!("{} changed, {outcome}", wording::list(parts)))
}

fn new_values<'a>(sides: &Sides<'a>) -> IndexMap<&'a str, String> {
    let mut details = IndexMap::new();
    if !sides.selection().is_everything() {
        return details;
    }
    for (name, signer) in sides.new.loaded.variables.rotation.iter() {
        let detail = match signer {
            Some(signer) => format!("a new value, since {signer} signs it"),
            None => "a new value".to_owned(),
        };
        details.insert(name, detail);
    }
    for name in &sides.new.loaded.variables.rotation.deferred {
        details.insert(
            name,
            "a new value, which waits for the next stemcell".to_owned(),
        );
    }
    let [before, after] = [sides.old, sides.new].map(values);
    for (name, value) in after {
        if before.get(name).is_some_and(|former| *former != value) {
            details.entry(name).or_insert("a new value".to_owned());
        }
    }
    details
}

/// The values of the variables that the manifest and the configs use.
fn values<'a>(side: &'a Planned<'_>) -> BTreeMap<&'a str, &'a Node> {
    let asked = side
        .loaded
        .documents
        .iter()
        .flat_map(|filled| &filled.looked_up);
    asked
        .filter_map(|(name, value)| Some((name.as_str(), value.as_ref()?)))
        .collect()
}
