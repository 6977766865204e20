//! Turns failed templates into findings. Each points at a property or job in the manifest, and at
//! the template's line.

mod blame;
mod identities;

use std::collections::HashSet;

use blame::{Blame, Suspect};

use crate::base::source::Span;
use crate::bosh::plan::{LinkResolution, PlannedJob};
use crate::bosh::release::Template;
use crate::diagnostic::{Diagnostic, Rule, Topic};
use crate::inputs::Selection;
use crate::render::{Evaluated, Failure, Task};
use crate::rules::properties::schema::{description, how_to_set, place};
use crate::secrets::message::{cause, scrubbed, scrubbed_name};
use crate::yaml::Node;

/// Skips failures that an unknown value may have caused. The caller counts them as not checked, or
/// reports the missing input.
pub fn of_templates(jobs: &[Evaluated<'_>], selection: &Selection) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for job in jobs {
        // Instances may fail at one line with different words, which is still one fault.
        let mut seen = HashSet::new();
        for run in job.distinct_runs() {
            let (template, outcome) = (run.template, run.outcome);
            if let Some(failure) = &outcome.failure
                && failure.rule != Rule::NotChecked
                && outcome.unresolved.is_none()
                && selection.has_destination(&template.destination)
                && seen.insert((&template.path, failure.line, &failure.property))
            {
                findings.push(finding(&job.task, template, failure));
            }
        }
    }
    findings.extend(identities::duplicates(jobs));
    findings
}

fn finding(task: &Task<'_>, template: &Template, failure: &Failure) -> Diagnostic {
    let line = template.line_span(failure.line.unwrap_or(1));
    let mut finding = match (failure.rule, &failure.property) {
        (Rule::PropertyMissing, Some(name)) if task.job.declares(name) => {
            unset_property(task, name, failure)
        }
        (Rule::PropertyMissing, Some(name)) => undeclared_property(task, name, failure),
        _ => other_failure(task, template, failure, &line),
    };
    if let Some(provider) = provider(task, failure) {
        finding = finding.with_related(provider, "this job provides the link");
    }
    let mut links = task.planned.links.values();
    if failure.rule == Rule::LinkMissing
        && links.any(|link| matches!(link.resolution, LinkResolution::PresumedAbsent))
    {
        finding = finding.with_help("its provider may be in a release that is not supplied");
    }
    finding
        .with_related(&line, "in this template")
        .in_job(&task.planned.identity)
}

fn place_of<'a>(planned: &'a PlannedJob, name: &str) -> &'a Node {
    let steps: Vec<String> = name.split('.').map(str::to_owned).collect();
    place(planned, &steps)
}

fn unset_property(task: &Task<'_>, name: &str, failure: &Failure) -> Diagnostic {
    let name = scrubbed_name(task, failure, name);
    let mut subject = format!("`{name}`");
    if !failure.message.is_empty() {
        subject += &format!(" (or {})", scrubbed(task, failure, &failure.message));
    }
    let message = format!("{subject} is required by job `{}`", task.job.name);
    let finding = place_of(task.planned, &name).finding(Rule::PropertyMissing, message);
    finding
        .with_help(how_to_set(task.planned, &name))
        .with_property(name)
}

fn undeclared_property(task: &Task<'_>, name: &str, failure: &Failure) -> Diagnostic {
    let name = scrubbed_name(task, failure, name);
    let job = task.job;
    let message = format!(
        "job `{}` reads `{name}`, which its spec does not declare",
        job.name
    );
    place_of(task.planned, &name)
        .finding(Rule::TemplateFailed, message)
        .with_help("a template sees only declared properties: add it to the spec")
        .suggesting(&name, job.properties.keys().map(String::as_str))
        .about(Topic::Property(name))
}

fn other_failure(
    task: &Task<'_>,
    template: &Template,
    failure: &Failure,
    line: &Span,
) -> Diagnostic {
    let planned = task.planned;
    let destination = &template.destination;
    let mut message = format!(
        "cannot render {destination} of job `{}`: {}",
        task.job.name,
        cause(task, failure)
    );
    let blame = Blame::new(task, failure, line.text());
    let finding = if let Some(name) = &failure.property {
        let name = scrubbed_name(task, failure, name);
        place_of(planned, &name)
            .finding(failure.rule, message)
            .with_property(name)
    } else if let Some(suspect) = blame.suspect() {
        message += &demand(&suspect, failure, &message);
        let mut finding = suspect.node.finding(failure.rule, message);
        if let Some(description) = description(task.job, suspect.property) {
            finding = finding.with_help(format!("the spec says: {description}"));
        }
        finding.with_property(suspect.property)
    } else if let Some(last) = blame.reads().first() {
        let finding = planned.entry.name.finding(failure.rule, message);
        finding.with_related(
            &last.node.span,
            format!("`{}` was read last", last.property),
        )
    } else {
        planned.entry.name.finding(failure.rule, message)
    };
    let finding = finding.about(Topic::Template(destination.clone()));
    match failure.rule {
        Rule::TemplateFailed => finding.with_suspects(failure.reads.clone()),
        _ => finding,
    }
}

/// Ends a message with the property at fault and what it must be, as far as the message lacks them.
fn demand(suspect: &Suspect<'_>, failure: &Failure, message: &str) -> String {
    let name = suspect.property;
    match &failure.wanted {
        Some(wanted) if suspect.is_whole => format!("; `{name}` must be {wanted}"),
        Some(wanted) => format!("; a value in `{name}` must be {wanted}"),
        None if message.contains(name) => String::new(),
        None => format!("; see `{name}`"),
    }
}

/// Where the manifest names the job behind the link that lacks a property.
fn provider<'a>(task: &Task<'a>, failure: &Failure) -> Option<&'a Span> {
    match &task.planned.links.get(failure.link.as_ref()?)?.resolution {
        LinkResolution::Provider {
            job: Some(_),
            place,
            ..
        } => Some(place),
        _ => None,
    }
}
