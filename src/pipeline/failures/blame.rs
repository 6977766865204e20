//! Guesses which part of the manifest a failed template objects to.

use std::collections::HashSet;

use crate::bosh::plan::properties;
use crate::diagnostic::wording;
use crate::render::{Failure, Task};
use crate::yaml::{Node, Value};

/// A key this much like a word of the failure, and unknown to the templates, is taken for a misspelling of it.
const ALIKE: f64 = 0.75;

pub struct Blame<'a> {
    task: &'a Task<'a>,
    failure: &'a Failure,
    /// The template's failing line.
    line: &'a str,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !"_-.".contains(c))
        .map(|word| word.trim_matches('.'))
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
    pub fn reads(&self) -> impl Iterator<Item = (&'a str, Node)> {
        let task = self.task;
        let declared = self.failure.reads.iter().filter(|name| {
            task.job.properties.keys().any(|declared| {
                properties::is_within(declared, name) || properties::is_within(name, declared)
            })
        });
        declared
            .filter(|name| {
                task.job
                    .templates
                    .iter()
                    .any(|template| template.mentions(name))
            })
            .filter_map(|name| {
                Some((
                    name.as_str(),
                    properties::given_value(&task.planned.given, name)?,
                ))
            })
    }

    /// The declared property that the message names, or else one that was read on the failing line.
    pub fn property(&self) -> Option<&'a str> {
        let raised: HashSet<&str> = words(&self.failure.message)
            .filter(|_| !self.failure.is_own_wording)
            .collect();
        let named = || {
            self.task
                .job
                .properties
                .keys()
                .map(String::as_str)
                .filter(|name| raised.contains(name))
        };
        let given =
            named().find(|name| properties::given_value(&self.task.planned.given, name).is_some());
        given.or_else(|| named().next()).or_else(|| {
            self.reads()
                .map(|(name, _)| name)
                .find(|name| words(self.line).any(|word| word == *name))
        })
    }

    /// Inside a value that was read: a misspelling of a key that the failure names, or such a key with a list or a map
    /// where Ruby complains of one.
    pub fn inner_key(&self) -> Option<(&'a str, Node)> {
        let named: HashSet<&str> = words(&self.failure.message)
            .chain(words(self.line))
            .flat_map(|word| word.split('.'))
            .collect();
        let is_misspelt = |key: &str| {
            named
                .iter()
                .any(|word| *word != key && wording::likeness(key, word) >= ALIKE)
                && !self
                    .task
                    .job
                    .templates
                    .iter()
                    .any(|template| template.mentions(key))
        };
        let is_unexpected = |value: &Node| match value.value {
            Value::List(_) => words(&self.failure.message).any(|word| word == "Array"),
            Value::Map(_) => words(&self.failure.message).any(|word| word == "Hash"),
            _ => false,
        };
        self.reads().find_map(|(name, value)| {
            let mut suspects = Vec::new();
            value.walk(&mut |map| {
                let is_suspect = |key: &str, value: &Node| {
                    if named.contains(key) {
                        is_unexpected(value)
                    } else {
                        is_misspelt(key)
                    }
                };
                suspects.extend(
                    map.entries()
                        .filter(|(key, value)| {
                            key.as_str().is_some_and(|key| is_suspect(key, value))
                        })
                        .map(|(key, _)| key.clone()),
                );
            });
            // Among several, the property as a whole is the better guess.
            suspects
                .pop()
                .filter(|_| suspects.is_empty())
                .map(|key| (name, key))
        })
    }
}
