//! Withdraws each fix that would reach further than its finding.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::{Checked, Loaded, PlannedProject};
use crate::diagnostic::{DeploymentId, Diagnostic};
use crate::inputs::{Inputs, Manifest, VariableSource};
use crate::yaml::Node;

/// A file, and the offset of a key or a value in it.
type Place = (String, u32);

/// A fix stays if its file is the user's to edit, if what it edits is used once in a deployment,
/// and if every deployment that uses it has the finding.
pub fn withdraw_uncertain(project: &PlannedProject<'_>, checked: &mut [Checked<'_>]) {
    let mut offers: HashMap<Place, HashSet<DeploymentId>> = HashMap::new();
    for one in checked.iter() {
        for place in one.findings.iter().flat_map(places) {
            offers
                .entry(place)
                .or_default()
                .insert(one.planned.loaded.plan_input.id);
        }
    }
    if offers.is_empty() {
        return;
    }
    let mut shared = HashSet::new();
    for loaded in project.loaded() {
        for ((place, _), count) in uses(loaded, &offers) {
            if count > 1 || !offers[&place].contains(&loaded.plan_input.id) {
                shared.insert(place);
            }
        }
    }
    for one in checked {
        let inputs = &one.planned.loaded.member.inputs;
        for finding in &mut one.findings {
            if places(finding)
                .iter()
                .any(|place| shared.contains(place) || !is_editable(inputs, &place.0))
            {
                finding.withdraw_fix();
            }
        }
    }
}

fn places(finding: &Diagnostic) -> Vec<Place> {
    let edits = finding.fix().into_iter().flat_map(|fix| &fix.edits);
    edits
        .map(|edit| edit.node.key())
        .map(|(file, start)| (file.unwrap_or_default().to_owned(), start))
        .collect()
}

/// By place and text, since all the keys that one op's path makes stand at that path.
fn uses(
    loaded: &Loaded<'_>,
    offers: &HashMap<Place, HashSet<DeploymentId>>,
) -> HashMap<(Place, String), usize> {
    let starts: HashSet<u32> = offers.keys().map(|(_, start)| *start).collect();
    let mut counts = HashMap::new();
    for filled in &loaded.documents {
        filled.document.walk(&mut |node| {
            let fillings = node.origin.iter().flat_map(|origin| origin.fillings());
            for used in fillings.map(|filling| &filling.value).chain([node]) {
                if starts.contains(&used.span.key().1)
                    && !used.is_collection()
                    && offers.contains_key(&place_of(used))
                {
                    *counts
                        .entry((place_of(used), used.key_text().into_owned()))
                        .or_default() += 1;
                }
            }
        });
    }
    counts
}

fn place_of(node: &Node) -> Place {
    let (file, start) = node.span.key();
    (file.unwrap_or_default().to_owned(), start)
}

/// Not a store, an export, a release, a pipe or a flag.
fn is_editable(inputs: &Inputs, file: &str) -> bool {
    let file = Path::new(file);
    let mut documents = inputs
        .ops_files
        .iter()
        .chain(&inputs.cloud_configs)
        .chain(&inputs.runtime_configs);
    let is_input = matches!(&inputs.manifest, Manifest::File(path) if path == file)
        || documents.any(|path| path == file)
        || inputs
            .variables
            .sources()
            .iter()
            .any(|source| matches!(source, VariableSource::File(path) if path == file));
    is_input && inputs.variables.store.as_deref() != Some(file) && file.is_file()
}
