//! `jobsmith.yml`: the inputs of one or more deployments, with paths relative to the file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Inputs, split_release};
use crate::diagnostic::{Diagnostic, Error, Rule, wording};
use crate::yaml::{self, Node};

pub const FILE_NAME: &str = "jobsmith.yml";
const VERSION: i128 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Project {
    #[serde(default, rename = "version")]
    _version: IgnoredAny,
    #[serde(default)]
    ignore: Vec<String>,
    deployments: Vec<Entry>,
}

/// One deployment's inputs. A golden case holds one too.
#[derive(Deserialize, Clone)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    name: Option<String>,
    manifest: PathBuf,
    #[serde(default)]
    ops_files: Vec<PathBuf>,
    /// Read from the tree, which types values as the bosh CLI does.
    #[serde(default, rename = "vars")]
    _vars: BTreeMap<String, IgnoredAny>,
    #[serde(default)]
    var_files: BTreeMap<String, PathBuf>,
    #[serde(default)]
    vars_files: Vec<PathBuf>,
    #[serde(default)]
    vars_env: Vec<String>,
    vars_store: Option<PathBuf>,
    #[serde(default)]
    releases: Vec<String>,
    #[serde(default)]
    releases_dirs: Vec<PathBuf>,
    #[serde(default)]
    cloud_configs: Vec<PathBuf>,
    #[serde(default)]
    runtime_configs: Vec<PathBuf>,
    instances: Option<PathBuf>,
    #[serde(default)]
    ignore: Vec<String>,
}

/// The project file that a command-line path stands for, unless it is a manifest.
pub fn locate(path: &Path) -> Option<PathBuf> {
    if path.is_dir() {
        return Some(path.join(FILE_NAME));
    }
    path.to_string_lossy()
        .ends_with(FILE_NAME)
        .then(|| path.to_owned())
}

/// Every deployment of the file with its name, or only the one named `wanted`.
pub fn load(path: &Path, wanted: Option<&str>) -> Result<Vec<(String, Inputs)>, Error> {
    let (project, tree): (Project, Node) = yaml::load_typed(path, VERSION)?;
    let mut deployments: Vec<(String, Inputs)> = Vec::new();
    for (entry, node) in project.deployments.iter().zip(tree.items_of("deployments")) {
        let name = entry
            .name
            .clone()
            .unwrap_or_else(|| entry.manifest.to_string_lossy().into_owned());
        if deployments.iter().any(|(earlier, _)| *earlier == name) {
            return Err(node
                .finding(
                    Rule::FileInvalid,
                    format!("two deployments are named `{name}`"),
                )
                .with_help("give each its own `name`")
                .into());
        }
        known_rules(node)?;
        let mut inputs = entry.inputs(node, path.parent().unwrap_or(path));
        inputs.ignored.extend(project.ignore.iter().cloned());
        deployments.push((name, inputs));
    }
    known_rules(&tree)?;
    let known = wording::names(deployments.iter().map(|(name, _)| name));
    deployments.retain(|(name, _)| wanted.is_none_or(|wanted| wanted == name));
    match (deployments.is_empty(), wanted) {
        (false, _) => Ok(deployments),
        (true, Some(name)) => Err(Error::usage(format!(
            "{} has no deployment `{name}`; it has {known}",
            path.display()
        ))),
        (true, None) => Err(tree
            .finding(Rule::FileInvalid, "`deployments` is empty")
            .into()),
    }
}

fn known_rules(parent: &Node) -> Result<(), Diagnostic> {
    match parent
        .items_of("ignore")
        .iter()
        .find(|name| Rule::named(&name.key_text()).is_none())
    {
        Some(name) => Err(name
            .finding(
                Rule::FileInvalid,
                format!("there is no rule `{}`", name.key_text()),
            )
            .suggesting(&name.key_text(), Rule::names())),
        None => Ok(()),
    }
}

impl Entry {
    /// `node` is this entry in the tree, and `folder` is where its paths start.
    pub fn inputs(&self, node: &Node, folder: &Path) -> Inputs {
        let folder = folder.strip_prefix(".").unwrap_or(folder);
        let all = |paths: &[PathBuf]| {
            paths
                .iter()
                .map(|path| folder.join(path))
                .collect::<Vec<PathBuf>>()
        };
        let mut inputs = Inputs::new(folder.join(&self.manifest));
        inputs.ops_files = all(&self.ops_files);
        for (name, value) in node.entries_of("vars") {
            inputs.variables.add(super::VariableSource::Written {
                name: name.with_value(name.spelling().unwrap_or_default().as_ref()),
                value: value.clone(),
            });
        }
        for (name, path) in &self.var_files {
            inputs = inputs.var_file(name, folder.join(path));
        }
        for path in &self.vars_files {
            inputs = inputs.vars_file(folder.join(path));
        }
        for prefix in &self.vars_env {
            inputs = inputs.vars_env(prefix);
        }
        inputs.variables.finish_layer();
        inputs.variables.store = self.vars_store.as_ref().map(|path| folder.join(path));
        inputs.release_folders = all(&self.releases_dirs);
        inputs.cloud_configs = all(&self.cloud_configs);
        inputs.runtime_configs = all(&self.runtime_configs);
        inputs.instances = self.instances.as_ref().map(|path| folder.join(path));
        inputs.ignored.clone_from(&self.ignore);
        self.releases
            .iter()
            .map(|release| split_release(release))
            .fold(inputs, |inputs, (name, path)| {
                inputs.release(name, folder.join(path))
            })
    }
}
