//! Whether the supplied releases are the manifest's, and fit on one VM.

use std::collections::HashMap;

use crate::bosh::manifest::Name;
use crate::bosh::plan::{PlannedGroup, PlannedJob, World};
use crate::diagnostic::{Diagnostic, Rule, wording};
use crate::rules::Subject;

pub fn check(subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
    let world = subject.world;
    let listed: Vec<Name> = world
        .deployment
        .releases()
        .filter_map(|entry| Name::at(entry, "name"))
        .collect();
    findings.extend(listed.iter().filter_map(|name| other_version(world, name)));
    if let Some(first) = listed.first().filter(|_| listed.iter().all(Name::is_known)) {
        for release in world.releases.named.iter().filter(|release| {
            !listed.iter().any(|name| name.as_str() == release.name)
                && !subject.project_uses.has_release(&release.path)
        }) {
            let message = format!(
                "{} is supplied as release `{}`, which the manifest does not list",
                release.path.display(),
                release.name
            );
            let help = format!(
                "name it with --release NAME=PATH; listed are: {}",
                wording::names(&listed)
            );
            findings.push(
                Diagnostic::new(Rule::ReleaseMismatch, first.span(), message).with_help(help),
            );
        }
    }
    findings.extend(
        subject
            .plan
            .groups
            .iter()
            .flat_map(|group| package_conflicts(world, group)),
    );
}

fn other_version(world: &World, name: &Name) -> Option<Diagnostic> {
    let wanted = world
        .deployment
        .release_version(name)
        .filter(Name::is_known)?;
    let release = world.release(name)?;
    let actual = release.version.as_deref()?;
    let fits = wanted.as_str().strip_suffix("latest").map_or(
        actual == wanted.as_str() || wanted.as_str() == "create",
        |series| actual.starts_with(series),
    );
    let message = format!(
        "the manifest names version `{wanted}` of `{name}`, but {} is version `{actual}`",
        release.path.display()
    );
    (!fits).then(|| {
        wanted
            .finding(Rule::ReleaseMismatch, message)
            .with_help("supply that version, or the files may differ from a deploy's")
    })
}

fn package_conflicts(world: &World, group: &PlannedGroup) -> Vec<Diagnostic> {
    let mut first_use: HashMap<&str, (&String, &PlannedJob)> = HashMap::new();
    let mut findings = Vec::new();
    for planned in &group.jobs {
        let Some((job, release)) = planned.job().zip(
            planned
                .entry
                .release
                .as_ref()
                .and_then(|name| world.release(name)),
        ) else {
            continue;
        };
        for (package, identity) in job
            .spec
            .items_of("packages")
            .iter()
            .filter_map(|package| release.packages.get_key_value(package.as_str()?))
        {
            let (first_identity, first) = *first_use.entry(package).or_insert((identity, planned));
            if first_identity != identity {
                let message = format!(
                    "jobs `{}` and `{}` need different packages named `{package}`",
                    first.entry.name, planned.entry.name
                );
                let finding = planned
                    .entry
                    .name
                    .finding(Rule::PackageConflict, message)
                    .with_related(first.entry.name.span(), "the other job");
                findings.push(finding.with_help("put them in different instance groups"));
            }
        }
    }
    findings
}
