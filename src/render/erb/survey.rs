//! The facts about ERB templates that Ruby's parser gives. No template runs.

use serde::Deserialize;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::marshal::Dump;
use super::worker::Worker;
use super::{needs_ruby, reply};
use crate::bosh::release::{Job, Template, overlap};
use crate::diagnostic::Error;
use crate::yaml::Node;

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Survey {
    /// The line of a syntax error. With one, all other fields are empty.
    pub syntax_error: Option<usize>,
    /// What the template asks its own job for, by a name that is written out.
    pub properties: Vec<Mention>,
    pub links: Vec<Mention>,
    /// Names that it may read, or may ask a link for.
    pub maybe_read: Vec<String>,
    /// The start of each name that it computes: `db.` for `p("db.#{key}")`. It may be empty.
    pub prefixes: Vec<String>,
    /// It may raise, and writes neither text nor a value on purpose.
    pub only_checks: bool,
}

impl Survey {
    /// Whether the template may read the property, or a part of it.
    pub fn may_read(&self, name: &str) -> bool {
        let own = self.properties.iter().map(|read| &read.name);
        let mut computed = self.prefixes.iter();
        self.syntax_error.is_some()
            || own.chain(&self.maybe_read).any(|read| overlap(read, name))
            || computed.any(|prefix| name.starts_with(prefix) || overlap(prefix, name))
    }
}

#[derive(Deserialize)]
pub struct Mention {
    pub name: String,
    pub line: usize,
    /// The value is only turned into text, as in `<%= p("a") %>`.
    #[serde(default)]
    pub is_printed: bool,
}

/// The surveys of a run, by the template's source. Each source is parsed once.
#[derive(Default)]
pub struct Surveys(Mutex<HashMap<Box<[u8]>, Arc<Survey>>>);

impl Surveys {
    /// None if Ruby was not asked, or stopped while it parsed the template.
    pub fn of_template(&self, template: &Template) -> Option<Arc<Survey>> {
        self.all().get(&*template.content).cloned()
    }

    /// The surveys of the templates that have Ruby in them. None unless all are known.
    pub fn of_job<'a>(&self, job: &'a Job) -> Option<Vec<(&'a Template, Arc<Survey>)>> {
        let mut surveys = Vec::new();
        for template in job.templates.iter().filter(|one| needs_ruby(job, one)) {
            surveys.push((template, self.of_template(template)?));
        }
        Some(surveys)
    }

    pub(super) fn lacking<'a>(&self, sources: &[&'a [u8]]) -> Vec<&'a [u8]> {
        let all = self.all();
        let lacking = sources.iter().filter(|source| !all.contains_key(**source));
        lacking.copied().collect()
    }

    /// Has the worker parse the sources that are not known yet.
    pub(super) fn complete(&self, worker: &mut Worker, sources: &[&[u8]]) -> Result<(), Error> {
        let sources = self.lacking(sources);
        let mut request = Dump::new();
        request.array(2).array(sources.len());
        for source in &sources {
            request.text(source);
        }
        request.node(&Node::default());
        let is_sent = !sources.is_empty() && worker.send(&request.0).is_ok();
        for source in sources {
            match is_sent.then(|| receive(worker)).flatten() {
                Some(survey) => _ = self.all().insert(source.into(), Arc::new(survey)),
                None => return worker.restart(),
            }
        }
        Ok(())
    }

    fn all(&self) -> MutexGuard<'_, HashMap<Box<[u8]>, Arc<Survey>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn receive(worker: &mut Worker) -> Option<Survey> {
    let outcome = reply::read_frame(&mut worker.replies).ok()??;
    serde_json::from_slice(&outcome.content?).ok()
}
