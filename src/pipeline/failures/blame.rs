//! Guesses which part of the manifest a failed template objects to.

use std::collections::HashSet;

use crate::bosh::plan::properties;
use crate::diagnostic::wording;
use crate::render::{Failure, Task};
use crate::rules::properties::schema::place;
use crate::yaml::{Node, Value};

/// A key is taken for a misspelling if no template mentions it, and it is at least this similar to
/// a word of the failure.
const MIN_SIMILARITY: f64 = 0.75;
/// A value of the wrong kind is used soon after it is read.
const LAST_READS: usize = 2;

pub struct Blame<'a> {
    task: &'a Task<'a>,
    failure: &'a Failure,
    /// The template's failing line.
    line: &'a str,
}

/// A property, with its value or a key inside that.
pub struct Suspect<'a> {
    pub property: &'a str,
    pub node: Node,
    pub is_whole: bool,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !"_-.".contains(c))
        .map(|word| word.trim_matches('.'))
}

fn has_word(text: &str, wanted: &str) -> bool {
    words(text).any(|word| word == wanted)
}

impl<'a> Blame<'a> {
    pub fn new(task: &'a Task<'a>, failure: &'a Failure, line: &'a str) -> Self {
        Self {
            task,
            failure,
            line,
        }
    }

    /// The declared properties that the template read and the manifest sets, the latest first.
    pub fn reads(&self) -> Vec<Suspect<'a>> {
        let mut reads = Vec::new();
        for property in &self.failure.reads {
            if self.task.job.declares(property)
                && self.is_in_a_template(property)
                && let Some(node) = self.given(property)
            {
                reads.push(Suspect {
                    property,
                    node,
                    is_whole: true,
                });
            }
        }
        reads
    }

    /// The part of the manifest that is most likely at fault.
    pub fn suspect(&self) -> Option<Suspect<'a>> {
        if let Some(suspect) = self.named_key().or_else(|| self.inner_key()) {
            return Some(suspect);
        }
        let named = self.named_property().map(|name| self.at(name));
        let on_the_line = || {
            let mut reads = self.reads().into_iter().map(|read| read.property);
            Some(self.at(reads.find(|name| has_word(self.line, name))?))
        };
        named
            .or_else(|| self.mistyped())
            .or_else(on_the_line)
            .or_else(|| self.spelt_out())
    }

    fn at(&self, property: &'a str) -> Suspect<'a> {
        let steps = Vec::from_iter(property.split('.').map(str::to_owned));
        let node = place(self.task.planned, &steps).clone();
        Suspect {
            property,
            node,
            is_whole: true,
        }
    }

    /// The key inside a property's value that the message names, as in `clients.web.scope`. If the
    /// last key is missing, the map that lacks it.
    fn named_key(&self) -> Option<Suspect<'a>> {
        for word in words(&self.failure.message).filter(|_| !self.failure.is_own_wording) {
            let mut declared = self.task.job.properties.keys();
            if let Some(property) =
                declared.find(|name| properties::is_within(word, name) && word != *name)
                && let Some((parent, _)) = word.rsplit_once('.')
                && self.given(parent).is_some_and(|map| map.as_map().is_some())
            {
                return Some(Suspect {
                    property,
                    is_whole: false,
                    ..self.at(word)
                });
            }
        }
        None
    }

    /// Of the values that were read last, the first that is not of the kind that Ruby wanted.
    fn mistyped(&self) -> Option<Suspect<'a>> {
        let wanted = self.failure.wanted.as_deref()?;
        let is_mistyped = |node: &Node| match node.value {
            Value::Int(_) | Value::Float(_) => !wanted.contains("a number"),
            _ => !node.is_unknown() && !wanted.contains(node.kind()),
        };
        if let Some((link, property)) = &self.failure.link_read
            && self.is_in_a_template(property)
            && let Some(carried) = self.task.planned.links.get(link)?.content.get("properties")
            && let Some(node) = properties::given_value(carried, property).filter(is_mistyped)
            && node.span.source().is_some()
        {
            return Some(Suspect {
                property,
                node,
                is_whole: true,
            });
        }
        let last = &self.failure.reads[..self.failure.reads.len().min(LAST_READS)];
        let mut reads = self.reads().into_iter();
        let read = reads.find(|read| {
            last.iter().any(|name| name == read.property) && is_mistyped(&read.node)
        })?;
        Some(self.at(read.property))
    }

    /// The property that was read last, if the message has it in words: "tag length".
    fn spelt_out(&self) -> Option<Suspect<'a>> {
        let last = self.reads().first()?.property;
        let phrase = last.rsplit('.').next()?.replace(['_', '-'], " ");
        let is_named =
            phrase.contains(' ') && self.failure.message.to_lowercase().contains(&phrase);
        is_named.then(|| self.at(last))
    }

    /// The declared property that the message names.
    fn named_property(&self) -> Option<&'a str> {
        if self.failure.is_own_wording {
            return None;
        }
        let raised: HashSet<&str> = words(&self.failure.message).collect();
        let declared = self.task.job.properties.keys().map(String::as_str);
        let named: Vec<&str> = declared.filter(|name| raised.contains(name)).collect();
        let given = named.iter().find(|name| self.given(name).is_some());
        given.or(named.first()).copied()
    }

    /// The one key inside a value that explains the failure. For "a map has no key `port`" and
    /// `routes: [{prot: 80}]`, that is `prot`. For "no implicit conversion of Array into String" on
    /// a line that has `host`, it is the `host` of `{host: [a]}`.
    fn inner_key(&self) -> Option<Suspect<'a>> {
        let all_words = words(&self.failure.message).chain(words(self.line));
        let named: HashSet<&str> = all_words.flat_map(|word| word.split('.')).collect();
        for Suspect { property, node, .. } in self.reads() {
            let mut suspects = Vec::new();
            node.walk(&mut |map| {
                for (key, value) in map.entries() {
                    if key
                        .as_str()
                        .is_some_and(|key| self.is_suspect(key, value, &named))
                    {
                        suspects.push(key);
                    }
                }
            });
            // If several keys are suspect, the property as a whole is the better guess.
            if let [only] = suspects[..] {
                return Some(Suspect {
                    property,
                    node: only.clone(),
                    is_whole: false,
                });
            }
        }
        None
    }

    fn is_suspect(&self, key: &str, value: &Node, named: &HashSet<&str>) -> bool {
        if !named.contains(key) {
            let is_near = named
                .iter()
                .any(|word| wording::are_similar(key, word, MIN_SIMILARITY));
            return is_near && !self.is_in_a_template(key);
        }
        match value.value {
            Value::List(_) => has_word(&self.failure.message, "Array"),
            Value::Map(_) => has_word(&self.failure.message, "Hash"),
            _ => false,
        }
    }

    fn given(&self, name: &str) -> Option<Node> {
        properties::given_value(&self.task.planned.given, name)
    }

    fn is_in_a_template(&self, text: &str) -> bool {
        self.task
            .job
            .templates
            .iter()
            .any(|template| template.mentions(text))
    }
}
