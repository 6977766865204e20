//! Applies each job's `properties_schema.json`.

use crate::bosh::plan::PlannedJob;
use crate::bosh::plan::properties::{self, Lookup};
use crate::bosh::release::Job;
use crate::bosh::release::schema::Violation;
use crate::diagnostic::{Diagnostic, Rule, wording};
use crate::rules::Subject;
use crate::yaml::Node;

pub fn check(subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
    // The Director applies a schema just before it renders, so not to a group without instances.
    for (_, planned) in subject
        .plan
        .jobs()
        .filter(|(group, _)| !group.instances.is_empty())
    {
        findings.extend(
            planned
                .job()
                .into_iter()
                .flat_map(|job| violations(planned, job, &planned.properties)),
        );
    }
}

/// `bound` are the properties of `planned` as `job` declares them.
pub fn violations(planned: &PlannedJob, job: &Job, bound: &Node) -> Vec<Diagnostic> {
    let Some(schema) = &job.schema else {
        return Vec::new();
    };
    let found = match schema.violations(bound, &planned.release) {
        Ok(violations) => violations
            .into_iter()
            .filter_map(|violation| finding(planned, violation))
            .collect(),
        Err(fault) => vec![fault],
    };
    found
        .into_iter()
        .map(|finding| finding.in_job(&planned.identity))
        .collect()
}

fn finding(planned: &PlannedJob, violation: Violation) -> Option<Diagnostic> {
    let name = violation.path.join(".");
    // Binding has reported the scalar that stands in the way.
    if matches!(properties::lookup(&planned.given, &name), Lookup::Blocked(node, _) if node.as_list().is_none())
        && violation.rule == Rule::PropertyMissing
    {
        return None;
    }
    let subject = if name.is_empty() {
        "the set of properties".to_owned()
    } else {
        format!("`{name}`")
    };
    let finding = place(planned, &violation.path)
        .finding(violation.rule, format!("{subject} {}", violation.fault));
    let help = violation
        .help
        .or_else(|| (violation.rule == Rule::PropertyMissing).then(|| how_to_set(planned, &name)));
    Some(
        help.into_iter()
            .fold(finding, Diagnostic::with_help)
            .with_property(name),
    )
}

/// The value at `path`, else a misspelling of the missing key, else the key below which it belongs, else the job.
pub fn place<'a>(planned: &'a PlannedJob, path: &[String]) -> &'a Node {
    let (mut node, mut nearest) = (
        &planned.given,
        planned
            .entry
            .node
            .entry("properties")
            .map_or(&planned.entry.name.node, |(key, _)| key),
    );
    for (depth, step) in path.iter().enumerate() {
        let item = || {
            step.parse::<usize>()
                .ok()
                .and_then(|index| node.items().get(index))
                .map(|item| (item, item))
        };
        let Some((key, value)) = node.entry(step).or_else(item) else {
            return misspelling(planned, node, &path[..=depth]).unwrap_or(nearest);
        };
        (node, nearest) = (value, key);
    }
    node.or_key(nearest)
}

/// The undeclared key of `map` that is most like the last step of `path`.
fn misspelling<'a>(planned: &PlannedJob, map: &'a Node, path: &[String]) -> Option<&'a Node> {
    let (wanted, parents) = path.split_last()?;
    let job = planned.job()?;
    let is_declared = |key: &str| {
        let name: String = parents
            .iter()
            .map(|parent| format!("{parent}."))
            .chain([key.to_owned()])
            .collect();
        job.properties
            .keys()
            .any(|declared| properties::is_within(declared, &name))
    };
    let strays = map
        .entries()
        .filter_map(|(key, _)| key.as_str())
        .filter(|key| !is_declared(key));
    Some(map.entry(wording::nearest(wanted, strays)?)?.0)
}

pub fn how_to_set(planned: &PlannedJob, name: &str) -> String {
    let description = planned
        .job()
        .and_then(|job| job.properties.get(name))
        .map(|property| {
            property
                .description
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" ")
        });
    let advice = format!(
        "set it under the `properties` of job `{}`",
        planned.entry.name
    );
    description
        .filter(|text| !text.is_empty())
        .map_or(advice.clone(), |text| format!("{advice}. {text}"))
}
