//! A `*_spec.yml` file: the cases that `jobsmith test` runs. `docs/testing.md` describes the
//! format.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::matcher;
use crate::base::source::{Exposure, Source};
use crate::bosh::plan::properties::deep_merge;
use crate::bosh::release::is_inside;
use crate::diagnostic::{Diagnostic, Error, Rule};
use crate::inputs::project::DeploymentEntry;
use crate::yaml::{self, Node};
use regex::{Regex, RegexBuilder};

pub const SUFFIX: &str = "_spec.yml";
const VERSION: i128 = 1;

/// A map whose shape alone is checked here. Its values are read from the YAML tree, which keeps
/// their places and types them as the bosh CLI does.
type FreeMap = Option<BTreeMap<String, IgnoredAny>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[expect(
    dead_code,
    reason = "the free-form fields are only checked here, and read from the tree"
)]
struct CaseFile {
    version: Option<IgnoredAny>,
    /// Anything, so that YAML anchors have a place.
    anchors: Option<IgnoredAny>,
    job: Option<IgnoredAny>,
    properties: FreeMap,
    links: FreeMap,
    instance: FreeMap,
    cases: Vec<CaseEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a map")]
#[expect(
    dead_code,
    reason = "the free-form fields are only checked here, and read from the tree"
)]
struct CaseEntry {
    name: String,
    job: Option<IgnoredAny>,
    properties: FreeMap,
    links: FreeMap,
    instance: FreeMap,
    deployment: Option<DeploymentEntry>,
    expect: Expected,
}

#[derive(Deserialize, Default, Clone)]
#[serde(deny_unknown_fields, default)]
pub struct Expected {
    pub golden: Vec<String>,
    pub contains: BTreeMap<String, Vec<String>>,
    pub lacks: BTreeMap<String, Vec<String>>,
    /// For each file, regular expressions.
    pub matches: BTreeMap<String, Vec<String>>,
    /// For each file, paths with the values there.
    pub values: BTreeMap<String, BTreeMap<String, IgnoredAny>>,
    /// For each file, paths with what is expected there.
    at: BTreeMap<String, BTreeMap<String, Matchers>>,
    pub absent: Vec<String>,
    pub errors: Vec<ExpectedFinding>,
    pub warnings: Vec<ExpectedFinding>,
}

#[derive(Deserialize, Clone)]
#[serde(
    deny_unknown_fields,
    expecting = "a map with equals, contains, lacks, matches or exists"
)]
#[expect(
    dead_code,
    reason = "the fields are only checked here, and read from the tree"
)]
struct Matchers {
    equals: Option<IgnoredAny>,
    contains: Option<IgnoredAny>,
    lacks: Option<IgnoredAny>,
    matches: Option<IgnoredAny>,
    #[serde(default)]
    exists: bool,
}

#[derive(Deserialize, Clone)]
#[serde(deny_unknown_fields)]
pub struct ExpectedFinding {
    pub rule: Option<String>,
    pub property: Option<String>,
    /// The destination of the template that fails.
    pub template: Option<String>,
    /// A part of the message.
    pub message: Option<String>,
}

pub struct Case {
    pub name: String,
    pub file: PathBuf,
    /// The case's node in the YAML tree of its file.
    pub node: Node,
    pub subject: CaseSubject,
    pub expected: Expected,
}

#[expect(clippy::large_enum_variant, reason = "there is one for each case")]
pub enum CaseSubject {
    /// One job. Each map has the case's values merged over the file's.
    Job {
        name: Node,
        properties: Node,
        links: Node,
        instance: Node,
    },
    Deployment(DeploymentEntry),
}

pub fn load(path: &Path) -> Result<Vec<Case>, Error> {
    parse(path, &yaml::read_source(path, Exposure::Masked)?)
}

pub fn parse(path: &Path, source: &Arc<Source>) -> Result<Vec<Case>, Error> {
    let (file, tree): (CaseFile, Node) = yaml::parse_typed(source, VERSION)?;
    let mut slugs = HashSet::new();
    let mut cases = Vec::new();
    for (written, node) in file.cases.into_iter().zip(tree.items_of("cases")) {
        let refuse = |why: &str| invalid(node, &written.name, why);
        let has_job_list = job_of(node, &tree).is_some_and(Node::is_collection);
        for subject in CaseSubject::all(written.deployment, node, &tree).map_err(refuse)? {
            let name = match &subject {
                CaseSubject::Job { name, .. } if has_job_list => {
                    format!("{} ({})", written.name, name.key_text())
                }
                _ => written.name.clone(),
            };
            let slug = slug(&name);
            if slug.is_empty() || !slugs.insert(slug) {
                return Err(refuse("needs a name of its own, in letters and digits").into());
            }
            written.expect.check(node).map_err(refuse)?;
            cases.push(Case {
                name,
                file: path.to_owned(),
                node: node.clone(),
                subject,
                expected: written.expect.clone(),
            });
        }
    }
    Ok(cases)
}

