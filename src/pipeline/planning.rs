//! Loads a project and plans it. A deployment that cannot be loaded stops alone.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::load::{Loaded, load};
use super::{Policy, Workspace, deployed, fetching, uses};
use crate::bosh::plan::{self, DeployedState, Plan, PlanInput};
use crate::diagnostic::{DeploymentId, Diagnostic, Error, wording};
use crate::inputs::InputUses;
use crate::inputs::project::{Project, ProjectDeployment};
use crate::rules::Subject;

/// Which of the project's deployments are loaded besides the chosen ones.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Neighbours {
    /// None, unless a chosen one may have a link to another.
    IfLinked,
    /// For a check. Another deployment may use a shared variable, so it is not unused.
    All,
}

#[derive(Default)]
pub struct PlannedProject<'p> {
    /// The chosen deployments that could be loaded.
    pub planned: Vec<Planned<'p>>,
    /// The chosen deployments that could not be loaded.
    pub stopped: Vec<Stopped<'p>>,
    /// The deployments that are not chosen, but had to be read.
    pub neighbours: Vec<Loaded<'p>>,
    /// The plans of the neighbours that a link joins to a chosen deployment, by name.
    joined: Vec<(&'p Option<String>, Plan)>,
}

pub struct Planned<'p> {
    pub loaded: Loaded<'p>,
    pub plan: Plan,
    /// The groups whose jobs are not run, since `diff --base` has found them unchanged.
    pub skipped_groups: HashSet<String>,
    /// The same for every deployment of the project.
    uses: Arc<InputUses>,
}

pub struct Stopped<'p> {
    pub member: &'p ProjectDeployment,
    pub error: Error,
}

#[derive(Default)]
struct LoadedProject<'p> {
    /// In the project's order.
    deployments: Vec<Loaded<'p>>,
    stopped: Vec<Stopped<'p>>,
}

pub fn plan<'p>(
    workspace: &Workspace<'_>,
    project: &'p Project,
    neighbours: Neighbours,
) -> PlannedProject<'p> {
    plan_after(workspace, project, neighbours, &PlannedProject::default())
}

/// Plans a second deploy, which starts from what the `earlier` one has placed.
pub fn plan_after<'p>(
    workspace: &Workspace<'_>,
    project: &'p Project,
    neighbours: Neighbours,
    earlier: &PlannedProject<'_>,
) -> PlannedProject<'p> {
    let mut loaded = LoadedProject::default();
    loaded.load(workspace, project, |member| member.is_chosen);
    let mut chosen = loaded.deployments.iter();
    let has_others = project.deployments.iter().any(|member| !member.is_chosen);
    if has_others
        && (neighbours == Neighbours::All || chosen.any(|one| plan::may_be_joined(&one.plan_input)))
    {
        loaded.load(workspace, project, |member| !member.is_chosen);
    }
    let uses = Arc::new(uses::of(workspace, &loaded.deployments, &loaded.stopped));
    let needed = loaded.supply_neighbours(workspace);

    for deployment in &mut loaded.deployments {
        if let Some(plan) = earlier.plan_of(project, deployment) {
            DeployedState::after(plan).apply_to(&mut deployment.plan_input);
        }
    }
    let mut plan_inputs = Vec::new();
    for (deployment, &is_needed) in loaded.deployments.iter().zip(&needed) {
        if is_needed {
            plan_inputs.push(&deployment.plan_input);
        }
    }
    let plans = plan::place(&plan_inputs)
        .collect_providers()
        .resolve_links();

    let mut plans = plans.into_iter();
    let mut planned = Vec::new();
    let mut neighbours = Vec::new();
    let mut joined = Vec::new();
    for (loaded, is_needed) in loaded.deployments.into_iter().zip(needed) {
        let plan = if is_needed { plans.next() } else { None };
        match plan {
            Some(plan) if loaded.member.is_chosen => planned.push(Planned {
                loaded,
                plan,
                skipped_groups: HashSet::new(),
                uses: Arc::clone(&uses),
            }),
            plan => {
                joined.extend(plan.map(|plan| (&loaded.member.name, plan)));
                neighbours.push(loaded);
            }
        }
    }
    loaded.stopped.retain(|stopped| stopped.member.is_chosen);
    PlannedProject {
        planned,
        stopped: loaded.stopped,
        neighbours,
        joined,
    }
}

impl<'p> LoadedProject<'p> {
    fn load(
        &mut self,
        workspace: &Workspace<'_>,
        project: &'p Project,
        is_wanted: fn(&ProjectDeployment) -> bool,
    ) {
        let numbered = project.deployments.iter().enumerate();
        let wanted: Vec<(usize, &ProjectDeployment)> =
            numbered.filter(|(_, member)| is_wanted(member)).collect();
        let results: Vec<Result<Loaded<'p>, Error>> = wanted
            .par_iter()
            .map(|&(position, member)| load(workspace, DeploymentId(position), member))
            .collect();
        for ((_, member), result) in wanted.into_iter().zip(results) {
            match result {
                Ok(loaded) => self.deployments.push(loaded),
                Err(error) => self.stopped.push(Stopped { member, error }),
            }
        }
        self.deployments.sort_by_key(|loaded| loaded.plan_input.id);
    }

