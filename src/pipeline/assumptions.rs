//! Notes on what was assumed, because only a Director knows it.

use indexmap::{IndexMap, IndexSet};

use crate::bosh::Target;
use crate::bosh::interpolate::whole_reference;
use crate::bosh::manifest::{Addon, CloudConfig, Deployment, Name, NetworkKind, Stemcell, Subnet};
use crate::bosh::plan;
use crate::bosh::plan::{LinkResolution, PlanInput};
use crate::bosh::release::Engine;
use crate::diagnostic::{Diagnostic, Rule, Topic, wording};
use crate::render::{Evaluated, Task};

const DIRECTOR_RUBY: u32 = 4;

pub fn of_plan(plan_input: &PlanInput) -> Vec<Diagnostic> {
    if plan_input.deployment.target == Target::CreateEnv {
        return dynamic_address(&plan_input.deployment);
    }
    if plan_input.deployment.is_sketch {
        return Vec::new();
    }
    let mut notes = guessed_stemcell_os(&plan_input.deployment);
    if let Some(cloud) = &plan_input.cloud {
        notes.extend(cloud_config_gaps(cloud, plan_input.on_director.is_some()));
        return notes;
    }
    let message =
        "without a cloud config, VM types, disk types, networks and AZs are taken on trust";
    notes.push(assumed("cloud config", message).with_help("pass --cloud-config"));
    notes
}

fn dynamic_address(deployment: &Deployment) -> Vec<Diagnostic> {
    let mut groups = deployment.groups.iter();
    if !groups.any(|group| plan::has_dynamic_address(deployment, group)) {
        return Vec::new();
    }
    let message = "on a dynamic network only the VM knows its address, so it comes from a documentation range";
    vec![assumed("addresses", message)]
}

fn guessed_stemcell_os(deployment: &Deployment) -> Vec<Diagnostic> {
    let mut notes = Vec::new();
    if !deployment.addons.iter().any(Addon::filters_by_os) {
        return notes;
    }
    for entry in deployment.root.items_of("stemcells") {
        if let Some(name) = Name::at(entry, "name")
            && !Stemcell(entry).states_its_os()
        {
            let message =
                format!("to place addons, the OS of stemcell `{name}` is taken from its name");
            notes.push(
                name.finding(Rule::AssumedValue, message)
                    .with_help("add its `os`"),
            );
        }
    }
    notes
}

/// Notes on keys that the Director requires, but that may come from another cloud config or be
/// waived by its settings.
fn cloud_config_gaps(cloud: &CloudConfig, has_all_configs: bool) -> Vec<Diagnostic> {
    let mut notes = Vec::new();
    if !has_all_configs
        && cloud
            .files
            .iter()
            .all(|file| file.get("compilation").is_none())
    {
        let message = "no cloud config here has `compilation`, so another is taken to have it";
        notes.push(assumed("compilation", message).with_help("pass every cloud config"));
    }
    for network in &cloud.networks {
        if network.kind == NetworkKind::Manual && network.subnets.iter().any(lacks_gateway) {
            let message = format!(
                "a subnet of network `{}` has no `gateway`, so the Director is taken to allow that",
                network.name
            );
            let note = network.name.finding(Rule::AssumedValue, message);
            notes.push(note.with_help("add one, or set `director.ignore_missing_gateway`"));
        }
    }
    notes
}

fn lacks_gateway(subnet: &Subnet) -> bool {
    subnet.node.get("range").is_some() && subnet.node.get("gateway").is_none()
}

