//! What a run reads, and which part of the deployment it is about.

mod config;
mod deployment_entry;
mod ignored;
pub mod project;
pub mod revision;
mod selection;
mod uses;
mod variables;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use config::ConfigInputs;
pub use ignored::IgnoredPath;
pub use selection::Selection;
pub use uses::InputUses;
pub use variables::{VariableLayers, VariableSource};

use crate::yaml::Node;

/// A deployment's files and variables. Each method stands for the command-line flag of the same
/// name.
///
/// Nothing is read until the inputs are run, as by [`validate`](crate::validate) or
/// [`render`](crate::render()).
#[derive(Clone)]
#[must_use]
pub struct Inputs {
    pub(crate) manifest: Manifest,
    pub(crate) ops_files: Vec<PathBuf>,
    pub(crate) variables: VariableLayers,
    pub(crate) releases: Vec<(Option<String>, PathBuf)>,
    pub(crate) release_folders: Vec<PathBuf>,
    pub(crate) fetching: Fetching,
    pub(crate) cloud_configs: Vec<ConfigInputs>,
    pub(crate) runtime_configs: Vec<ConfigInputs>,
    pub(crate) cpi_configs: Vec<ConfigInputs>,
    pub(crate) cpi: Option<String>,
    pub(crate) instances: Option<PathBuf>,
    pub(crate) ruby: PathBuf,
    sandboxing: Sandboxing,
    pub(crate) selection: Selection,
    pub(crate) ignored: Vec<String>,
    pub(crate) ignored_paths: Vec<IgnoredPath>,
    pub(crate) baseline: Option<PathBuf>,
    /// With one, the file is a Kubernetes provider file, whatever it looks like.
    pub(crate) reader: Option<String>,
    pub(crate) stand_ins: bool,
    /// The variables of `diff --rotate`, which get another value.
    pub(crate) rotated: Vec<String>,
    /// Those of them whose new value no instance takes in this deploy.
    pub(crate) deferred: Vec<String>,
    pub(crate) deployed: Option<Deployed>,
    /// For the bosh CLI's `-e`.
    pub(crate) environment: Option<String>,
    /// The manifest was built for a test case of one job. It has no variables, so `((x))` is text.
    pub(crate) is_job_case: bool,
    pub(crate) no_templates: bool,
    pub(crate) no_redact: bool,
    pub(crate) var_errs: bool,
    pub(crate) var_errs_unused: bool,
    /// The files that are not on the disk, by the paths that the other fields give them.
    pub(crate) contents: Vec<(PathBuf, Arc<[u8]>)>,
    pub(crate) revision: Option<revision::AtRevision>,
}

#[derive(Clone)]
pub(crate) enum Manifest {
    File(PathBuf),
    Text { name: String, bytes: Vec<u8> },
    Tree(Node),
}

impl Manifest {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            _ => None,
        }
    }

    /// The file name that findings show.
    pub fn name(&self) -> String {
        match self {
            Self::File(path) => path.to_string_lossy().into_owned(),
            Self::Text { name, .. } => name.clone(),
            Self::Tree(root) => root.span.file().unwrap_or_default().to_owned(),
        }
    }
}

/// How to get the releases that are not supplied. If two are requested, the later variant wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Fetching {
    Off,
    Online,
    Offline,
}

/// Which deploy the inputs stand for, where a Director is asked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Deployed {
    /// The last one. The user's files only name the deployment, and say which values are public.
    Current,
    Next,
}

/// Whether templates are confined. Among the deployments of a run, the variant that is listed last wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Sandboxing {
    NotAsked,
    /// Releases are fetched.
    IfPossible,
    Refused,
    Required,
}

impl Inputs {
    /// The deployment whose manifest is at this path.
    pub fn new(manifest: impl Into<PathBuf>) -> Self {
        Self::of(Manifest::File(manifest.into()))
    }

    /// The deployment with this manifest. Findings give `name` as its file.
    pub fn from_text(name: impl Into<String>, manifest: impl Into<Vec<u8>>) -> Self {
        Self::of(Manifest::Text {
            name: name.into(),
            bytes: manifest.into(),
        })
    }

