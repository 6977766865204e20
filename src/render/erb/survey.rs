//! The facts about ERB templates that Ruby's parser gives. No template runs.

use serde::Deserialize;

use super::marshal::Dump;
use super::reply;
use super::worker::Worker;
use crate::bosh::release::{Template, overlap};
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
    /// The words that it compares values with.
    pub compared: Vec<String>,
    /// It may raise, and writes neither text nor a value on purpose.
    pub only_checks: bool,
}

impl Survey {
    /// Whether the template may read the property, or a part of it.
    pub fn may_read(&self, name: &str) -> bool {
        self.properties.iter().any(|read| overlap(&read.name, name)) || self.may_read_unseen(name)
    }

    /// The same, in a way that `properties` does not list.
    pub fn may_read_unseen(&self, name: &str) -> bool {
        let mut computed = self.prefixes.iter();
        self.syntax_error.is_some()
            || self.maybe_read.iter().any(|read| overlap(read, name))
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
    pub need: Need,
}

/// When the template fails if the value or the link is missing.
#[derive(Deserialize, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
pub enum Need {
    /// It is read with `if_p` or `if_link`, or with a fallback.
    Never,
    /// It is read under a condition.
    Sometimes,
    Always,
}

pub(super) fn run(worker: &mut Worker, template: &Template) -> Result<Survey, Error> {
    let mut request = Dump::new();
    request
        .array(2)
        .text(&template.content)
        .node(&Node::default());
    let survey = worker.send(&request.0).ok().and_then(|()| receive(worker));
    survey.ok_or_else(|| Error::system(format!("Ruby stopped while it parsed {}", template.path)))
}

fn receive(worker: &mut Worker) -> Option<Survey> {
    let outcome = reply::read_frame(&mut worker.replies).ok()??;
    serde_json::from_slice(&outcome.content?).ok()
}
