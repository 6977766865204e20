//! A baseline on disk: one line for each accepted warning, sorted, with no value or line number.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::base::replace::LockedFile;
use crate::base::source::Span;
use crate::diagnostic::{Diagnostic, Error, Key, Rule, Topic};
use crate::render::formats::escape::Syntax;
use crate::yaml::{self, Node, go};

const VERSION: i128 = 1;
const HEADER: &str = "\
# The warnings that `jobsmith validate` accepts. `--update-baseline` rewrites this file.
";
const NEW_FILE_MODE: u32 = 0o644;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct BaselineEntry {
    /// None if the entry applies to every deployment.
    pub deployment: Option<String>,
    pub key: Key,
}

/// Each entry with its place in the file.
pub type BaselineEntries = BTreeMap<BaselineEntry, Span>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BaselineFile {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    warnings: Vec<RawEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RawEntry {
    deployment: Option<String>,
    rule: String,
    job: Option<String>,
    property: Option<String>,
    path: Option<String>,
    variable: Option<String>,
    link: Option<String>,
    release: Option<String>,
    template: Option<String>,
}

pub fn read(path: &Path) -> Result<BaselineEntries, Error> {
    let (file, tree): (BaselineFile, Node) = yaml::load_typed(path, VERSION)?;
    let mut entries = BaselineEntries::new();
    for (line, node) in file.warnings.into_iter().zip(tree.items_of("warnings")) {
        entries.insert(line.into_entry(node)?, node.span.clone());
    }
    Ok(entries)
}

impl RawEntry {
    fn into_entry(self, node: &Node) -> Result<BaselineEntry, Diagnostic> {
        let Some(rule) = Rule::named(&self.rule) else {
            let finding = node.finding(
                Rule::FileInvalid,
                format!("there is no rule `{}`", self.rule),
            );
            return Err(finding.suggesting(&self.rule, Rule::names()));
        };
        let topics = [
            self.property.map(Topic::Property),
            self.path.map(Topic::Path),
            self.variable.map(Topic::Variable),
            self.link.map(Topic::Link),
            self.release.map(Topic::Release),
            self.template.map(Topic::Template),
        ];
        let mut topics = topics.into_iter().flatten();
        let key = Key {
            rule,
            job: self.job,
            topic: topics.next(),
        };
        if topics.next().is_some() {
            let message = "an entry has only one of `property`, `path`, `variable`, `link`, \
                           `release` and `template`";
            return Err(node.finding(Rule::FileInvalid, message));
        }
        Ok(BaselineEntry {
            deployment: self.deployment,
            key,
        })
    }
}

pub fn write(file: &LockedFile, entries: &BaselineEntries) -> io::Result<()> {
    file.replace(to_text(entries).as_bytes(), NEW_FILE_MODE)
}

pub fn to_text(entries: &BaselineEntries) -> String {
    let mut lines: Vec<String> = entries.keys().map(entry_line).collect();
    lines.sort();
    let empty = if lines.is_empty() { " []" } else { "" };
    format!(
        "{HEADER}version: {VERSION}\nwarnings:{empty}\n{}",
        lines.concat()
    )
}

fn entry_line(entry: &BaselineEntry) -> String {
    let mut fields = Vec::new();
    if let Some(name) = &entry.deployment {
        fields.push(field("deployment", name));
    }
    fields.push(field("rule", entry.key.rule.name()));
    if let Some(job) = &entry.key.job {
        fields.push(field("job", job));
    }
    if let Some(topic) = &entry.key.topic {
        fields.push(field(topic.kind(), topic.name()));
    }
    format!("- {{{}}}\n", fields.join(", "))
}

/// Version 1 has one flow map on each line, with double quotes. serde_yaml cannot write that: it
/// picks block maps, single quotes, and a block scalar for text with a line break.
fn field(name: &str, text: &str) -> String {
    let is_plain = text.starts_with(|c: char| c.is_ascii_alphabetic() || "/_(".contains(c))
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "/_().-=*".contains(c))
        && !go::needs_quotes(text);
    if is_plain {
        return format!("{name}: {text}");
    }
    let quoted = Syntax::Yaml.escape(&text.into());
    format!("{name}: {}", quoted.expect("YAML can hold any text"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::test_support::{Folder, awkward_text, seeded};

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn any_name_reads_back(deployment in awkward_text(), name in awkward_text()) {
            let topic = Some(Topic::Property(name.clone()));
            let key = Key { rule: Rule::UnknownProperty, job: Some(name), topic };
            let entry = BaselineEntry { deployment: Some(deployment), key };
            let entries = BaselineEntries::from([(entry, Span::default())]);
            let folder = Folder::new();
            let read = read(&folder.write("baseline.yml", &to_text(&entries))).unwrap();
            prop_assert!(read.keys().eq(entries.keys()));
        }
    }
}
