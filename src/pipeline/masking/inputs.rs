//! A job's inputs as its templates got them, with an origin on every value that must not be shown.

use std::collections::HashSet;
use std::sync::Arc;

use super::FileToMask;
use crate::bosh::interpolate::{references, whole_reference};
use crate::bosh::plan::{COMPUTED_SUFFIX, PlannedJob};
use crate::bosh::release::{Engine, Job};
use crate::bosh::stand_ins::{self, map_stand_ins};
use crate::render::{JobStandIns, Rubies};
use crate::secrets::literal::{LiteralSecrets, is_secret_name};
use crate::secrets::masking::Exceptions;
use crate::yaml::{Filling, Map, Node, Origin, Value};

pub fn marked(file: &FileToMask<'_>, planned: &PlannedJob, job: &Job) -> PlannedJob {
    let mut marked = planned.with_properties(planned.properties.clone());
    if let Some(stand_ins) = &file.stand_ins {
        marked.properties = map_stand_ins(&planned.properties, &stand_ins.properties, &as_variable);
        for (name, content) in &stand_ins.links {
            let link = &mut marked.links[name];
            link.content = map_stand_ins(&link.content, content, &as_variable);
        }
    }
    if let Some(secrets) = file.literal_secrets {
        let marker = LiteralMarker { secrets, job };
        marked.properties = marker.mark("", "", &marked.properties);
        for link in marked.links.values_mut() {
            if let Some(carried) = link
                .content
                .as_map_mut()
                .and_then(|map| map.get_mut("properties"))
            {
                *carried = marker.mark("", "", carried);
            }
        }
    }
    marked
}

fn filling(name: &str, value: Node) -> Filling {
    Filling {
        name: name.into(),
        value,
        is_fetched: false,
    }
}

/// The stand-in, as if the variables of `unknown` had given it.
fn as_variable(unknown: &Node, stand_in: &Node) -> Node {
    let text = unknown.key_text();
    let origin = match (&unknown.origin, whole_reference(&text)) {
        _ if stand_in.is_unknown() => return stand_in.clone(),
        (_, Some(reference)) => Arc::new(Origin::Whole(filling(reference.name, stand_in.clone()))),
        (Some(origin), _) if matches!(**origin, Origin::Whole(_)) => Arc::clone(origin),
        (origin, _) => {
            let known = origin.iter().flat_map(|own| own.fillings());
            let mut parts =
                Vec::from_iter(known.map(|part| filling(&part.name, part.value.clone())));
            for reference in references(&text) {
                parts.push(filling(
                    reference.name,
                    stand_ins::text_for("", reference.name),
                ));
            }
            // The text itself may hold the values of other variables.
            let written = unknown.written().into();
            Arc::new(Origin::Text { written, parts })
        }
    };
    stand_in.with_origin(&origin)
}

struct LiteralMarker<'a> {
    secrets: &'a LiteralSecrets,
    job: &'a Job,
}

impl LiteralMarker<'_> {
    fn mark(&self, parent: &str, key: &str, node: &Node) -> Node {
        match &node.value {
            _ if node.origin.is_some() => node.clone(),
            Value::List(_) => node.map_children(Node::clone, |item| self.mark(parent, key, item)),
            Value::Map(map) => {
                let mut marked = Map::with_capacity(map.len());
                for (name, value) in map.iter() {
                    marked.insert(name.clone(), self.mark(key, &name.key_text(), value));
                }
                node.with_value(marked)
            }
            // A default of the spec is public.
            _ if self.secrets.is_secret(parent, key, node)
                && node.span.file() != self.job.spec.span.file() =>
            {
                let origin = Origin::Whole(filling(COMPUTED_SUFFIX, node.clone()));
                node.with_origin(&Arc::new(origin))
            }
            _ => node.clone(),
        }
    }
}

/// `planned` is the job before it is marked, and `marked` after.
pub fn exceptions(
    file: &FileToMask<'_>,
    [planned, marked]: [&PlannedJob; 2],
    job: &Job,
    rubies: &Rubies,
) -> Exceptions {
    let mut exceptions = Exceptions {
        shows_given_values: file.shows_given_values,
        public_words: public_words(marked, job, rubies),
        ..Exceptions::default()
    };
    if let Some(JobStandIns { choices, .. }) = &file.stand_ins {
        for unknown in trees(planned).flat_map(Node::unknowns) {
            let text = unknown.key_text();
            for reference in references(&text) {
                exceptions
                    .stand_ins
                    .insert(reference.name.into(), choices.contains_key(&*text));
            }
        }
    }
    exceptions
}

fn trees(planned: &PlannedJob) -> impl Iterator<Item = &Node> {
    let links = planned.links.values().map(|link| &link.content);
    links.chain([&planned.properties])
}

/// The values that decide a branch, since a template compares with them. Which branch was taken
/// shows in the file anyway. What is named as a secret is never one of them.
fn public_words(marked: &PlannedJob, job: &Job, rubies: &Rubies) -> HashSet<String> {
    let mut words = HashSet::new();
    let mut secrets = HashSet::new();
    for tree in trees(marked) {
        tree.walk(&mut |map| {
            for (key, value) in map.entries() {
                for item in value.one_or_many() {
                    if let (Some(text), Some(Origin::Whole(filling))) =
                        (item.as_str(), item.origin.as_deref())
                    {
                        let is_secret = is_secret_name(&key.key_text())
                            || is_secret_name(&filling.name)
                            || filling.name.ends_with(COMPUTED_SUFFIX);
                        if is_secret { &mut secrets } else { &mut words }.insert(text);
                    }
                }
            }
        });
    }
    let public = words
        .difference(&secrets)
        .filter(|word| is_compared(word, job, rubies));
    public.map(|word| (*word).to_owned()).collect()
}

fn is_compared(word: &str, job: &Job, rubies: &Rubies) -> bool {
    let mut templates = job.templates.iter();
    if job.engine == Engine::Jinja {
        return templates.any(|template| template.mentions(&format!("== \"{word}\"")));
    }
    templates.any(|template| {
        !word.is_empty()
            && template.mentions(word)
            && rubies
                .survey(template)
                .is_ok_and(|survey| survey.compared.iter().any(|own| own == word))
    })
}
