//! Notes on what was assumed, because only a Director knows it.

use crate::bosh::plan::Resolution;
use crate::bosh::release::Engine;
use crate::diagnostic::{Diagnostic, Rule};
use crate::render::Task;
use crate::render::{Evaluated, Run};
use crate::rules::{Depth, Subject};

const DIRECTOR_RUBY: u32 = 4;

pub fn assumptions(
    subject: &Subject<'_>,
    results: &[Evaluated<'_>],
    ruby_version: Option<&str>,
    depth: Depth,
) -> Vec<Diagnostic> {
    let (world, mut notes) = (subject.world, Vec::new());
    let tasks = || results.iter().map(|job| &job.task);
    let sees_addresses =
        |task: &Task<'_>| {
            task.job.mentions_spec()
                || task.job.templates.iter().any(|template| {
                    template.mentions(".address") || template.mentions(".instances")
                })
        };
    let mut note = |message: &str, help: &str| {
        notes.push(Diagnostic::unplaced(Rule::AssumedValue, message).with_help(help))
    };
    if world.cloud.is_none() && depth == Depth::Lint && !world.deployment.is_sketch {
        note(
            "without a cloud config, VM types, disk types, networks and AZs are taken on trust",
            "pass --cloud-config",
        );
    }
    if depth == Depth::Lint {
        return notes;
    }
    if world.cloud.is_none() && tasks().any(sees_addresses) {
        note(
            "without a cloud config, addresses come from the documentation ranges, and a disk type has 1024 MB",
            "pass --cloud-config, and --instances for a deployment that exists",
        );
    }
    let used_az_numbers = results.iter().any(|job| {
        job.runs()
            .any(|Run { outcome, .. }| outcome.used_az_numbers)
    });
    if used_az_numbers || (world.deployment.features.short_dns && tasks().any(sees_addresses)) {
        note(
            "the numbers in DNS names are those of a Director that has deployed nothing else",
            "where they matter, give the link by hand under `consumes`, with its real `address`",
        );
    }
    for task in tasks() {
        for (name, _) in task
            .planned
            .links
            .iter()
            .filter(|(_, link)| matches!(link.resolution, Resolution::PresumedAbsent))
        {
            let message = format!(
                "the optional link `{name}` of job `{}` is taken to be absent, though a release that is not supplied may provide it",
                task.job.name
            );
            notes.push(
                task.planned
                    .entry
                    .name
                    .finding(Rule::AssumedValue, message)
                    .with_help("supply every release, or set the link to `nil`")
                    .in_job(&task.planned.identity),
            );
        }
    }
    let is_older = |version: &&str| {
        version
            .split('.')
            .next()
            .and_then(|major| major.parse::<u32>().ok())
            .is_some_and(|major| major < DIRECTOR_RUBY)
    };
    if let Some(version) = ruby_version
        .filter(is_older)
        .filter(|_| tasks().any(|task| task.job.engine == Engine::Erb))
    {
        let message = format!(
            "Ruby {version} is older than the Director's {DIRECTOR_RUBY}.0, so printed hashes and empty lists in pretty JSON may differ"
        );
        notes.push(Diagnostic::unplaced(Rule::RubyVersion, message).with_help("pass --ruby PATH"));
    }
    notes
}
