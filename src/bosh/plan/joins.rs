//! Which deployments a link joins. Only the manifests decide that, so a deployment's addresses do
//! not depend on the releases that are supplied.

use super::links::entry;
use super::{PlanInput, jobs};
use crate::bosh::manifest::Name;

/// Whether other deployments can affect this deployment's plan.
pub fn may_be_joined(input: &PlanInput) -> bool {
    shares_a_link(input) || !consumed_deployments(input).is_empty()
}

/// For each of `inputs`, whether it must be planned so that the `wanted` ones can be.
pub fn needed_for(inputs: &[&PlanInput], wanted: &[bool]) -> Vec<bool> {
    if !wanted.contains(&false) {
        return wanted.to_vec();
    }
    let mut needed = vec![false; inputs.len()];
    for set in linked_sets(inputs) {
        if set.iter().any(|&position| wanted[position]) {
            for position in set {
                needed[position] = true;
            }
        }
    }
    // A deployment that shares no link is in no set, but is needed to say why the link fails.
    for (input, _) in inputs.iter().zip(wanted).filter(|(_, wanted)| **wanted) {
        for name in consumed_deployments(input) {
            for position in named(inputs.iter().copied(), input, &name) {
                needed[position] = true;
            }
        }
    }
    needed
}

/// The sets of deployments that links join, as sorted positions. Most sets have one member.
pub fn linked_sets(inputs: &[&PlanInput]) -> Vec<Vec<usize>> {
    let mut linked_sets: Vec<Vec<usize>> =
        (0..inputs.len()).map(|position| vec![position]).collect();
    if inputs.len() == 1 {
        return linked_sets;
    }
    for (consumer, input) in inputs.iter().enumerate() {
        for name in consumed_deployments(input) {
            if let [provider] = named(inputs.iter().copied(), input, &name)[..]
                && shares_a_link(inputs[provider])
            {
                merge(&mut linked_sets, consumer, provider);
            }
        }
    }
    linked_sets
}

fn merge(linked_sets: &mut Vec<Vec<usize>>, one: usize, other: usize) {
    let touched = linked_sets.extract_if(.., |set| set.contains(&one) || set.contains(&other));
    let mut merged: Vec<usize> = touched.flatten().collect();
    merged.sort_unstable();
    linked_sets.push(merged);
}

/// The positions of the deployments that `deployment: NAME` may mean in `consumer`.
pub fn named<'w>(
    inputs: impl Iterator<Item = &'w PlanInput>,
    consumer: &PlanInput,
    name: &Name,
) -> Vec<usize> {
    let mut found = Vec::new();
    for (position, input) in inputs.enumerate() {
        let own = Name::at(&input.deployment.root, "name");
        if input.director == consumer.director && own.as_ref() == Some(name) {
            found.push(position);
        }
    }
    found
}

/// The other deployments that this one's jobs consume from.
pub fn consumed_deployments(input: &PlanInput) -> Vec<Name> {
    let mut names = Vec::new();
    for job in jobs::all_job_entries(input) {
        for (_, link) in job.node.entries_of("consumes") {
            if let Some(name) = entry::other_deployment(input, link)
                && name.is_known()
                && !entry::is_manual(link)
                && !names.contains(&name)
            {
                names.push(name);
            }
        }
    }
    names
}

fn shares_a_link(input: &PlanInput) -> bool {
    let jobs = jobs::all_job_entries(input);
    let mut links = jobs.iter().flat_map(|job| job.node.entries_of("provides"));
    links.any(|(_, link)| entry::is_shared(link))
}
