//! One deployment's inputs as a file writes them: in `jobsmith.yml`, its `defaults`, or a case.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::config::ConfigEntry;
use super::ignored::{self, IgnoreEntry};
use super::{Fetching, Inputs, Manifest, VariableSource, split_release};
use crate::base::files;
use crate::diagnostic::{Diagnostic, Rule};
use crate::yaml::Node;

#[derive(Deserialize, Clone, Default)]
#[serde(deny_unknown_fields, default, expecting = "a map")]
pub struct DeploymentEntry {
    pub(super) name: Option<String>,
    director: Option<String>,
    environment: Option<String>,
    pub(super) manifest: Option<PathBuf>,
    ops_files: Vec<PathBuf>,
    /// Only checked here. The values are read from the YAML tree, which types them as `bosh` does.
    #[serde(rename = "vars")]
    _vars: BTreeMap<String, IgnoredAny>,
    var_files: BTreeMap<String, PathBuf>,
    vars_files: Vec<PathBuf>,
    public_vars_files: Vec<PathBuf>,
    vars_env: Vec<String>,
    vars_store: Option<PathBuf>,
    credhub_exports: Vec<PathBuf>,
    releases: Vec<String>,
    releases_dirs: Vec<PathBuf>,
    fetch: Option<bool>,
    cloud_configs: Vec<ConfigEntry>,
    runtime_configs: Vec<ConfigEntry>,
    cpi_configs: Vec<ConfigEntry>,
    cpi: Option<String>,
    instances: Option<PathBuf>,
    ignore: Vec<IgnoreEntry>,
    baseline: Option<PathBuf>,
}

impl DeploymentEntry {
    /// The inputs of an entry that has no defaults.
    pub fn inputs(&self, node: &Node, folder: &Path) -> Result<Inputs, Diagnostic> {
        if self.manifest.is_none() {
            return Err(no_manifest(node));
        }
        Ok(self.add_to(Inputs::new(""), node, folder))
    }

    /// Appends this entry's lists to those of `inputs`. Its other values, even a null, replace
    /// those of `inputs`. `node` is the entry in the tree, and its paths are relative to `folder`.
    pub(super) fn add_to(&self, mut inputs: Inputs, node: &Node, folder: &Path) -> Inputs {
        let folder = folder.strip_prefix(".").unwrap_or(folder);
        if let Some(path) = &self.manifest {
            inputs.manifest = Manifest::File(files::expand_home_in(folder, path));
        }
        for (paths, list) in [
            (&self.ops_files, &mut inputs.ops_files),
            (&self.releases_dirs, &mut inputs.release_folders),
        ] {
            list.extend(paths.iter().map(|path| files::expand_home_in(folder, path)));
        }
        for (entries, list) in [
            (&self.cloud_configs, &mut inputs.cloud_configs),
            (&self.runtime_configs, &mut inputs.runtime_configs),
            (&self.cpi_configs, &mut inputs.cpi_configs),
        ] {
            list.extend(entries.iter().map(|entry| entry.inputs(folder)));
        }
        ignored::add_entries(&mut inputs, &self.ignore, folder);
        for release in &self.releases {
            let (name, path) = split_release(release);
            inputs = inputs.release(name, files::expand_home_in(folder, path));
        }
        if node.get("environment").is_some() {
            inputs.environment.clone_from(&self.environment);
        }
        if node.get("cpi").is_some() {
            inputs.cpi.clone_from(&self.cpi);
        }
        if node.get("fetch").is_some() {
            inputs.fetching = match self.fetch {
                Some(true) => Fetching::Online,
                _ => Fetching::Off,
            };
        }
        for (key, own, field) in [
            ("vars_store", &self.vars_store, &mut inputs.variables.store),
            ("instances", &self.instances, &mut inputs.instances),
            ("baseline", &self.baseline, &mut inputs.baseline),
        ] {
            if node.get(key).is_some() {
                *field = own.as_ref().map(|path| files::expand_home_in(folder, path));
            }
        }
        self.add_variables(inputs, node, folder)
    }

    fn add_variables(&self, mut inputs: Inputs, node: &Node, folder: &Path) -> Inputs {
        for prefix in &self.vars_env {
            inputs = inputs.vars_env(prefix);
        }
        for path in &self.vars_files {
            inputs = inputs.vars_file(files::expand_home_in(folder, path));
        }
        for path in &self.public_vars_files {
            inputs = inputs.public_vars_file(files::expand_home_in(folder, path));
        }
        for (name, path) in &self.var_files {
            inputs = inputs.var_file(name, files::expand_home_in(folder, path));
        }
        for (key, value) in node.entries_of("vars") {
            let name = key.with_value(key.spelling().unwrap_or_default().as_ref());
            let value = value.clone();
            inputs
                .variables
                .add(VariableSource::Written { name, value });
        }
        for path in &self.credhub_exports {
            inputs = inputs.credhub_export(files::expand_home_in(folder, path));
        }
        if node.get("director").is_some() {
            inputs.variables.director.clone_from(&self.director);
        }
        inputs.variables.finish_layer();
        inputs
    }
}

pub(super) fn no_manifest(node: &Node) -> Diagnostic {
    node.finding(Rule::FileInvalid, "this deployment has no `manifest`")
}
