//! A `*_spec.yml` file: the cases that `jobsmith test` runs. `docs/testing.md` describes the
//! format.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;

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
    job: Option<String>,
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
    job: Option<String>,
    properties: FreeMap,
    links: FreeMap,
    instance: FreeMap,
    deployment: Option<DeploymentEntry>,
    expect: Expected,
}

#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields, default)]
pub struct Expected {
    pub golden: Vec<String>,
    pub contains: BTreeMap<String, Vec<String>>,
    pub lacks: BTreeMap<String, Vec<String>>,
    /// For each file, regular expressions.
    pub matches: BTreeMap<String, Vec<String>>,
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
    let (file, tree): (CaseFile, Node) = yaml::load_typed(path, VERSION)?;
    let mut slugs = HashSet::new();
    let mut cases = Vec::new();
    for (written, node) in file.cases.into_iter().zip(tree.items_of("cases")) {
        let name = written.name;
        let subject = CaseSubject::of(written.deployment, node, &tree)
            .map_err(|why| invalid(node, &name, why))?;
        let slug = slug(&name);
        if slug.is_empty() || !slugs.insert(slug) {
            let why = "needs a name of its own, in letters and digits";
            return Err(invalid(node, &name, why).into());
        }
        let expected = written.expect;
        expected.check().map_err(|why| invalid(node, &name, why))?;
        cases.push(Case {
            name,
            file: path.to_owned(),
            node: node.clone(),
            subject,
            expected,
        });
    }
    Ok(cases)
}

fn invalid(case: &Node, name: &str, why: &str) -> Diagnostic {
    let at = case.get("name").unwrap_or(case);
    at.finding(Rule::FileInvalid, format!("case `{name}` {why}"))
}

impl CaseSubject {
    /// The error completes a sentence that starts with "case `NAME`".
    fn of(
        deployment: Option<DeploymentEntry>,
        case: &Node,
        file: &Node,
    ) -> Result<Self, &'static str> {
        if let Some(entry) = deployment {
            let job_keys = ["job", "properties", "links", "instance"];
            if job_keys.iter().any(|key| case.get(key).is_some()) {
                return Err(
                    "has a `deployment`, so it takes no `job`, `properties`, `links` or `instance`",
                );
            }
            return Ok(Self::Deployment(entry));
        }
        let Some(name) = case.get("job").or(file.get("job")) else {
            return Err("needs a `job` or a `deployment`");
        };
        Ok(Self::Job {
            name: name.clone(),
            properties: merged("properties", case, file),
            links: merged("links", case, file),
            instance: merged("instance", case, file),
        })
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
    fn check(&self) -> Result<(), &'static str> {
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
        if texts.any(Vec::is_empty) || self.values.values().any(BTreeMap::is_empty) {
            return Err("names a file and expects nothing of it");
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
