//! `jobsmith diff`: what deploying NEW would do to a deployment that runs OLD.

pub mod changes;
mod files;
mod findings;
mod inputs;
mod inventory;
mod links;
mod pairs;
mod plan;
pub mod present;
mod result;
mod rotation;
mod sides;
pub mod specs;
mod unknowns;
mod unstable;
mod untouched;
mod values;

pub use changes::Change;
pub use inputs::DiffInputs;
use pairs::Pair;
pub use plan::Action;
pub use result::{Diff, DiffFormat, FileChange, InstanceChange, ProjectDiff, Status};
use sides::Sides;

use crate::base::progress::Progress;
use crate::diagnostic::{Diagnostic, Error};
use crate::inputs::Inputs;
use crate::inputs::project::Project;
use crate::pipeline::{self, Checked, Files, Findings, Neighbours, Policy, Work, Workspace};

/// For sides with one deployment each. OLD may have none.
pub fn run_one(inputs: &DiffInputs, progress: Progress<'_>) -> Result<Diff, Error> {
    if inputs.old.chosen().count() > 1 {
        inputs.old.only_chosen()?;
    }
    inputs.new.only_chosen()?;
    Ok(run(inputs, progress)?.deployments.remove(0))
}

pub fn run(inputs: &DiffInputs, progress: Progress<'_>) -> Result<ProjectDiff, Error> {
    let DiffInputs { old, new, .. } = inputs;
    let is_single = old.chosen().count() <= 1 && new.chosen().count() <= 1;
    if is_single {
        new.only_chosen()?;
    }
    for member in old.chosen().chain(new.chosen()) {
        Policy::of(member)?;
    }
    let workspace = Workspace::for_all(&[new, old], progress);
    let [old, new] = &[old, new].map(|side| pipeline::with_deployed_providers(&workspace, side));
    let mut first_deploy =
        workspace.starting_ruby(new, || pipeline::plan(&workspace, old, Neighbours::All));
    let mut converging = Project::clone(new);
    let mut second_deploy = pipeline::plan_after(&workspace, new, Neighbours::All, &first_deploy);
    if is_single
        && let Some(stopped) = first_deploy
            .stopped
            .first()
            .or(second_deploy.stopped.first())
    {
        return Err(stopped.to_error());
    }
    rotation::verify(&second_deploy)?;
    if rotation::adjust(
        &mut converging,
        &pairs::comparable(new, &first_deploy, &second_deploy),
    ) {
        second_deploy =
            pipeline::plan_after(&workspace, &converging, Neighbours::All, &first_deploy);
    }
    if inputs.skips_untouched_groups {
        pairs::skip_untouched_groups(new, &mut first_deploy, &mut second_deploy);
    }
    let pairs = pairs::comparable(new, &first_deploy, &second_deploy);
    verify_selection(&workspace, &pairs)?;
    let others = pairs::others(&pairs, &first_deploy, &second_deploy)?;

    let no_deployment = Project::of(Inputs::from_text("<nothing>", "instance_groups: []"));
    let nothing = pipeline::plan(&workspace, &no_deployment, Neighbours::All);
    let mut work = Vec::new();
    for pair in &pairs {
        work.extend([
            Work::of(pair.old.unwrap_or(nothing.only()?)),
            Work::of(pair.new),
        ]);
    }
    let checked = pipeline::check(&workspace, work, Files::Compared)?;
    let mut deployments = Vec::new();
    for (pair, checked) in pairs.iter().zip(checked.as_chunks().0) {
        deployments.push(compare(
            &workspace,
            checked,
            pair.old.is_none(),
            inputs.redact,
        )?);
    }
    deployments.extend(others);
    Ok(ProjectDiff {
        deployments,
        is_single,
    })
}

/// It is enough that one side of one deployment has what is selected.
fn verify_selection(workspace: &Workspace<'_>, pairs: &[Pair<'_>]) -> Result<(), Error> {
    let mut first_error = None;
    for planned in pairs
        .iter()
        .flat_map(|pair| [Some(pair.new), pair.old])
        .flatten()
    {
        match pipeline::verify_selection(workspace, planned) {
            Ok(()) => return Ok(()),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    first_error.map_or(Ok(()), Err)
}

fn compare(
    workspace: &Workspace<'_>,
    checked: &[Checked<'_>; 2],
    is_new: bool,
    redact: bool,
) -> Result<Diff, Error> {
    let [old, new] = checked.each_ref().map(|side| side.planned);
    let earlier_findings = if is_new {
        &[]
    } else {
        &checked[0].findings[..]
    };
    let mut findings = findings::to_report(earlier_findings, &checked[1].findings);
    let rendered = checked.each_ref().map(Checked::rendered_with_stand_ins);
    let sides = Sides::new(old, new, is_new, redact);
    let mut files = files::compare(workspace, &sides, checked, &rendered)?;
    let values = values::hidden(workspace, &sides, checked, &mut files);
    let [former, deployment] = sides.deployments();
    let is_of_values = deployment.values.is_some() && (is_new || former.values.is_some());
    let mut instances = Vec::new();
    if !is_of_values {
        instances = plan::changes(&sides, &files);
    }
    let policy = Policy::of(new.loaded.member)?;
    let refusals = Findings {
        of_rules: plan::refusals(&sides, &instances),
        ..Findings::default()
    };
    let is_complete = !findings.iter().any(Diagnostic::stops_render);
    findings.extend(policy.apply(refusals, Files::Compared));
    let mut unknown = unknowns::of(&sides, &instances, &files);
    unknown.extend(unstable::jobs(workspace, &checked[1])?);
    let mut skipped_groups = Vec::new();
    for group in new.plan.groups.iter().filter(|_| !is_of_values) {
        if new.skipped_groups.contains(group.name().as_str()) {
            skipped_groups.push(sides.shown(group.name()));
        }
    }
    Ok(Diff {
        name: new.loaded.member.name.clone(),
        deployment: is_new.then_some(Status::Added),
        unknown,
        links: links::changes(&sides),
        instances,
        files: files.changes,
        values,
        properties: specs::compare(old, new),
        releases: inventory::releases(&sides),
        stemcells: inventory::stemcells(&sides),
        variables: inventory::variables(&sides),
        skipped_groups,
        complete: is_complete,
        is_of_values,
        diagnostics: findings,
    })
}
