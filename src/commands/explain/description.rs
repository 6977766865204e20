//! The text that describes a job.

use super::usage::{JobUse, grouped_by_text};
use crate::bosh::plan::properties;
use crate::bosh::release::{Job, Property};
use crate::diagnostic::{Error, wording};

pub struct JobText<'a> {
    pub job: &'a Job,
    pub uses: &'a [JobUse<'a>],
}

impl JobText<'_> {
    pub fn of_job(&self) -> String {
        let mut sections = vec![self.overview()];
        for (name, property) in &self.job.properties {
            sections.push(self.property(name, property));
        }
        sections.extend(self.links());
        sections.join("\n")
    }

    /// `wanted` is a property, its parent, or the last part of its name.
    pub fn of_property(&self, wanted: &str) -> Result<String, Error> {
        let mut sections = Vec::new();
        for (name, property) in &self.job.properties {
            if properties::is_within(name, wanted) || name.ends_with(&format!(".{wanted}")) {
                sections.push(self.property(name, property));
            }
        }
        if !sections.is_empty() {
            return Ok(sections.join("\n"));
        }
        let declared = self.job.properties.keys().map(String::as_str);
        let nearest = wording::names(wording::by_similarity(wanted, declared).iter().take(3));
        Err(Error::usage(format!(
            "job `{}` has no property `{wanted}`; the nearest are {nearest}",
            self.job.name
        )))
    }

    fn overview(&self) -> String {
        let mut lines = Vec::new();
        if let Some(text) = self
            .job
            .spec
            .get("description")
            .and_then(|text| text.text())
        {
            lines.push(text.into_owned());
        }
        for template in &self.job.templates {
            lines.push(format!("writes {}", template.destination));
        }
        section(&format!("job {}", self.job.name), &lines)
    }

    fn property(&self, name: &str, property: &Property) -> String {
        let schema = self.job.schema.as_ref();
        let facts = schema
            .map(|schema| schema.describe(name))
            .unwrap_or_default();
        let kind = facts.kind.or_else(|| self.job.type_of(name));
        let default_or_required = if property.default.is_null() {
            ("required", Vec::from_iter(facts.required).join("; "))
        } else {
            ("default", property.default.to_json().to_string())
        };
        let mut lines = vec![property.description.clone()];
        for (field, text) in [
            ("type", kind.unwrap_or_default()),
            ("values", facts.choices.join(", ")),
            default_or_required,
            ("renamed from", property.renamed_from.join(", ")),
        ] {
            if !text.is_empty() {
                lines.push(format!("{field}: {text}"));
            }
        }
        lines.extend(grouped_by_text(self.uses, |one| {
            Some(one.property(name, property))
        }));
        section(name, &lines)
    }

    fn links(&self) -> Vec<String> {
        let mut sections = Vec::new();
        for link in &self.job.consumes {
            let optional = if link.optional { ", optional" } else { "" };
            let title = format!("consumes {} (type {}{optional})", link.name, link.kind);
            let lines = grouped_by_text(self.uses, |one| one.link(&link.name));
            sections.push(section(&title, &lines));
        }
        for link in &self.job.provides {
            let title = format!("provides {} (type {})", link.name, link.kind);
            let names = link
                .properties
                .iter()
                .map(|name| name.key_text().into_owned());
            sections.push(section(&title, &names.collect::<Vec<String>>()));
        }
        sections
    }
}

pub fn section(title: &str, paragraphs: &[String]) -> String {
    let mut text = format!("{}\n", wording::printable(title));
    for line in paragraphs.iter().flat_map(|paragraph| paragraph.lines()) {
        text += &format!("  {}\n", wording::printable(line));
    }
    text
}
