//! Guesses which part of the manifest a failed template objects to.

use std::collections::HashSet;

use crate::bosh::plan::properties;
use crate::diagnostic::wording;
use crate::render::{Failure, Task};
use crate::yaml::{Node, Value};

/// A key is taken for a misspelling if no template mentions it, and it is at least this similar to
/// a word of the failure.
const MIN_SIMILARITY: f64 = 0.75;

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
                reads.push(Suspect { property, node });
            }
        }
        reads
    }

    /// The declared property that the message names, or else one that was read on the failing line.
    pub fn property(&self) -> Option<&'a str> {
        if !self.failure.is_own_wording {
            let raised: HashSet<&str> = words(&self.failure.message).collect();
            let declared = self.task.job.properties.keys().map(String::as_str);
            let named: Vec<&str> = declared.filter(|name| raised.contains(name)).collect();
            let given = named.iter().find(|name| self.given(name).is_some());
            if let Some(name) = given.or(named.first()) {
                return Some(name);
            }
        }
        let mut reads = self.reads().into_iter().map(|read| read.property);
        reads.find(|name| has_word(self.line, name))
    }

    /// The one key inside a value that explains the failure. For "a map has no key `port`" and
    /// `routes: [{prot: 80}]`, that is `prot`. For "no implicit conversion of Array into String" on
    /// a line that has `host`, it is the `host` of `{host: [a]}`.
    pub fn inner_key(&self) -> Option<Suspect<'a>> {
        let all_words = words(&self.failure.message).chain(words(self.line));
        let named: HashSet<&str> = all_words.flat_map(|word| word.split('.')).collect();
        for Suspect { property, node } in self.reads() {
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