/// The assumptions that may show in the rendered files.
pub fn of_files(
    plan_input: &PlanInput,
    jobs: &[Evaluated<'_>],
    ruby_version: Option<&str>,
) -> Vec<Diagnostic> {
    if plan_input.deployment.target == Target::CreateEnv {
        return dynamic_address(&plan_input.deployment);
    }
    let mut notes = guessed_stemcell_os(&plan_input.deployment);
    if plan_input.cloud.is_none() && jobs.iter().any(reads_addresses) {
        let message = "without a cloud config, addresses come from the documentation ranges, \
                       and a disk type has 1024 MB";
        let help = "pass --cloud-config, and --instances for a deployment that exists";
        notes.push(assumed("addresses", message).with_help(help));
    }
    if jobs.iter().any(|job| reads_dns_numbers(plan_input, job)) {
        let message =
            "the numbers in DNS names are those of a Director that has deployed nothing else";
        let help =
            "where they matter, give the link by hand under `consumes`, with its real `address`";
        notes.push(assumed("DNS numbers", message).with_help(help));
    }
    for job in jobs {
        notes.extend(absent_links(&job.task));
    }
    if let Some(version) = ruby_version
        && is_older_than_the_directors(version)
        && jobs.iter().any(|job| job.task.job.engine == Engine::Erb)
    {
        let message = format!(
            "Ruby {version} is older than the Director's {DIRECTOR_RUBY}.0, \
             so printed hashes and empty lists in pretty JSON may differ"
        );
        notes.push(
            Diagnostic::without_span(Rule::RubyVersion, message).with_help("pass --ruby PATH"),
        );
    }
    notes
}

/// One note for each variable of which some template accepts only certain values.
pub fn of_stand_ins(jobs: &[Evaluated<'_>]) -> Vec<Diagnostic> {
    let mut templates: IndexMap<&str, (&Task<'_>, IndexSet<String>)> = IndexMap::new();
    for job in jobs {
        for run in job
            .distinct_runs()
            .filter(|run| run.outcome.failure.is_none())
        {
            for unknown in run.outcome.choices.keys() {
                let (_, own) = templates
                    .entry(unknown)
                    .or_insert((&job.task, IndexSet::new()));
                own.insert(format!(
                    "{}/{}",
                    job.task.job.name, run.template.destination
                ));
            }
        }
    }
    let mut notes = Vec::new();
    for (unknown, (first, own)) in templates {
        let Some(reference) = whole_reference(unknown) else {
            continue;
        };
        let message = format!(
            "variable `{}` is taken to be a value that passes {}",
            reference.name,
            wording::names(own)
        );
        let note = first
            .planned
            .entry
            .name
            .finding(Rule::AssumedValue, message);
        notes.push(note.about(Topic::Variable(reference.name.to_owned())));
    }
    notes
}

fn assumed(what: &'static str, message: &str) -> Diagnostic {
    Diagnostic::without_span(Rule::AssumedValue, message).about(Topic::Assumption(what))
}

fn reads_addresses(job: &Evaluated<'_>) -> bool {
    job.distinct_runs().any(|run| run.outcome.used_addresses)
}

/// Short DNS names contain numbers that the Director assigns. A link has short names if its
/// provider's deployment uses them, and that may be another deployment.
fn reads_dns_numbers(plan_input: &PlanInput, job: &Evaluated<'_>) -> bool {
    if job.distinct_runs().any(|run| run.outcome.used_az_numbers) {
        return true;
    }
    let mut has_short_names = plan_input.deployment.features.short_dns;
    for link in job.task.planned.links.values() {
        let feature = link.content.get("use_short_dns_addresses");
        has_short_names |= feature.is_some_and(|feature| feature.as_bool() == Some(true));
    }
    has_short_names && reads_addresses(job)
}

fn absent_links(task: &Task<'_>) -> Vec<Diagnostic> {
    let mut notes = Vec::new();
    for (name, link) in &task.planned.links {
        if matches!(link.resolution, LinkResolution::PresumedAbsent) {
            let message = format!(
                "the optional link `{name}` of job `{}` is taken to be absent, \
                 though a release that is not supplied may provide it",
                task.job.name
            );
            let note = task.planned.entry.name.finding(Rule::AssumedValue, message);
            notes.push(
                note.with_help("supply every release, or set the link to `nil`")
                    .about(Topic::Link(name.clone()))
                    .in_job(&task.planned.identity),
            );
        }
    }
    notes
}

fn is_older_than_the_directors(version: &str) -> bool {
    let major = version.split('.').next().unwrap_or_default();
    major.parse().is_ok_and(|major: u32| major < DIRECTOR_RUBY)
}
