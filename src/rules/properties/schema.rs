//! Properties that break their job's `properties_schema.json`.

use crate::bosh::plan::PlannedJob;
use crate::bosh::plan::properties::{self, Lookup};
use crate::bosh::release::Job;
use crate::bosh::release::schema::Violation;
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::manifest::missing_key;
use crate::rules::walk::{InputRule, JobVisit};
use crate::yaml::{Node, key_name};

#[derive(Default)]
pub struct SchemaViolation;

impl InputRule for SchemaViolation {
    fn visit_job(&mut self, job: &JobVisit<'_>, findings: &mut Vec<Diagnostic>) {
        // The Director applies a schema just before it renders.
        if job.has_instances() {
            findings.extend(violations(job.planned, job.spec, &job.planned.properties));
        }
    }
}

/// `bound` are the properties of `planned` as `job` declares them.
pub fn violations(planned: &PlannedJob, job: &Job, bound: &Node) -> Vec<Diagnostic> {
    let Some(schema) = &job.schema else {
        return Vec::new();
    };
    match schema.violations(bound, &planned.release) {
        Ok(violations) => violations
            .into_iter()
            .filter_map(|violation| finding(planned, violation))
            .collect(),
        Err(fault) => vec![fault],
    }
}

fn finding(planned: &PlannedJob, violation: Violation) -> Option<Diagnostic> {
    let name = violation.name;
    let is_missing = violation.rule == Rule::PropertyMissing;
    // `properties::bind` has already reported the scalar that is given in place of a parent map.
    if is_missing
        && let Lookup::Blocked(obstacle, _) =
            properties::lookup(&planned.given, &violation.path.join("."))
        && obstacle.as_list().is_none()
    {
        return None;
    }
    let node = place(planned, &violation.path);
    let message = if name.is_empty() {
        format!("the set of properties {}", violation.problem)
    } else {
        format!(
            "{} {}",
            key_name::path_phrase(&name, node),
            violation.problem
        )
    };
    let node = violation.key.as_ref().unwrap_or(node);
    let mut finding = node.finding(violation.rule, message);
    if let Some(help) = violation.help {
        finding = finding.with_help(help);
    } else if is_missing {
        finding = finding.with_help(how_to_set(planned, &name));
    }
    Some(finding.with_property(name))
}

/// Where to point for the property at `path`. For `db.port`:
///
/// | The job's `properties` | The place                         |
/// | ---------------------- | --------------------------------- |
/// | `{db: {port: 1}}`      | the `1`                           |
/// | `{db: {prot: 1}}`      | the key `prot`                    |
/// | `{db: {}}`             | the key `db`                      |
/// | `{}`                   | the key `properties`              |
/// | none                   | the job's name in the manifest    |
pub fn place<'a>(planned: &'a PlannedJob, path: &[String]) -> &'a Node {
    let mut node = &planned.given;
    let mut last_key = match planned.entry.node.entry("properties") {
        Some((key, _)) => key,
        None => &planned.entry.name.node,
    };
    for (depth, step) in path.iter().enumerate() {
        if let Some((key, value)) = node.entry(step) {
            last_key = key;
            node = value;
        } else if let Some(item) = item_at(node, step) {
            last_key = item;
            node = item;
        } else {
            return misspelling(planned, node, &path[..depth], step).unwrap_or(last_key);
        }
    }
    node.or_key(last_key)
}

fn item_at<'a>(list: &'a Node, step: &str) -> Option<&'a Node> {
    list.items().get(step.parse::<usize>().ok()?)
}

/// The undeclared key of `map`, which lies at `parents`, that is most like `wanted`.
fn misspelling<'a>(
    planned: &PlannedJob,
    map: &'a Node,
    parents: &[String],
    wanted: &str,
) -> Option<&'a Node> {
    let job = planned.job()?;
    let prefix: String = parents.iter().map(|parent| format!("{parent}.")).collect();
    missing_key::misspelling(map, wanted, |step| {
        declares_within(job, &format!("{prefix}{step}"))
    })
}

fn declares_within(job: &Job, parent: &str) -> bool {
    job.properties
        .keys()
        .any(|name| properties::is_within(name, parent))
}

/// The help for a missing property, with its description from the spec.
pub fn how_to_set(planned: &PlannedJob, name: &str) -> String {
    let advice = if planned.entry.is_cpi() {
        "set it under the `properties` of `cloud_provider`".to_owned()
    } else if planned.entry.is_values_file() {
        "set it in the values file".to_owned()
    } else {
        format!(
            "set it under the `properties` of job `{}`",
            planned.entry.name
        )
    };
    match planned.job().and_then(|job| description(job, name)) {
        Some(description) => format!("{advice}. {description}"),
        None => advice,
    }
}

/// The property's description in the spec, on one line.
pub fn description(job: &Job, name: &str) -> Option<String> {
    let words: Vec<&str> = job
        .properties
        .get(name)?
        .description
        .split_whitespace()
        .collect();
    (!words.is_empty()).then(|| words.join(" "))
}