    pub(crate) fn of(manifest: Manifest) -> Self {
        Self {
            manifest,
            ops_files: Vec::new(),
            variables: VariableLayers::default(),
            releases: Vec::new(),
            release_folders: Vec::new(),
            fetching: Fetching::Off,
            cloud_configs: Vec::new(),
            runtime_configs: Vec::new(),
            cpi_configs: Vec::new(),
            cpi: None,
            instances: None,
            ruby: PathBuf::from("ruby"),
            sandboxing: Sandboxing::NotAsked,
            selection: Selection::default(),
            ignored: Vec::new(),
            ignored_paths: Vec::new(),
            baseline: None,
            reader: None,
            stand_ins: false,
            rotated: Vec::new(),
            deferred: Vec::new(),
            deployed: None,
            environment: None,
            is_job_case: false,
            no_templates: false,
            no_redact: false,
            var_errs: false,
            var_errs_unused: false,
            contents: Vec::new(),
            revision: None,
        }
    }

    /// Applies an ops file, after those given earlier.
    pub fn ops_file(mut self, path: impl Into<PathBuf>) -> Self {
        self.ops_files.push(path.into());
        self
    }

    /// Sets a variable. The value is read as YAML, as by the bosh CLI's `-v`.
    pub fn var(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.variables.add(VariableSource::Text {
            name: name.into(),
            text: value.into(),
        });
        self
    }

    /// Sets a variable to a file's exact content.
    pub fn var_file(mut self, name: impl Into<String>, path: impl Into<PathBuf>) -> Self {
        self.variables.add(VariableSource::Content {
            name: name.into(),
            path: path.into(),
        });
        self
    }

    /// Takes variables from a YAML map.
    pub fn vars_file(mut self, path: impl Into<PathBuf>) -> Self {
        self.variables.add(VariableSource::File(path.into()));
        self
    }

    /// Takes variables that are no secrets from a YAML file. They are shown like values that the
    /// manifest has itself. Any [`vars_file`](Self::vars_file) overrides it.
    pub fn public_vars_file(mut self, path: impl Into<PathBuf>) -> Self {
        self.variables.add(VariableSource::PublicFile {
            path: path.into(),
            is_masked: false,
        });
        self
    }

    /// Takes each variable `name` from the environment variable `PREFIX_name`.
    pub fn vars_env(mut self, prefix: impl Into<String>) -> Self {
        self.variables
            .add(VariableSource::Environment(prefix.into()));
        self
    }

    /// Takes variables from a store. Only [`interpolate`](crate::interpolate) writes to it.
    pub fn vars_store(mut self, path: impl Into<PathBuf>) -> Self {
        self.variables.store = Some(path.into());
        self
    }

    /// Takes variables that no other source has from the output of `credhub export`.
    pub fn credhub_export(mut self, path: impl Into<PathBuf>) -> Self {
        self.variables.exports.push(path.into());
        self
    }

    /// Takes from CredHub exports what they have under this Director's name.
    pub fn director(mut self, name: impl Into<String>) -> Self {
        self.variables.director = Some(name.into());
        self
    }

    /// Supplies a release folder or tarball, under `name` or else under its own.
    pub fn release(mut self, name: Option<&str>, path: impl Into<PathBuf>) -> Self {
        self.releases.push((name.map(str::to_owned), path.into()));
        self
    }

    /// Supplies every release in a folder.
    pub fn releases_dir(mut self, path: impl Into<PathBuf>) -> Self {
        self.release_folders.push(path.into());
        self
    }

    /// Gets the releases that are not supplied from their URLs, and keeps their jobs in a cache.
    /// Their templates are Ruby, which then runs in the [sandbox](Self::sandbox) if the system has one.
    pub fn fetch(mut self) -> Self {
        self.fetching = self.fetching.max(Fetching::Online);
        self
    }

    /// Takes the releases that are not supplied from the cache, and never uses the network.
    pub fn offline(mut self) -> Self {
        self.fetching = Fetching::Offline;
        self
    }

    /// Adds a cloud config.
    pub fn cloud_config(mut self, path: impl Into<PathBuf>) -> Self {
        self.cloud_configs.push(ConfigInputs::of(path));
        self
    }

    /// Adds a runtime config.
    pub fn runtime_config(mut self, path: impl Into<PathBuf>) -> Self {
        self.runtime_configs.push(ConfigInputs::of(path));
        self
    }