fn job_of<'a>(case: &'a Node, file: &'a Node) -> Option<&'a Node> {
    case.get("job").or(file.get("job"))
}

fn invalid(case: &Node, name: &str, why: &str) -> Diagnostic {
    let at = case.get("name").unwrap_or(case);
    at.finding(Rule::FileInvalid, format!("case `{name}` {why}"))
}

impl CaseSubject {
    /// One for each job. The error completes a sentence that starts with "case `NAME`".
    fn all(
        deployment: Option<DeploymentEntry>,
        case: &Node,
        file: &Node,
    ) -> Result<Vec<Self>, &'static str> {
        if let Some(entry) = deployment {
            let job_keys = ["job", "properties", "links", "instance"];
            if job_keys.iter().any(|key| case.get(key).is_some()) {
                return Err(
                    "has a `deployment`, so it takes no `job`, `properties`, `links` or `instance`",
                );
            }
            return Ok(vec![Self::Deployment(entry)]);
        }
        let names = job_of(case, file).map_or(&[][..], Node::one_or_many);
        if names.is_empty() || names.iter().any(Node::is_collection) {
            return Err("needs a `job` or a `deployment`; a `job` is a name or a list of names");
        }
        let subjects = names.iter().map(|name| Self::Job {
            name: name.clone(),
            properties: merged("properties", case, file),
            links: merged("links", case, file),
            instance: merged("instance", case, file),
        });
        Ok(subjects.collect())
    }
}

fn merged(key: &str, case: &Node, file: &Node) -> Node {
    deep_merge(file.get(key), case.get(key))
        .filter(|map| !map.is_null())
        .unwrap_or_else(|| case.with_value(yaml::Map::new()))
}

/// As in Ruby, `^` and `$` match at each line.
pub fn pattern(text: &str) -> Result<Regex, regex::Error> {
    RegexBuilder::new(text).multi_line(true).build()
}

/// `with-a-ca`, for `With a CA!`.
fn slug(name: &str) -> String {
    name.to_lowercase()
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("-")
}

impl Expected {
    /// The error completes a sentence that starts with "case `NAME`".
    fn check(&self, case: &Node) -> Result<(), &'static str> {
        let names_files = self.files().next().is_some();
        if !names_files && self.errors.is_empty() && self.warnings.is_empty() {
            return Err("expects nothing");
        }
        if names_files && !self.errors.is_empty() {
            return Err("expects errors, so it gets no files");
        }
        let mut texts = [&self.contains, &self.lacks, &self.matches]
            .into_iter()
            .flat_map(BTreeMap::values);
        if texts.any(Vec::is_empty)
            || self.values.values().any(BTreeMap::is_empty)
            || self.at.values().any(BTreeMap::is_empty)
        {
            return Err("names a file and expects nothing of it");
        }
        for (file, paths) in &self.at {
            let expectations = matcher::of_file(case, file);
            for path in paths.keys() {
                if !expectations.iter().any(|one| one.path.key_text() == *path) {
                    return Err("names a path and expects nothing of it");
                }
            }
            expectations
                .iter()
                .try_for_each(matcher::Expectation::check)?;
        }
        if self
            .matches
            .values()
            .flatten()
            .any(|text| pattern(text).is_err())
        {
            return Err("has text under `matches` that is no regular expression");
        }
        if self.files().any(|file| !is_inside(file)) {
            return Err("names a file outside the rendered folder");
        }
        Ok(())
    }

    /// The files whose templates must run. None if all templates must run.
    pub fn needed_files(&self) -> Option<Vec<&String>> {
        let mut files: Vec<&String> = self.files().collect();
        for error in &self.errors {
            files.push(error.template.as_ref()?);
        }
        (!files.is_empty()).then_some(files)
    }

    /// Every file that the case says something about.
    pub fn files(&self) -> impl Iterator<Item = &String> {
        self.present_files().chain(&self.absent)
    }

    pub fn present_files(&self) -> impl Iterator<Item = &String> {
        self.golden
            .iter()
            .chain(self.contains.keys())
            .chain(self.lacks.keys())
            .chain(self.matches.keys())
            .chain(self.values.keys())
            .chain(self.at.keys())
    }
}

impl Case {
    /// The file's name without its suffix.
    pub fn suite(&self) -> String {
        suite_of(&self.file)
    }

    /// A deployment's case names a file as `GROUP/INDEX/JOB/DESTINATION`.
    pub fn destination_of<'f>(&self, file: &'f str) -> &'f str {
        match self.subject {
            CaseSubject::Job { .. } => file,
            CaseSubject::Deployment(_) => file.splitn(4, '/').nth(3).unwrap_or(file),
        }
    }

    /// None for a deployment's case.
    pub fn job(&self) -> Option<Cow<'_, str>> {
        match &self.subject {
            CaseSubject::Job { name, .. } => Some(name.key_text()),
            CaseSubject::Deployment(_) => None,
        }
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
