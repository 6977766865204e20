//! Holds a supplied ERB job, such as kubo's `cloud-provider`, against the built-in job of its name.
//!
//! The built-in schema applies to it, and each ini file that it or its consumers write must read back as ours does.

use crate::bosh::plan::{PlannedGroup, PlannedJob, Resolution, properties};
use crate::bosh::release::{BUILT_IN, Engine, Job};
use crate::diagnostic::{Diagnostic, Rule};
use crate::render::formats::escape::Syntax;
use crate::render::formats::gcfg;
use crate::render::{self, Outcome, Task};
use crate::render::{Evaluated, Run};
use crate::rules::Subject;
use crate::rules::properties::schema;
use crate::yaml::Node;

pub fn check(subject: &Subject<'_>, results: &[Evaluated<'_>]) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for (group, planned) in subject
        .plan
        .jobs()
        .filter(|(group, _)| !group.instances.is_empty())
    {
        let Some((theirs, ours)) = planned
            .job()
            .and_then(|theirs| Some((theirs, built_in_twin(theirs)?)))
        else {
            continue;
        };
        let bound = properties::bind(ours, &planned.given, None, &mut Vec::new());
        let applies = |finding: &Diagnostic| {
            let name = finding.property().unwrap_or_default();
            theirs.properties.keys().any(|declared| {
                if finding.kind() == Rule::PropertyMissing {
                    declared == name
                } else {
                    properties::is_within(name, declared)
                }
            })
        };
        findings.extend(
            schema::violations(planned, ours, &bound)
                .into_iter()
                .filter(applies),
        );
        findings.extend(misreadings(
            subject,
            group,
            &planned.with_properties(bound),
            ours,
            results,
        ));
    }
    findings
}

fn built_in_twin(theirs: &Job) -> Option<&'static Job> {
    let ours = BUILT_IN
        .job(Some(&theirs.name).filter(|_| theirs.engine == Engine::Erb)?)?
        .as_ref()
        .ok()?;
    ours.properties
        .keys()
        .any(|name| theirs.properties.contains_key(name))
        .then_some(ours)
}

fn misreadings(
    subject: &Subject<'_>,
    group: &PlannedGroup,
    planned: &PlannedJob,
    ours: &Job,
    results: &[Evaluated<'_>],
) -> Vec<Diagnostic> {
    let reference = render::evaluate_built_in(Task {
        plan: subject.plan,
        group,
        planned,
        job: ours,
        instances: group.instances.iter().take(1).collect(),
    });
    let entries = |outcome: &Outcome| {
        gcfg::read(&String::from_utf8_lossy(
            outcome.content.as_deref().unwrap_or_default(),
        ))
    };
    let is_consumer = |other: &PlannedJob| {
        other
            .links
            .values()
            .any(|link| matches!(&link.resolution, Resolution::Provider { job, .. } if *job == Some(planned.identity.id)))
    };
    let mut findings = Vec::new();
    for Run {
        template: wanted,
        outcome,
        ..
    } in reference
        .runs()
        .filter(|Run { template, .. }| Syntax::of(&template.destination) == Syntax::Ini)
    {
        let meant = entries(outcome);
        for job in results.iter().filter(|Evaluated { task, .. }| {
            task.planned.identity == planned.identity || is_consumer(task.planned)
        }) {
            for Run {
                template, outcome, ..
            } in job
                .distinct_runs()
                .filter(|Run { template, .. }| template.destination == wanted.destination)
            {
                let written = entries(outcome);
                for entry in &meant {
                    let read = written
                        .iter()
                        .find(|other| (&other.section, &other.key) == (&entry.section, &entry.key));
                    let finding =
                        read.and_then(|read| misread(planned, entry, read.value.as_deref()));
                    findings.extend(finding.map(|finding| {
                        finding
                            .with_related(&template.line_span(1), "this template writes it")
                            .in_job(&planned.identity)
                    }));
                }
            }
        }
    }
    findings
}

fn misread(planned: &PlannedJob, meant: &gcfg::Entry, read: Option<&str>) -> Option<Diagnostic> {
    let value = meant
        .value
        .as_deref()
        .filter(|value| Some(*value) != read)?;
    // Quoting by hand is the remedy, and has its own warning.
    if value.starts_with('"')
        && value.ends_with('"')
        && read.is_some()
        && gcfg::read(&format!("k={value}"))
            .first()
            .is_some_and(|entry| entry.value.as_deref() == read)
    {
        return None;
    }
    let mut sources = Vec::new();
    leaves_with(value, "", &planned.given, &mut sources);
    let (name, node) = sources
        .iter()
        .find(|(name, _)| name.ends_with(&meant.key))
        .or(sources.first())?;
    let effect = if read.is_some() {
        "reads another value"
    } else {
        "refuses the whole file"
    };
    let finding = node.finding(
        Rule::IniMisread,
        format!("the release's template writes `{name}` so that Kubernetes {effect}"),
    );
    Some(finding.with_help("choose a value without quotes, backslashes, `#`, `;`, line breaks and outer blanks, or use the built-in job").with_property(name))
}

fn leaves_with<'a>(text: &str, prefix: &str, map: &'a Node, found: &mut Vec<(String, &'a Node)>) {
    for (key, value) in map.entries() {
        let name = format!("{prefix}{}", key.key_text());
        leaves_with(text, &format!("{name}."), value, found);
        if !value.is_unknown() && value.text().as_deref() == Some(text) {
            found.push((name, value));
        }
    }
}