    /// Adds a CPI config.
    pub fn cpi_config(mut self, path: impl Into<PathBuf>) -> Self {
        self.cpi_configs.push(ConfigInputs::of(path));
        self
    }

    /// Names the CPI that gets the `cloud_properties`: `aws`, `azure`, `google`, `openstack` or
    /// `vsphere`. Without it, the CPI is told from the inputs where that is certain.
    pub fn cpi(mut self, name: impl Into<String>) -> Self {
        self.cpi = Some(name.into());
        self
    }

    /// Pins ids, indexes, AZs and IPs to the output of `bosh instances --details --json`.
    pub fn instances(mut self, path: impl Into<PathBuf>) -> Self {
        self.instances = Some(path.into());
        self
    }

    /// Takes the configs, instances, uploads and links from the Director, by running `bosh`. It
    /// only reads. [`validate`](crate::validate) then reports what that Director would refuse.
    pub fn deployed(mut self) -> Self {
        self.deployed = Some(Deployed::Next);
        self
    }

    /// Names the Director for [`deployed`](Self::deployed), as `bosh -e` does. The default is the
    /// bosh CLI's own.
    pub fn environment(mut self, name: impl Into<String>) -> Self {
        self.environment = Some(name.into());
        self
    }

    /// Evaluates ERB with this Ruby, and not the one on `PATH`.
    pub fn ruby(mut self, path: impl Into<PathBuf>) -> Self {
        self.ruby = path.into();
        self
    }

    /// Runs ERB templates with no access to the environment, files, the network or other
    /// processes. The run fails if the system cannot confine them.
    pub fn sandbox(mut self) -> Self {
        self.sandboxing = Sandboxing::Required;
        self
    }

    /// Runs ERB templates with the caller's rights, even those of fetched releases.
    pub fn no_sandbox(mut self) -> Self {
        self.sandboxing = Sandboxing::Refused;
        self
    }

    pub(crate) fn has_releases(&self) -> bool {
        !self.releases.is_empty()
            || !self.release_folders.is_empty()
            || self.fetching != Fetching::Off
    }

    pub(crate) fn sandboxing(&self) -> Sandboxing {
        match self.fetching {
            Fetching::Off => self.sandboxing,
            _ => self.sandboxing.max(Sandboxing::IfPossible),
        }
    }

    /// Renders only this instance group, or only one instance of it.
    pub fn instance(mut self, group: impl Into<String>, index: Option<usize>) -> Self {
        self.selection.group = Some(group.into());
        self.selection.index = index;
        self
    }

    /// Renders only the jobs of this name.
    pub fn job(mut self, name: impl Into<String>) -> Self {
        self.selection.job = Some(name.into());
        self
    }

    /// Leaves out the findings of a rule.
    pub fn ignore(mut self, rule: impl Into<String>) -> Self {
        self.ignored.push(rule.into());
        self
    }

    /// Takes the file for a Kubernetes provider file of this reader: `gce`, `openstack`,
    /// `openstack-csi`, `vsphere`, `vsphere-csi`, `vsphere-intree`, `aws` or `azure`. Without it,
    /// [`validate`](crate::validate) tells the reader from the content.
    pub fn reader(mut self, name: impl Into<String>) -> Self {
        self.reader = Some(name.into());
        self
    }

    /// Accepts the warnings that this file lists. Only [`validate`](crate::validate) reads it.
    pub fn baseline(mut self, path: impl Into<PathBuf>) -> Self {
        self.baseline = Some(path.into());
        self
    }

    /// Validates without running Ruby, which is the safe way for releases that are not trusted.
    pub fn no_templates(mut self) -> Self {
        self.no_templates = true;
        self
    }

    /// Shows values in messages, snippets and explanations. The text may then hold secrets.
    pub fn no_redact(mut self) -> Self {
        self.no_redact = true;
        self
    }
}

/// Shows no variable and no manifest text.
impl fmt::Debug for Inputs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Inputs")
            .field("ops_files", &self.ops_files)
            .field("releases", &self.releases)
            .finish_non_exhaustive()
    }
}

/// Splits `[NAME=]PATH`. If the part before `=` has a slash, the whole argument is a path.
pub(crate) fn split_release(argument: &str) -> (Option<&str>, &str) {
    match argument.split_once('=') {
        Some((name, path)) if !name.contains('/') => (Some(name), path),
        _ => (None, argument),
    }
}
