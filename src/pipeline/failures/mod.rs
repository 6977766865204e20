//! Templates that failed, each placed at the property or job in the manifest and at its own line.

mod blame;

use std::collections::HashMap;

use crate::base::source::Span;
use crate::bosh::plan::{Resolution, properties};
use crate::bosh::release::Template;
use crate::diagnostic::{Diagnostic, Rule};
use crate::inputs::Selection;
use crate::render::{Evaluated, Run};
use crate::render::{Failure, Task};
use crate::rules::properties::schema::{how_to_set, place};
use crate::secrets::message::{cause, scrubbed, scrubbed_name};
use blame::Blame;

/// A failure after reading something unknown proves nothing, and is left to the caller.
pub fn failures(results: &[Evaluated<'_>], selection: &Selection) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for job @ Evaluated { task, .. } in results {
        let mut seen = std::collections::HashSet::new();
        for Run {
            template, outcome, ..
        } in job.distinct_runs().filter(
            |Run {
                 template, outcome, ..
             }| {
                outcome.unresolved.is_none() && selection.has_destination(&template.destination)
            },
        ) {
            // Instances may fail at one line with different words, which is still one fault.
            let failure = outcome.failure.iter().filter(|failure| {
                failure.rule != Rule::NotChecked
                    && seen.insert((&template.path, failure.line, &failure.property))
            });
            findings
                .extend(failure.map(|failure| {
                    finding(task, template, failure).in_job(&task.planned.identity)
                }));
        }
    }
    findings.extend(duplicate_identities(results));
    findings
}

fn finding(task: &Task<'_>, template: &Template, failure: &Failure) -> Diagnostic {
    let (planned, line) = (task.planned, template.line_span(failure.line.unwrap_or(1)));
    let at = |name: &str| {
        place(
            planned,
            &name.split('.').map(str::to_owned).collect::<Vec<_>>(),
        )
    };
    let is_declared = |name: &str| {
        task.job.properties.keys().any(|declared| {
            properties::is_within(declared, name) || properties::is_within(name, declared)
        })
    };
    let finding = match (failure.rule, &failure.property) {
        (Rule::PropertyMissing, Some(name)) if is_declared(name) => {
            let others = if failure.message.is_empty() {
                String::new()
            } else {
                format!(" (or {})", scrubbed(task, &failure.message))
            };
            let name = scrubbed_name(task, name);
            at(&name)
                .finding(
                    failure.rule,
                    format!("`{name}`{others} is required by job `{}`", task.job.name),
                )
                .with_help(how_to_set(planned, &name))
                .with_property(name)
        }
        (Rule::PropertyMissing, Some(name)) => {
            let name = scrubbed_name(task, name);
            let finding = at(&name).finding(
                Rule::TemplateFailed,
                format!(
                    "job `{}` reads `{name}`, which its spec does not declare",
                    task.job.name
                ),
            );
            finding
                .with_help("a template sees only declared properties: add it to the spec")
                .suggesting(&name, task.job.properties.keys().map(String::as_str))
        }
        _ => {
            let why = cause(task, failure);
            let message = format!(
                "cannot render {} of job `{}`: {why}",
                template.destination, task.job.name
            );
            let blame = Blame::new(task, failure, line.text());
            let named = failure
                .property
                .as_deref()
                .map(|name| (name, at(name).clone()));
            match (
                named
                    .or_else(|| blame.inner_key())
                    .or_else(|| blame.property().map(|name| (name, at(name).clone()))),
                blame.reads().next(),
            ) {
                (Some((name, place)), _) => {
                    place.finding(failure.rule, message).with_property(name)
                }
                (None, Some((name, value))) => planned
                    .entry
                    .name
                    .finding(failure.rule, message)
                    .with_related(&value.span, format!("`{name}` was read last")),
                (None, None) => planned.entry.name.finding(failure.rule, message),
            }
        }
    };
    let finding = provider(task, failure)
        .into_iter()
        .fold(finding, |finding, job| {
            finding.with_related(job, "this job provides the link")
        });
    let may_be_unsupplied = failure.rule == Rule::LinkMissing
        && planned
            .links
            .values()
            .any(|link| matches!(link.resolution, Resolution::PresumedAbsent));
    let finding = if may_be_unsupplied {
        finding.with_help("its provider may be in a release that is not supplied")
    } else {
        finding
    };
    finding.with_related(&line, "in this template")
}

/// Where the manifest names the job behind the link that lacks a property.
fn provider<'a>(task: &Task<'a>, failure: &Failure) -> Option<&'a Span> {
    match &task.planned.links.get(failure.link.as_ref()?)?.resolution {
        Resolution::Provider {
            job: Some(_),
            place,
            ..
        } => Some(place),
        _ => None,
    }
}

fn duplicate_identities(results: &[Evaluated<'_>]) -> Vec<Diagnostic> {
    let mut owners: HashMap<&(String, String), (&Task<'_>, usize)> = HashMap::new();
    let mut findings = Vec::new();
    for job @ Evaluated { task, .. } in results {
        let known = job
            .runs()
            .filter(|Run { outcome, .. }| outcome.unresolved.is_none());
        let clashes = known
            .flat_map(
                |Run {
                     instance, outcome, ..
                 }| {
                    outcome
                        .identities
                        .iter()
                        .map(move |identity| (instance.index, identity))
                },
            )
            .filter_map(|(index, identity)| {
                let (first, first_index) = *owners.entry(identity).or_insert((task, index));
                let message = format!(
                    "instances `{}/{first_index}` and `{}/{index}` would have the same {}",
                    first.group.group.name, task.group.group.name, identity.0
                );
                (first_index != index || !std::ptr::eq(first.group, task.group)).then(|| {
                    let finding = task
                        .planned
                        .entry
                        .name
                        .finding(Rule::DuplicateIdentity, message)
                        .with_help("give each its own, with --instances or with -v on each VM");
                    if std::ptr::eq(first, task) {
                        finding
                    } else {
                        finding.with_related(first.planned.entry.name.span(), "the other")
                    }
                })
            });
        findings.extend(
            clashes
                .collect::<Vec<_>>()
                .into_iter()
                .next()
                .map(|finding| finding.in_job(&task.planned.identity)),
        );
    }
    findings
}
