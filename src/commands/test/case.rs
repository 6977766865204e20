//! A `*_spec.yml` file: the cases that `jobsmith test` runs. `docs/testing.md` describes the format.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::bosh::plan::properties::deep_merge;
use crate::diagnostic::{Diagnostic, Error, Rule};
use crate::inputs::project::Entry;
use crate::yaml::{self, Node};

pub const SUFFIX: &str = "_spec.yml";
const VERSION: i128 = 1;

/// A map that is read from the tree, which keeps places and types values as the bosh CLI does.
type FreeMap = Option<BTreeMap<String, IgnoredAny>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[expect(
    dead_code,
    reason = "the free-form fields are only checked here, and read from the tree"
)]
struct File {
    version: Option<IgnoredAny>,
    job: Option<String>,
    properties: FreeMap,
    links: FreeMap,
    instance: FreeMap,
    cases: Vec<Written>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[expect(
    dead_code,
    reason = "the free-form fields are only checked here, and read from the tree"
)]
struct Written {
    name: String,
    job: Option<String>,
    properties: FreeMap,
    links: FreeMap,
    instance: FreeMap,
    deployment: Option<Entry>,
    expect: Expected,
}

#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields, default)]
pub struct Expected {
    pub golden: Vec<String>,
    pub contains: BTreeMap<String, Vec<String>>,
    /// For each file, paths with the values there.
    pub values: BTreeMap<String, BTreeMap<String, IgnoredAny>>,
    pub absent: Vec<String>,
    pub errors: Vec<ExpectedFinding>,
    pub warnings: Vec<ExpectedFinding>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExpectedFinding {
    pub rule: Option<String>,
    pub property: Option<String>,
    /// A part of the message.
    pub message: Option<String>,
}

pub struct Case {
    pub name: String,
    pub file: PathBuf,
    /// The case in the tree.
    pub node: Node,
    pub subject: Subject,
    pub expected: Expected,
}

pub enum Subject {
    /// Each map is the case's, merged over the file's.
    Job {
        name: Node,
        properties: Node,
        links: Node,
        instance: Node,
    },
    Deployment(Entry),
}

pub fn load(path: &Path) -> Result<Vec<Case>, Error> {
    let (file, tree): (File, Node) = yaml::load_typed(path, VERSION)?;
    let mut slugs = HashSet::new();
    let case = |(written, node): (Written, &Node)| {
        let invalid = |why: &str| {
            node.get("name")
                .unwrap_or(node)
                .finding(Rule::FileInvalid, format!("case `{}` {why}", written.name))
        };
        let merged = |key: &str| {
            deep_merge(tree.get(key), node.get(key))
                .filter(|map| !map.is_null())
                .unwrap_or_else(|| node.with_value(yaml::Map::new()))
        };
        let subject = match (&written.deployment, node.get("job").or(tree.get("job"))) {
            (Some(_), _)
                if ["job", "properties", "links", "instance"]
                    .iter()
                    .any(|key| node.get(key).is_some()) =>
            {
                return Err(invalid(
                    "has a `deployment`, so it takes no `job`, `properties`, `links` or `instance`",
                ));
            }
            (Some(entry), _) => Subject::Deployment(entry.clone()),
            (None, Some(name)) => Subject::Job {
                name: name.clone(),
                properties: merged("properties"),
                links: merged("links"),
                instance: merged("instance"),
            },
            (None, None) => return Err(invalid("needs a `job` or a `deployment`")),
        };
        match &written.expect {
            _ if slug(&written.name).is_empty() || !slugs.insert(slug(&written.name)) => {
                Err(invalid("needs a name of its own, in letters and digits"))
            }
            expected
                if expected.files().next().is_none()
                    && expected.errors.is_empty()
                    && expected.warnings.is_empty() =>
            {
                Err(invalid("expects nothing"))
            }
            expected if expected.files().next().is_some() && !expected.errors.is_empty() => {
                Err(invalid("expects errors, so it gets no files"))
            }
            expected
                if expected.contains.values().any(Vec::is_empty)
                    || expected.values.values().any(BTreeMap::is_empty) =>
            {
                Err(invalid("names a file and expects nothing of it"))
            }
            expected
                if expected
                    .files()
                    .any(|file| !crate::bosh::release::is_inside(file)) =>
            {
                Err(invalid("names a file outside the rendered folder"))
            }
            _ => Ok(Case {
                name: written.name,
                file: path.to_owned(),
                node: node.clone(),
                subject,
                expected: written.expect,
            }),
        }
    };
    Ok(file
        .cases
        .into_iter()
        .zip(tree.items_of("cases"))
        .map(case)
        .collect::<Result<_, Diagnostic>>()?)
}

fn slug(name: &str) -> String {
    name.to_lowercase()
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("-")
}

impl Expected {
    /// Every file that the case says something about.
    pub fn files(&self) -> impl Iterator<Item = &String> {
        self.present_files().chain(&self.absent)
    }

    pub fn present_files(&self) -> impl Iterator<Item = &String> {
        self.golden
            .iter()
            .chain(self.contains.keys())
            .chain(self.values.keys())
    }
}

impl Case {
    /// The file's name without its suffix.
    pub fn suite(&self) -> String {
        suite_of(&self.file)
    }

    pub fn title(&self) -> String {
        format!("{}: {}", self.suite(), self.name)
    }

    pub fn golden_file(&self, file: &str) -> PathBuf {
        golden_folder(&self.file)
            .join(self.suite())
            .join(slug(&self.name))
            .join(file)
    }
}

pub fn suite_of(file: &Path) -> String {
    file.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .trim_end_matches(SUFFIX)
        .to_owned()
}

pub fn golden_folder(file: &Path) -> PathBuf {
    file.with_file_name("golden")
}
