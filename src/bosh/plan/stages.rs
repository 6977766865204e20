//! The stages of planning. Each is a type, and takes all deployments at once.

use std::sync::Arc;

use rayon::prelude::*;

use super::create_env;
use super::dns::{DnsNames, Numbering};
use super::links::{self, LinkDeployment, Provider};
use super::{Plan, PlanInput, PlannedGroup, jobs, joins, placement, spec};
use crate::bosh::Target;
use crate::diagnostic::Diagnostic;

/// Every group has its instances and its jobs.
pub struct Placed<'w> {
    partials: Vec<PartialPlan<'w>>,
    /// Each set of deployments that links join, as positions in `partials`.
    linked_sets: Vec<Vec<usize>>,
}

/// Every provider is known, and so every DNS name.
pub struct Offered<'w> {
    partials: Vec<PartialPlan<'w>>,
    /// `providers` and `names` have one element for each deployment.
    providers: Vec<Vec<Provider>>,
    names: Vec<DnsNames>,
}

struct PartialPlan<'w> {
    input: &'w PlanInput,
    groups: Vec<PlannedGroup>,
    findings: Vec<Diagnostic>,
    numbers: Arc<Numbering>,
}

/// `inputs` must be in deploy order, and must have passed [`super::check_limits`].
pub fn place<'w>(inputs: &[&'w PlanInput]) -> Placed<'w> {
    let linked_sets = joins::linked_sets(inputs);
    let mut placements = Vec::new();
    for set in &linked_sets {
        let joined: Vec<&PlanInput> = set.iter().map(|&position| inputs[position]).collect();
        placements.extend(set.iter().zip(placement::place(&joined)));
    }
    placements.sort_by_key(|(position, _)| **position);
    let partials = placements
        .into_par_iter()
        .map(|(&position, placement)| with_jobs(inputs[position], placement))
        .collect();
    Placed {
        partials,
        linked_sets,
    }
}

fn with_jobs(input: &PlanInput, placement: placement::Placement) -> PartialPlan<'_> {
    let mut findings = placement.findings;
    let groups = jobs::assemble(input, placement.groups, &mut findings);
    PartialPlan {
        input,
        groups,
        findings,
        numbers: Arc::default(),
    }
}

impl<'w> Placed<'w> {
    pub fn collect_providers(mut self) -> Offered<'w> {
        let mut providers = Vec::new();
        for partial in &mut self.partials {
            let findings = &mut partial.findings;
            providers.push(links::collect(partial.input, &partial.groups, findings));
        }
        let mut names = Vec::new();
        for set in &self.linked_sets {
            let inputs: Vec<&PlanInput> = set
                .iter()
                .map(|&position| self.partials[position].input)
                .collect();
            let mut numbering = Numbering::new(&inputs);
            for &position in set {
                let partial = &self.partials[position];
                let link_groups = links::group_names(&providers[position]);
                let numbered = numbering.next(partial.input, &partial.groups, link_groups);
                names.push((position, numbered));
            }
            let numbering = Arc::new(numbering);
            for &position in set {
                self.partials[position].numbers = Arc::clone(&numbering);
            }
        }
        names.sort_by_key(|(position, _)| *position);
        Offered {
            partials: self.partials,
            providers,
            names: names.into_iter().map(|(_, names)| names).collect(),
        }
    }
}

impl Offered<'_> {
    /// A plan for each deployment, in the order given to [`place`].
    pub fn resolve_links(self) -> Vec<Plan> {
        let mut deployments = Vec::new();
        for (position, partial) in self.partials.iter().enumerate() {
            deployments.push(LinkDeployment::new(
                partial.input,
                &partial.groups,
                &self.providers[position],
                &self.names[position],
            ));
        }
        let resolved: Vec<links::ResolvedLinks> = deployments
            .par_iter()
            .map(|consumer| links::resolve(consumer, &deployments))
            .collect();

        let mut plans = Vec::new();
        for ((mut partial, names), resolved) in
            self.partials.into_iter().zip(self.names).zip(resolved)
        {
            let jobs = partial.groups.iter_mut().flat_map(|group| &mut group.jobs);
            for (job, links) in jobs.zip(resolved.links) {
                job.links = links;
            }
            for (position, group) in partial.groups.iter_mut().enumerate() {
                match partial.input.deployment.target {
                    Target::Director => spec::fill_spec(partial.input, &names, position, group),
                    Target::CreateEnv => create_env::fill_spec(partial.input, group),
                }
            }
            partial.findings.extend(resolved.findings);
            plans.push(Plan {
                groups: partial.groups,
                variable_links: resolved.variable_links,
                az_numbers: names.az_numbers,
                numbers: partial.numbers,
                findings: partial.findings,
            });
        }
        plans
    }
}
