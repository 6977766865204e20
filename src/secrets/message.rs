//! Takes values out of the text that a template raises.
//!
//! A template can cut, encode or reverse a value, so no search for values would be enough. A word is therefore
//! kept only if the job's own files have it, or if it is a name in the manifest.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::bosh::release::Engine;
use crate::render::{Failure, Task};
use crate::secrets::MASK;
use crate::secrets::redact::Redactor;
use crate::yaml::{self, Node};

/// A word, or a run of signs.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| yaml::pattern(r"\w+|[^\w\s]+"));
static MASKS: LazyLock<Regex> = LazyLock::new(|| yaml::pattern(r"\*\*\*([^\w\s]*\*\*\*)+"));

static QUOTED: LazyLock<Regex> = LazyLock::new(|| yaml::pattern(r"(?s)`(.*)`"));

/// Signs in a longer run than this are kept only where a template has that run.
const PUNCTUATION: usize = 2;

/// A failure's message, safe to show.
pub fn cause(task: &Task<'_>, failure: &Failure) -> String {
    match (failure.is_own_wording, task.job.engine) {
        // A method, link or library may have been named by a value.
        (true, Engine::Erb) => QUOTED
            .replace_all(&failure.message, |name: &Captures<'_>| {
                format!("`{}`", scrubbed_name(task, &name[1]))
            })
            .into_owned(),
        // minijinja's own sentences may quote an argument.
        (true, Engine::Jinja) => Redactor::of_values(values(task), &[]).apply(&failure.message),
        (false, _) => scrubbed(task, &failure.message),
    }
}

fn values<'a>(task: &Task<'a>) -> Vec<&'a Node> {
    [&task.planned.given]
        .into_iter()
        .chain(
            task.planned
                .links
                .values()
                .filter_map(|link| link.content.get("properties")),
        )
        .collect()
}

pub fn scrubbed(task: &Task<'_>, message: &str) -> String {
    let planned = task.planned;
    let mut public: Vec<String> = task
        .job
        .templates
        .iter()
        .map(|template| String::from_utf8_lossy(&template.content).into_owned())
        .collect();
    public.extend(task.job.spec.span.source().map(|spec| spec.text.clone()));
    public.push(planned.identity.to_string());
    let values = values(task);
    values.iter().for_each(|value| {
        value.walk(&mut |node| {
            public.extend(
                node.entries()
                    .filter(|(key, value)| key.origin.is_none() && !value.is_null())
                    .map(|(key, _)| key.key_text().into_owned()),
            )
        })
    });
    let known: HashSet<&str> = public
        .iter()
        .flat_map(|text| TOKEN.find_iter(text))
        .map(|token| token.as_str())
        .collect();

    let without_values = Redactor::of_values(values, &public).apply(message);
    let kept = TOKEN.replace_all(&without_values, |found: &Captures<'_>| {
        let token = &found[0];
        let is_punctuation = token
            .split(MASK)
            .all(|run| run.len() <= PUNCTUATION && !run.contains(char::is_alphanumeric));
        if is_punctuation || known.contains(token) {
            token.to_owned()
        } else {
            MASK.to_owned()
        }
    });
    MASKS.replace_all(kept.trim(), MASK).into_owned()
}

/// A template may build a name from a value.
pub fn scrubbed_name(task: &Task<'_>, name: &str) -> String {
    if task.job.properties.contains_key(name)
        || task
            .job
            .templates
            .iter()
            .any(|template| template.mentions(name))
    {
        name.to_owned()
    } else {
        scrubbed(task, name)
    }
}
