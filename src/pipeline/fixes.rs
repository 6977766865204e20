//! Withdraws each fix that would change more than its finding is about.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::{Checked, Loaded, PlannedProject};
use crate::base::source::Span;
use crate::diagnostic::{DeploymentId, Diagnostic};
use crate::inputs::{Inputs, Manifest, VariableSource};

/// A file, and the offset of a key or a value in it.
type NodePosition = (String, u32);

/// A fix is kept only if the user may edit its file, no deployment uses the edited node twice, and
/// every deployment that uses the node has the finding.
pub fn withdraw_uncertain(project: &PlannedProject<'_>, checked: &mut [Checked<'_>]) {
    let mut offers: HashMap<NodePosition, HashSet<DeploymentId>> = HashMap::new();
    for one in checked.iter() {
        for position in one.findings.iter().flat_map(edited_positions) {
            offers
                .entry(position)
                .or_default()
                .insert(one.planned.loaded.plan_input.id);
        }
    }
    if offers.is_empty() {
        return;
    }
    let mut shared = HashSet::new();
    for loaded in project.loaded() {
        for ((position, _), count) in count_uses(loaded, &offers) {
            if count > 1 || !offers[&position].contains(&loaded.plan_input.id) {
                shared.insert(position);
            }
        }
    }
    for one in checked {
        let inputs = &one.planned.loaded.member.inputs;
        for finding in &mut one.findings {
            if edited_positions(finding)
                .iter()
                .any(|position| shared.contains(position) || !is_editable(inputs, &position.0))
            {
                finding.withdraw_fix();
            }
        }
    }
}

/// A file is replaced and not written to, so its mode alone would not protect it.
pub fn withdraw_in_read_only_files(findings: &mut [Diagnostic]) {
    let is_writable = |file: &str| {
        let has_bit = std::fs::metadata(file).is_ok_and(|found| !found.permissions().readonly());
        has_bit && rustix::fs::access(file, rustix::fs::Access::WRITE_OK).is_ok()
    };
    for finding in findings {
        if !edited_positions(finding)
            .iter()
            .all(|(file, _)| is_writable(file))
        {
            finding.withdraw_fix();
        }
    }
}

fn edited_positions(finding: &Diagnostic) -> Vec<NodePosition> {
    let edits = finding.fix().into_iter().flat_map(|fix| &fix.edits);
    edits.map(|edit| position_of(&edit.node)).collect()
}

/// Counts the deployment's uses of each node in `offers`. The node's text is part of the key, since
/// all the map keys that one op's path creates have the span of that path.
fn count_uses(
    loaded: &Loaded<'_>,
    offers: &HashMap<NodePosition, HashSet<DeploymentId>>,
) -> HashMap<(NodePosition, String), usize> {
    let starts: HashSet<u32> = offers.keys().map(|(_, start)| *start).collect();
    let mut counts = HashMap::new();
    for filled in &loaded.documents {
        filled.document.walk(&mut |node| {
            let fillings = node.origin.iter().flat_map(|origin| origin.fillings());
            for used in fillings.map(|filling| &filling.value).chain([node]) {
                if starts.contains(&used.span.key().1)
                    && !used.is_collection()
                    && offers.contains_key(&position_of(&used.span))
                {
                    *counts
                        .entry((position_of(&used.span), used.key_text().into_owned()))
                        .or_default() += 1;
                }
            }
        });
    }
    counts
}

fn position_of(span: &Span) -> NodePosition {
    let (file, start) = span.key();
    (file.unwrap_or_default().to_owned(), start)
}

/// Whether the file is a manifest, ops file, config or vars file on disk. A store, an export, a
/// release, a pipe and a flag are never edited.
fn is_editable(inputs: &Inputs, file: &str) -> bool {
    let file = Path::new(file);
    let mut configs = inputs.cloud_configs.iter().chain(&inputs.runtime_configs);
    let is_input = matches!(&inputs.manifest, Manifest::File(path) if path == file)
        || inputs.ops_files.iter().any(|path| path == file)
        || configs.any(|config| config.has_file(file))
        || inputs
            .variables
            .sources()
            .iter()
            .any(|source| matches!(source, VariableSource::File(path) | VariableSource::PublicFile { path, .. } if path == file));
    is_input && inputs.variables.store.as_deref() != Some(file) && file.is_file()
}
