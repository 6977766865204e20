//! The stages of planning. Each is a type, and takes all deployments at once.

use std::sync::Arc;

use rayon::prelude::*;

use super::create_env;
use super::dns::{Names, Numbering};
use super::links::{self, Host, Provider};
use super::{Plan, PlannedGroup, World, jobs, joins, placement, spec};
use crate::bosh::Target;
use crate::diagnostic::Diagnostic;

/// Every group has its instances and its jobs.
pub struct Placed<'w> {
    drafts: Vec<Draft<'w>>,
    /// The deployments that links join, by position.
    circles: Vec<Vec<usize>>,
}

/// Every provider is known, and so every DNS name.
pub struct Offered<'w> {
    drafts: Vec<Draft<'w>>,
    /// For each deployment, as are `names`.
    providers: Vec<Vec<Provider>>,
    names: Vec<Names>,
}

struct Draft<'w> {
    world: &'w World,
    groups: Vec<PlannedGroup>,
    findings: Vec<Diagnostic>,
    numbers: Arc<Numbering>,
}

/// `worlds` are in the order in which they would be deployed, and within [`super::check_limits`].
pub fn place<'w>(worlds: &[&'w World]) -> Placed<'w> {
    let circles = joins::circles(worlds);
    let mut placements = Vec::new();
    for circle in &circles {
        let joined: Vec<&World> = circle.iter().map(|&position| worlds[position]).collect();
        placements.extend(circle.iter().zip(placement::place(&joined)));
    }
    placements.sort_by_key(|(position, _)| **position);
    let drafts = placements
        .into_par_iter()
        .map(|(&position, placement)| Draft::new(worlds[position], placement))
        .collect();
    Placed { drafts, circles }
}

impl<'w> Draft<'w> {
    fn new(world: &'w World, placement: placement::Placement) -> Self {
        let mut findings = placement.findings;
        let groups = jobs::assemble(world, placement.groups, &mut findings);
        Self {
            world,
            groups,
            findings,
            numbers: Arc::default(),
        }
    }
}

impl<'w> Placed<'w> {
    pub fn collect_providers(mut self) -> Offered<'w> {
        let mut providers = Vec::new();
        for draft in &mut self.drafts {
            providers.push(links::collect(
                draft.world,
                &draft.groups,
                &mut draft.findings,
            ));
        }
        let mut names = Vec::new();
        for circle in &self.circles {
            let worlds: Vec<&World> = circle
                .iter()
                .map(|&position| self.drafts[position].world)
                .collect();
            let mut numbering = Numbering::new(&worlds);
            for &position in circle {
                let draft = &self.drafts[position];
                let link_groups = links::group_names(&providers[position]);
                names.push((
                    position,
                    numbering.next(draft.world, &draft.groups, link_groups),
                ));
            }
            let numbering = Arc::new(numbering);
            for &position in circle {
                self.drafts[position].numbers = Arc::clone(&numbering);
            }
        }
        names.sort_by_key(|(position, _)| *position);
        Offered {
            drafts: self.drafts,
            providers,
            names: names.into_iter().map(|(_, names)| names).collect(),
        }
    }
}

impl Offered<'_> {
    /// A plan for each deployment, in the order given to [`place`].
    pub fn resolve_links(self) -> Vec<Plan> {
        let mut hosts = Vec::new();
        for (position, draft) in self.drafts.iter().enumerate() {
            hosts.push(Host::new(
                draft.world,
                &draft.groups,
                &self.providers[position],
                &self.names[position],
            ));
        }
        let resolved: Vec<links::Resolved> = hosts
            .par_iter()
            .map(|home| links::resolve(home, &hosts))
            .collect();

        let mut plans = Vec::new();
        for ((mut draft, names), resolved) in self.drafts.into_iter().zip(self.names).zip(resolved)
        {
            let jobs = draft.groups.iter_mut().flat_map(|group| &mut group.jobs);
            for (job, links) in jobs.zip(resolved.links) {
                job.links = links;
            }
            for (position, group) in draft.groups.iter_mut().enumerate() {
                match draft.world.deployment.target {
                    Target::Director => spec::describe(draft.world, &names, position, group),
                    Target::CreateEnv => create_env::describe(draft.world, group),
                }
            }
            draft.findings.extend(resolved.findings);
            plans.push(Plan {
                groups: draft.groups,
                variable_links: resolved.variable_links,
                az_numbers: names.az_numbers,
                numbers: draft.numbers,
                findings: draft.findings,
            });
        }
        plans
    }
}