    /// Says which deployments must be planned, and opens or fetches their releases.
    fn supply_neighbours(&mut self, workspace: &Workspace<'_>) -> Vec<bool> {
        let plan_inputs: Vec<&PlanInput> =
            self.deployments.iter().map(|one| &one.plan_input).collect();
        let chosen: Vec<bool> = self
            .deployments
            .iter()
            .map(|one| one.member.is_chosen)
            .collect();
        let needed = plan::needed_for(&plan_inputs, &chosen);

        let mut unread: Vec<&ProjectDeployment> =
            self.stopped.iter().map(|one| one.member).collect();
        for (loaded, &is_needed) in self.deployments.iter_mut().zip(&needed) {
            if is_needed && !loaded.member.is_chosen {
                // Without its releases it still takes its addresses.
                match workspace.releases(&loaded.member.inputs) {
                    Ok(releases) => loaded.plan_input.releases = releases,
                    Err(_) => unread.push(loaded.member),
                }
            }
            if is_needed {
                fetching::supply(workspace, loaded);
                deployed::use_uploaded_releases(&mut loaded.plan_input);
            }
        }
        for Loaded { plan_input, .. } in &mut self.deployments {
            for member in unread
                .iter()
                .filter(|member| member.director == plan_input.director)
            {
                plan_input.unread_deployments.extend(member.name.clone());
            }
        }
        needed
    }
}

impl<'p> PlannedProject<'p> {
    /// For a command that works on one deployment.
    pub fn only(&self) -> Result<&Planned<'p>, Error> {
        match self.stopped.first() {
            Some(stopped) => Err(stopped.to_error()),
            None => Ok(&self.planned[0]),
        }
    }

    /// What was typed is not quoted, since it may be `NAME=SECRET`.
    pub fn no_such_variable(&self, flag: &str, typed: &str) -> Error {
        let known: BTreeSet<&str> = self
            .planned
            .iter()
            .flat_map(|one| one.loaded.variable_names())
            .collect();
        let nearest = wording::names(wording::by_similarity(typed, known).iter().take(3));
        Error::usage(format!(
            "{flag} names no variable of the deployment; the nearest are {nearest}"
        ))
    }

    /// The plan of the same deployment as `later`, which is of `project`.
    fn plan_of(&self, project: &Project, later: &Loaded<'_>) -> Option<&Plan> {
        if later.member.is_chosen {
            return Some(&self.planned[self.position_of(project, later)?].plan);
        }
        let (_, plan) = self
            .joined
            .iter()
            .find(|(name, _)| **name == later.member.name)?;
        Some(plan)
    }

    /// Where `planned` has the same deployment as `later`, which is chosen in `project`. Two lone
    /// ones match whatever their names. One that has only a new name in the project file is
    /// known by its manifest's name.
    pub fn position_of(&self, project: &Project, later: &Loaded<'_>) -> Option<usize> {
        if self.planned.len() == 1 && self.stopped.is_empty() && project.chosen().count() == 1 {
            return Some(0);
        }
        let mut renamed = None;
        for (position, Planned { loaded, .. }) in self.planned.iter().enumerate() {
            let name = &loaded.member.name;
            if *name == later.member.name {
                return Some(position);
            }
            if loaded.plan_input.deployment.name == later.plan_input.deployment.name
                && loaded.member.director == later.member.director
                && project
                    .deployments
                    .iter()
                    .all(|member| member.name != *name)
            {
                renamed = renamed.or(Some(position));
            }
        }
        renamed
    }

    /// Every deployment that was read, and whose values may therefore reach a file.
    pub fn loaded(&self) -> impl Iterator<Item = &Loaded<'p>> {
        self.planned
            .iter()
            .map(|planned| &planned.loaded)
            .chain(&self.neighbours)
    }
}

impl Stopped<'_> {
    /// Without the findings that the deployment ignores.
    pub fn to_error(&self) -> Error {
        match Policy::of(self.member) {
            Ok(policy) => policy.apply_to_stop(&self.error),
            Err(error) => error,
        }
    }
}

impl Planned<'_> {
    /// What loading and planning ran into.
    pub(super) fn findings(&self) -> Vec<Diagnostic> {
        [&self.loaded.warnings[..], &self.plan.findings].concat()
    }

    pub(super) fn subject<'a>(&'a self, workspace: &'a Workspace<'_>) -> Subject<'a> {
        Subject {
            plan_input: &self.loaded.plan_input,
            plan: &self.plan,
            variables: &self.loaded.variables,
            documents: &self.loaded.documents,
            ops: &self.loaded.ops,
            project_uses: &self.uses,
            is_one_job: self.loaded.member.inputs.is_job_case
                || self.loaded.plan_input.deployment.values.is_some(),
            selection: &self.loaded.member.inputs.selection,
            skipped_groups: &self.skipped_groups,
            rubies: (!self.loaded.member.inputs.no_templates).then_some(&workspace.rubies),
            certificates: Default::default(),
            passed_scripts: Default::default(),
        }
    }
}
