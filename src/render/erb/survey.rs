//! Asks Ruby's parser what templates read. No template runs.

use serde::Deserialize;

use super::marshal::Dump;
use super::reply;
use super::worker::Worker;
use crate::bosh::release::Template;
use crate::diagnostic::Error;
use crate::yaml::Node;

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Survey {
    /// Its line. Nothing else is known then.
    pub syntax_error: Option<usize>,
    /// What the template asks its own job for, by a name that is written out.
    pub properties: Vec<Mention>,
    pub links: Vec<Mention>,
    /// Names that it may read, or may ask a link for.
    pub maybe_read: Vec<String>,
    /// How each name starts that it computes. Empty text is the start of any.
    pub prefixes: Vec<String>,
}

#[derive(Deserialize)]
pub struct Mention {
    pub name: String,
    pub line: usize,
}

pub(super) fn run(worker: &mut Worker, templates: &[&Template]) -> Result<Vec<Survey>, Error> {
    let mut request = Dump::new();
    request.array(2).array(templates.len());
    for template in templates {
        request.text(&template.content);
    }
    request.node(&Node::default());
    let is_sent = worker.send(&request.0).is_ok();
    let mut surveys = Vec::new();
    for template in templates {
        let Some(survey) = is_sent.then(|| receive(worker)).flatten() else {
            return Err(Error::system(format!(
                "Ruby stopped while it parsed {}",
                template.path
            )));
        };
        surveys.push(survey);
    }
    Ok(surveys)
}

fn receive(worker: &mut Worker) -> Option<Survey> {
    let outcome = reply::read_frame(&mut worker.replies).ok()??;
    serde_json::from_slice(&outcome.content?).ok()
}
