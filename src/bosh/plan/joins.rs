//! Which deployments a link joins. Only the manifests decide that, so a deployment's addresses do
//! not depend on the releases that are supplied.

use super::links::entry;
use super::{World, jobs};
use crate::bosh::manifest::Name;

/// Whether other deployments can have a bearing on this one's plan.
pub fn may_be_joined(world: &World) -> bool {
    shares_a_link(world) || !foreign_names(world).is_empty()
}

/// For each of `worlds`, whether it must be planned so that the `wanted` ones can be.
pub fn needed_for(worlds: &[&World], wanted: &[bool]) -> Vec<bool> {
    if !wanted.contains(&false) {
        return wanted.to_vec();
    }
    let mut needed = vec![false; worlds.len()];
    for circle in circles(worlds) {
        if circle.iter().any(|&position| wanted[position]) {
            for position in circle {
                needed[position] = true;
            }
        }
    }
    // A provider that shares nothing joins no circle, and yet says why the link fails.
    for (world, _) in worlds.iter().zip(wanted).filter(|(_, wanted)| **wanted) {
        for name in foreign_names(world) {
            for position in named(worlds.iter().copied(), world, &name) {
                needed[position] = true;
            }
        }
    }
    needed
}

/// The sets of deployments that links join, each by position and in order. Most stand alone.
pub fn circles(worlds: &[&World]) -> Vec<Vec<usize>> {
    let mut circles: Vec<Vec<usize>> = (0..worlds.len()).map(|position| vec![position]).collect();
    if worlds.len() == 1 {
        return circles;
    }
    for (consumer, world) in worlds.iter().enumerate() {
        for name in foreign_names(world) {
            if let [provider] = named(worlds.iter().copied(), world, &name)[..]
                && shares_a_link(worlds[provider])
            {
                merge(&mut circles, consumer, provider);
            }
        }
    }
    circles
}

fn merge(circles: &mut Vec<Vec<usize>>, one: usize, other: usize) {
    let touched = circles.extract_if(.., |circle| {
        circle.contains(&one) || circle.contains(&other)
    });
    let mut merged: Vec<usize> = touched.flatten().collect();
    merged.sort_unstable();
    circles.push(merged);
}

/// The positions of the deployments that `deployment: NAME` may mean in `consumer`.
pub fn named<'w>(
    worlds: impl Iterator<Item = &'w World>,
    consumer: &World,
    name: &Name,
) -> Vec<usize> {
    let mut found = Vec::new();
    for (position, world) in worlds.enumerate() {
        let own = Name::at(&world.deployment.root, "name");
        if world.director == consumer.director && own.as_ref() == Some(name) {
            found.push(position);
        }
    }
    found
}

/// The other deployments that this one's jobs consume from.
fn foreign_names(world: &World) -> Vec<Name> {
    let mut names = Vec::new();
    for job in jobs::all_entries(world) {
        for (_, link) in job.node.entries_of("consumes") {
            if let Some(name) = entry::foreign_deployment(world, link)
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

fn shares_a_link(world: &World) -> bool {
    let jobs = jobs::all_entries(world);
    let mut links = jobs.iter().flat_map(|job| job.node.entries_of("provides"));
    links.any(|(_, link)| entry::is_shared(link))
}
