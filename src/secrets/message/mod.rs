//! Takes values out of the text that a template raises.
//!
//! A template can cut, encode or reverse a value, so searching the message for values is not
//! enough. Instead, text from the templates' string literals is kept. Each gap between such text is
//! kept whole if it consists of public words, and otherwise becomes one mask.

mod gaps;
mod jinja;
mod literals;
#[cfg(test)]
mod tests;
mod values;
mod words;

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use gaps::Gaps;
use literals::Literals;
use values::GivenValues;

use super::MASK;
use crate::bosh::release::Engine;
use crate::diagnostic::Rule;
use crate::render::{Failure, Literal, Task};
use crate::yaml::{self, Node, fragment};

static QUOTED: LazyLock<Regex> = LazyLock::new(|| yaml::pattern(r"(?s)`(.*)`"));

const MAX_MESSAGE_CHARS: usize = 2000;

/// A failure's message, safe to show.
pub fn cause(task: &Task<'_>, failure: &Failure) -> String {
    if task.is_public {
        return failure.message.trim().to_owned();
    }
    if !failure.is_own_wording {
        return MessageSources::of(task).scrub(&failure.message, &failure.literals);
    }
    if task.job.engine == Engine::Jinja && failure.rule != Rule::LimitExceeded {
        return jinja::without_arguments(&failure.message, &|name| {
            scrubbed_name(task, failure, name)
        });
    }
    // A method, link or library may have been named by a value.
    QUOTED
        .replace_all(&failure.message, |name: &Captures<'_>| {
            format!("`{}`", scrubbed_name(task, failure, &name[1]))
        })
        .into_owned()
}

/// Any text that the failing template supplied, safe to show.
pub fn scrubbed(task: &Task<'_>, failure: &Failure, message: &str) -> String {
    if task.is_public {
        return message.to_owned();
    }
    MessageSources::of(task).scrub(message, &failure.literals)
}

/// The name of a property, link or method, safe to show. A template may build one from a value.
pub fn scrubbed_name(task: &Task<'_>, failure: &Failure, name: &str) -> String {
    let job = task.job;
    if job.properties.contains_key(name) || job.templates.iter().any(|it| it.mentions(name)) {
        name.to_owned()
    } else {
        scrubbed(task, failure, name)
    }
}

/// The text that a job's message can have been made from.
#[derive(Default)]
struct MessageSources<'a> {
    templates: Vec<Cow<'a, str>>,
    spec: &'a str,
    /// The words of properties, links, the job's label, and keys that the manifest spells out.
    names: HashSet<String>,
    /// The dotted paths of those keys, such as `clients.web.scope`.
    paths: HashSet<String>,
    values: GivenValues,
}

impl<'a> MessageSources<'a> {
    fn of(task: &Task<'a>) -> Self {
        let mut context = Self::default();
        for template in &task.job.templates {
            let text = String::from_utf8_lossy(&template.content);
            context.templates.push(text);
        }
        if let Some(spec) = task.job.spec.span.source() {
            context.spec = &spec.text;
        }
        context.add_name(&task.planned.identity.to_string());
        for name in task.job.properties.keys() {
            context.add_name(name);
            context.paths.insert(name.clone());
        }
        context.add_properties(&task.planned.given);
        context.add_paths(&task.planned.given, "");
        for (name, link) in &task.planned.links {
            context.add_name(name);
            if let Some(properties) = link.content.get("properties") {
                context.add_properties(properties);
            }
        }
        context
    }

    fn add_name(&mut self, name: &str) {
        self.names.extend(words::texts(name).map(str::to_owned));
    }

    fn add_properties(&mut self, node: &Node) {
        self.values.add(node);
        for item in node.items() {
            self.add_properties(item);
        }
        for (key, value) in node.entries() {
            if key.origin.is_some() || fragment::may_be_part_of_secret(key) {
                self.values.add(key);
            } else {
                self.add_name(&key.key_text());
            }
            self.add_properties(value);
        }
    }

    fn add_paths(&mut self, map: &Node, prefix: &str) {
        for (key, value) in map.entries() {
            if key.origin.is_none() && !fragment::may_be_part_of_secret(key) {
                let path = format!("{prefix}{}", key.key_text());
                self.add_paths(value, &format!("{path}."));
                self.paths.insert(path);
            }
        }
    }

    /// The dotted paths in the message. One whose last key is missing counts if a template has that key.
    fn path_ranges(&self, message: &str) -> Vec<Range<usize>> {
        let mut ranges = Vec::new();
        for range in words::ranges(message) {
            let word = &message[range.clone()];
            let Some((parent, key)) = word.rsplit_once('.') else {
                continue;
            };
            let is_lacking = self.paths.contains(parent)
                && self.templates.iter().any(|text| text.contains(key))
                && !self.values.has(key);
            if (self.paths.contains(word) || is_lacking) && !self.values.any_contains_all(&[word]) {
                ranges.push(range);
            }
        }
        ranges
    }

    /// A property's name that fills one hole of the failing statement's text, as `port` does in
    /// "Invalid #{name} '#{value}'". The punctuation after it shows where that hole ends.
    fn name_in_hole(&self, gap: &str, literals: &Literals) -> usize {
        let Some(word) = words::ranges(gap).next() else {
            return 0;
        };
        let name = &gap[word.clone()];
        if !gap[..word.start].trim().is_empty()
            || !self.paths.contains(name)
            || self.values.has(name)
        {
            return 0;
        }
        match literals.separator_at(&gap[word.end..]) {
            Some(separator) => word.end + separator.len(),
            None => 0,
        }
    }

    fn scrub(&self, message: &str, literals: &[Literal]) -> String {
        let message: String = message.trim().chars().take(MAX_MESSAGE_CHARS).collect();
        let literals = Literals::new(literals);
        let gaps = Gaps::new(self);
        let mut words = Vec::new();
        for word in words::ranges(&message) {
            if gaps.is_known(&message[word.clone()]) {
                words.push(word);
            } else {
                words.extend(literals.split(&message, word));
            }
        }

        let shown_gap = |gap: &str| {
            let (name, rest) = gap.split_at(self.name_in_hole(gap, &literals));
            let rest = gaps.shown(rest);
            match name.chars().next_back() {
                Some(quote @ ('\'' | '"')) if rest.starts_with(MASK) => {
                    format!("{name}{MASK}{quote}")
                }
                _ => format!("{name}{rest}"),
            }
        };
        let mut runs = literals.runs(&message, &words, &self.values);
        runs.extend(self.path_ranges(&message));
        runs.sort_by_key(|run| run.start);
        let mut shown = String::new();
        let mut done = 0;
        for run in runs {
            if run.start > done {
                shown += &shown_gap(&message[done..run.start]);
            }
            if run.end > done {
                shown += &message[run.start.max(done)..run.end];
                done = run.end;
            }
        }
        shown + &shown_gap(&message[done..])
    }
}
