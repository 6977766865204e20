//! `jobsmith release docs`: a Markdown reference of a release's jobs.

use std::path::Path;

use crate::bosh::release::{Job, Property};
use crate::diagnostic::{Error, wording};

const HEAD: &str = "# Property reference

`jobsmith release docs` makes this page from the jobs' specs and schemas.
";

pub fn run(path: &Path) -> Result<String, Error> {
    let mut text = HEAD.to_owned();
    for job in super::jobs(path)?.values() {
        text += &of_job(job);
    }
    Ok(text)
}

fn of_job(job: &Job) -> String {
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
        .map(|(name, property)| property_row(job, name, property));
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

fn property_row(job: &Job, name: &str, property: &Property) -> [String; 3] {
    let facts = job
        .schema
        .as_ref()
        .map(|schema| schema.describe(name))
        .unwrap_or_default();
    let mut lines = vec![prose(&property.description)];
    let mut default = String::new();
    let mut required = Vec::from_iter(facts.required).join("; ");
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

/// The text on one line, with all Markdown escaped except for code spans.
fn prose(text: &str) -> String {
    let line = wording::printable(&text.split_whitespace().collect::<Vec<&str>>().join(" "));
    let has_spans = line.matches('`').count().is_multiple_of(2) && !line.contains("``");
    let mut shown = String::new();
    let mut is_code = false;
    for c in line.chars() {
        if c == '`' && has_spans {
            is_code = !is_code;
        } else if !is_code && ("\\`*[<&~".contains(c) || (shown.is_empty() && "#>-+_".contains(c)))
        {
            shown.push('\\');
        }
        shown.push(c);
    }
    shown
}

fn code(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest + 1);
    let blank = if longest > 0 { " " } else { "" };
    format!("{fence}{blank}{}{blank}{fence}", wording::printable(text))
}

fn codes(texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let all: Vec<String> = texts.into_iter().map(|text| code(text.as_ref())).collect();
    all.join(", ")
}
