//! `jobsmith release docs`: a Markdown reference of a release's jobs.

use std::path::Path;

use super::markdown::{code, codes, prose};
use super::needs::{JobNeeds, TemplateReader};
use crate::bosh::release::{Job, Property};
use crate::diagnostic::Error;

const HEAD: &str = "# Property reference

`jobsmith release docs` makes this page from the jobs' specs, schemas and templates.
";

pub fn run(path: &Path, reader: &mut TemplateReader) -> Result<String, Error> {
    let mut text = HEAD.to_owned();
    for job in super::jobs(path)?.values() {
        text += &of_job(job, &reader.needs_of(job));
    }
    Ok(text)
}

fn of_job(job: &Job, needs: &JobNeeds<'_>) -> String {
    let mut paragraphs = vec![format!("## {}", prose(&job.name))];
    paragraphs.extend(
        job.spec
            .get_non_null("description")
            .map(|text| prose(&text.key_text())),
    );
    paragraphs.push(format!(
        "Files: {}.",
        codes(job.templates.iter().map(|template| &template.destination))
    ));
    let packages = job.spec.items_of("packages");
    if !packages.is_empty() {
        paragraphs.push(format!(
            "Packages: {}.",
            codes(packages.iter().map(|name| name.key_text()))
        ));
    }
    let properties = job
        .properties
        .iter()
        .map(|(name, property)| property_row(job, needs, name, property));
    paragraphs.extend(table(
        ["Property", "Default", "Description"],
        properties.collect(),
    ));
    let mut links = Vec::new();
    for link in &job.consumes {
        let role = if link.optional {
            "Consumed, optional"
        } else {
            "Consumed"
        };
        links.push([code(&link.name), code(&link.kind), role.to_owned()]);
    }
    for link in &job.provides {
        let carried = codes(link.properties.iter().map(|name| name.key_text()));
        let role = if carried.is_empty() {
            "Provided".to_owned()
        } else {
            format!("Provided, with {carried}")
        };
        links.push([code(&link.name), code(&link.kind), role]);
    }
    paragraphs.extend(table(["Link", "Type", "Role"], links));
    format!("\n{}\n", paragraphs.join("\n\n"))
}

fn property_row(job: &Job, needs: &JobNeeds<'_>, name: &str, property: &Property) -> [String; 3] {
    let facts = job
        .schema
        .as_ref()
        .map(|schema| schema.describe(name))
        .unwrap_or_default();
    let mut lines = vec![prose(&property.description)];
    let mut default = String::new();
    let mut required = Vec::from_iter(facts.required).join("; ");
    if needs.is_required(name) {
        "always".clone_into(&mut required);
    }
    if !property.default.is_null() {
        default = code(&property.default.to_json().to_string());
        required.clear();
    }
    let example = (!property.example.is_null()).then(|| property.example.to_json().to_string());
    for (field, text) in [
        (
            "Type",
            prose(&facts.kind.or_else(|| job.type_of(name)).unwrap_or_default()),
        ),
        ("Values", codes(&facts.choices)),
        ("Required", prose(&required)),
        ("Example", codes(example)),
        ("Renamed from", codes(&property.renamed_from)),
    ] {
        if !text.is_empty() {
            lines.push(format!("{field}: {text}"));
        }
    }
    lines.retain(|line| !line.is_empty());
    [code(name), default, lines.join("<br>")]
}

fn table(titles: [&str; 3], rows: Vec<[String; 3]>) -> Option<String> {
    if rows.is_empty() {
        return None;
    }
    let mut text = format!("| {} |\n| --- | --- | --- |", titles.join(" | "));
    for row in rows {
        text += &format!(
            "\n| {} |",
            row.map(|cell| cell.replace('|', "\\|")).join(" | ")
        );
    }
    Some(text)
}
