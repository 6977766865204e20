//! Which properties a manifest has to set, as far as a job's templates and its schema tell.

use std::path::Path;

use crate::bosh::plan::properties::is_within;
use crate::bosh::release::{Engine, Job};
use crate::diagnostic::Error;
use crate::inputs::Sandboxing;
use crate::render::{JobSurvey, Need, Rubies};

/// Parses templates with Ruby. The commands that use it also work without one, from the specs alone.
pub struct TemplateReader {
    rubies: Rubies,
    /// Why the templates of some job were not read.
    pub failure: Option<Error>,
}

pub struct JobNeeds<'a> {
    job: &'a Job,
    /// None if the templates were not read.
    templates: Option<JobSurvey<'a>>,
}

impl TemplateReader {
    pub fn new(ruby: &Path) -> Self {
        Self {
            rubies: Rubies::new(ruby, Sandboxing::NotAsked),
            failure: None,
        }
    }

    pub fn needs_of<'a>(&mut self, job: &'a Job) -> JobNeeds<'a> {
        let mut templates = None;
        if job.engine == Engine::Erb && self.failure.is_none() {
            match self.rubies.survey_job(job) {
                Ok(survey) => templates = Some(survey),
                Err(error) => self.failure = Some(error),
            }
        }
        JobNeeds { job, templates }
    }
}

impl JobNeeds<'_> {
    /// Whether every deploy fails unless the manifest sets this property.
    pub fn is_required(&self, name: &str) -> bool {
        let property = self.job.properties.get(name);
        property.is_some_and(|property| property.default.is_null())
            && self.need(name) == Need::Always
    }

    /// When a missing value fails a deploy. What cannot be seen counts as `Sometimes`.
    pub fn need(&self, name: &str) -> Need {
        let mut need = Need::Never;
        if let Some(schema) = &self.job.schema {
            let conditions = schema.describe(name).required;
            if conditions.contains("always") {
                return Need::Always;
            } else if !conditions.is_empty() {
                need = Need::Sometimes;
            }
        }
        if self.templates.is_none() || self.job.provides_property(name) {
            need = Need::Sometimes;
        }
        for (_, survey) in self.templates.iter().flatten() {
            if survey.may_read_unseen(name) {
                need = need.max(Need::Sometimes);
            }
            for read in &survey.properties {
                if is_within(&read.name, name) {
                    need = need.max(read.need);
                } else if is_within(name, &read.name) {
                    // The template gets a parent map, and may rely on any key of it.
                    need = need.max(Need::Sometimes);
                }
            }
        }
        need
    }
}
