//! `jobsmith explain`: a rule's reference entry, or a job's properties and links.

mod usage;

use crate::bosh::plan::{Plan, PlannedJob, properties};
use crate::bosh::release::{Job, Property, Releases};
use crate::diagnostic::{Error, Rule, wording};

const RULE_REFERENCE: &str = include_str!("../../../docs/rules.md");

pub fn rule(name: &str) -> Option<String> {
    let name = Rule::named(name)?.name();
    let entry = RULE_REFERENCE
        .split("\n## ")
        .find(|entry| entry.lines().next() == Some(name))?;
    Some(format!("{}\n", entry.trim_end()))
}

/// The job of this name from the strongest release that has it.
pub fn find_job<'a>(releases: &'a Releases, name: &str) -> Result<&'a Job, Error> {
    match releases.all().find_map(|release| release.job(name)) {
        Some(loaded) => loaded
            .as_deref()
            .map_err(|faults| Error::invalid(faults.clone())),
        None => {
            let known = releases
                .all()
                .flat_map(|release| release.job_names())
                .chain(Rule::ALL.iter().map(|rule| rule.name()));
            let nearest = wording::names(wording::by_likeness(name, known).iter().take(3));
            Err(Error::usage(format!(
                "there is no job or rule `{name}`; the nearest are {nearest}. A job's release is supplied with --release"
            )))
        }
    }
}

/// Describes the job as the plan uses it, or else as the releases have it.
pub fn job(
    name: &str,
    property: Option<&str>,
    releases: &Releases,
    plan: Option<&Plan>,
) -> Result<String, Error> {
    let uses: Vec<&PlannedJob> = plan
        .into_iter()
        .flat_map(Plan::jobs)
        .map(|(_, planned)| planned)
        .filter(|planned| planned.entry.name.as_str() == name)
        .collect();
    let job = uses
        .iter()
        .find_map(|planned| planned.job())
        .map_or_else(|| find_job(releases, name), |job| Ok(job))?;
    if plan.is_some() && uses.is_empty() {
        return Err(Error::usage(format!(
            "the manifest does not use job `{name}`"
        )));
    }
    let is_wanted = |declared: &str| {
        property.is_none_or(|wanted| {
            properties::is_within(declared, wanted) || declared.ends_with(&format!(".{wanted}"))
        })
    };
    let mut sections: Vec<String> = job
        .properties
        .iter()
        .filter(|(name, _)| is_wanted(name))
        .map(|(name, property)| describe(job, name, property, &uses))
        .collect();
    match property {
        Some(wanted) if sections.is_empty() => {
            let nearest = wording::names(
                wording::by_likeness(wanted, job.properties.keys().map(String::as_str))
                    .iter()
                    .take(3),
            );
            return Err(Error::usage(format!(
                "job `{name}` has no property `{wanted}`; the nearest are {nearest}"
            )));
        }
        Some(_) => {}
        None => {
            sections.insert(0, overview(job));
            sections.extend(links(job, &uses));
        }
    }
    Ok(sections.join("\n"))
}

fn section(title: &str, lines: impl IntoIterator<Item = String>) -> String {
    let body: String = lines
        .into_iter()
        .flat_map(|text| {
            text.lines()
                .map(|line| format!("  {}\n", wording::printable(line)))
                .collect::<Vec<_>>()
        })
        .collect();
    format!("{}\n{body}", wording::printable(title))
}

fn overview(job: &Job) -> String {
    let description = job
        .spec
        .get("description")
        .and_then(|text| text.text())
        .map(String::from);
    section(
        &format!("job {}", job.name),
        description.into_iter().chain(
            job.templates
                .iter()
                .map(|template| format!("writes {}", template.destination)),
        ),
    )
}

fn describe(job: &Job, name: &str, property: &Property, uses: &[&PlannedJob]) -> String {
    let facts = job
        .schema
        .as_ref()
        .map(|schema| schema.describe(name))
        .unwrap_or_default();
    let required: Vec<String> = facts
        .required
        .into_iter()
        .filter(|_| property.default.is_null())
        .collect();
    let fields = [
        (
            "type",
            facts
                .kind
                .or_else(|| {
                    Some(
                        job.spec
                            .get("properties")?
                            .get(name)?
                            .get("type")?
                            .text()?
                            .into_owned(),
                    )
                })
                .unwrap_or_default(),
        ),
        ("values", facts.choices.join(", ")),
        (
            "default",
            if property.default.is_null() {
                String::new()
            } else {
                property.default.to_json().to_string()
            },
        ),
        ("required", required.join("; ")),
        ("renamed from", property.renamed_from.join(", ")),
    ];
    let fields = fields
        .into_iter()
        .filter(|(_, text)| !text.is_empty())
        .map(|(field, text)| format!("{field}: {text}"));
    section(
        name,
        [property.description.clone()]
            .into_iter()
            .chain(fields)
            .chain(
                uses.iter()
                    .map(|planned| usage::property(planned, name, property)),
            ),
    )
}

fn links(job: &Job, uses: &[&PlannedJob]) -> Vec<String> {
    let consumed = job.consumes.iter().map(|link| {
        let title = format!(
            "consumes {} (type {}{})",
            link.name,
            link.kind,
            if link.optional { ", optional" } else { "" }
        );
        section(
            &title,
            uses.iter()
                .filter_map(|planned| usage::link(planned, &link.name)),
        )
    });
    let provided = job.provides.iter().map(|link| {
        section(
            &format!("provides {} (type {})", link.name, link.kind),
            link.properties
                .iter()
                .map(|name| name.key_text().into_owned()),
        )
    });
    consumed.chain(provided).collect()
}
