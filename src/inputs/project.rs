//! The deployments of a run: those of a `jobsmith.yml`, or a lone manifest.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde::de::IgnoredAny;

pub use super::deployment_entry::DeploymentEntry;
use super::deployment_entry::no_manifest;
use super::ignored::{self, IgnoreEntry};
use super::{Inputs, Manifest};
use crate::base::files;
use crate::base::source::{Exposure, Source};
use crate::diagnostic::{DeploymentId, Diagnostic, Error, Rule, wording};
use crate::yaml::{self, Node};

pub const FILE_NAME: &str = "jobsmith.yml";
const VERSION: i128 = 1;

/// The deployments of a `jobsmith.yml`, which may share links and variables. A lone manifest's
/// [`Inputs`] convert into a project of one.
///
/// ```
/// use jobsmith::Project;
///
/// let all = Project::open("fixtures/samples/jobsmith.yml", None)?;
/// assert_eq!(all.deployments().count(), 5);
/// assert_eq!(all.validate()?.errors(), 0);
///
/// let rendered = Project::open("fixtures/samples", Some("gce"))?.render()?;
/// assert!(rendered.file("master/0/cloud-provider/config/cloud-provider.ini").is_some());
/// # Ok::<(), jobsmith::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Project {
    /// In the order in which they would be deployed.
    pub(crate) deployments: Vec<ProjectDeployment>,
    /// Only `validate` looks at these.
    pub(crate) provider_files: Vec<ProviderFile>,
    /// None for a lone manifest.
    pub(crate) origin: Option<ProjectOrigin>,
}

/// How a project was opened.
#[derive(Clone, Debug)]
pub struct ProjectOrigin {
    pub file: PathBuf,
    /// None chooses all.
    pub wanted: Option<String>,
}

/// A Kubernetes provider file, or a file of objects that hold some.
#[derive(Clone, Debug)]
pub struct ProviderFile {
    /// Its path in a baseline, which does not depend on where jobsmith is run.
    pub label: String,
    /// The file stands in the place of a manifest.
    pub inputs: Inputs,
}

impl ProviderFile {
    fn new(path: &str, inputs: Inputs) -> Self {
        let label = path.trim_start_matches("./").to_owned();
        Self { label, inputs }
    }
}

/// One deployment of a project.
#[derive(Clone, Debug)]
pub struct ProjectDeployment {
    /// None for a lone manifest.
    pub name: Option<String>,
    pub director: Option<String>,
    pub inputs: Inputs,
    /// Whether the run is about this deployment. A deployment that is not chosen is read only for
    /// the links and variables that it shares.
    pub is_chosen: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProjectFile {
    #[serde(default, rename = "version")]
    _version: IgnoredAny,
    #[serde(default)]
    ignore: Vec<IgnoreEntry>,
    baseline: Option<PathBuf>,
    defaults: Option<DeploymentEntry>,
    #[serde(default)]
    deployments: Vec<DeploymentEntry>,
    #[serde(default)]
    provider_files: Vec<ProviderFileEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a map with `path`")]
struct ProviderFileEntry {
    path: PathBuf,
    reader: Option<String>,
    #[serde(default)]
    ignore: Vec<String>,
}

impl From<Inputs> for Project {
    fn from(inputs: Inputs) -> Self {
        Self::of(inputs)
    }
}

impl Project {
    /// Reads a project file, or the `jobsmith.yml` in a folder, and none of the files that it
    /// names. `deployment` chooses one deployment, as `--deployment` does. `None` chooses all.
    pub fn open(path: impl AsRef<Path>, deployment: Option<&str>) -> Result<Self, Error> {
        let path = path.as_ref();
        if path.is_dir() {
            return Self::read(&path.join(FILE_NAME), deployment);
        }
        Self::read(path, deployment)
    }

    /// Whether the command line takes this path for a project, and not for a manifest.
    pub(crate) fn is_at(path: &Path) -> bool {
        path.is_dir() || path.to_string_lossy().ends_with(FILE_NAME)
    }

    /// Like [`open`](Self::open), with what the command line would add by flags. `add` is called
    /// on the inputs of each chosen deployment, and once on empty inputs, to learn which variables,
    /// releases and configs the other deployments may fall back on.
    pub fn open_with(
        path: impl AsRef<Path>,
        deployment: Option<&str>,
        add: impl Fn(Inputs) -> Inputs,
    ) -> Result<Self, Error> {
        Self::open(path, deployment)?.with_added(|inputs| Ok(add(inputs)))
    }

    /// The names of the chosen deployments. A lone manifest has no name.
    pub fn deployments(&self) -> impl Iterator<Item = &str> {
        self.chosen().filter_map(|member| member.name.as_deref())
    }

    /// Adds the inputs that do not come from the project file. A second call would replace the
    /// variables that the other deployments fall back on.
    pub(crate) fn with_added(
        mut self,
        add: impl Fn(Inputs) -> Result<Inputs, Error>,
    ) -> Result<Self, Error> {
        let added = add(Inputs::new(""))?;
        if added.variables.director.is_some() {
            self.check_one_director()?;
        }
        self.change_chosen(add)?;
        self.share_with_unchosen(&added);
        Ok(self)
    }

    pub(crate) fn of(inputs: Inputs) -> Self {
        let member = ProjectDeployment {
            name: None,
            director: None,
            inputs,
            is_chosen: true,
        };
        Self {
            deployments: vec![member],
            provider_files: Vec::new(),
            origin: None,
        }
    }

    /// A project with no deployment, whose inputs are each a Kubernetes provider file, or Secrets
    /// and ConfigMaps that hold some. It can only be validated.
    pub fn of_provider_files(files: impl IntoIterator<Item = Inputs>) -> Self {
        let mut provider_files = Vec::new();
        for inputs in files {
            provider_files.push(ProviderFile::new(&inputs.manifest.name(), inputs));
        }
        Self {
            deployments: Vec::new(),
            provider_files,
            origin: None,
        }
    }

    /// Chooses the deployment named `wanted`, or else all.
    fn read(path: &Path, wanted: Option<&str>) -> Result<Self, Error> {
        let source = yaml::read_source(path, Exposure::Masked)?;
        let origin = ProjectOrigin {
            file: path.to_owned(),
            wanted: wanted.map(str::to_owned),
        };
        let project = Self::parse(&source, origin)?;
        match wanted {
            Some(name) if project.chosen().next().is_none() => Err(Error::usage(format!(
                "{} has no deployment `{name}`; it has {}",
                path.display(),
                project.names()
            ))),
            _ => Ok(project),
        }
    }

    /// The deployment that `origin` wants need not be there.
    pub(super) fn parse(source: &Arc<Source>, origin: ProjectOrigin) -> Result<Self, Error> {
        let (path, wanted) = (&origin.file, origin.wanted.as_deref());
        let (file, tree): (ProjectFile, Node) = yaml::parse_typed(source, VERSION)?;
        let folder = path.parent().unwrap_or(path);
        let folder = folder.strip_prefix(".").unwrap_or(folder);
        let defaults = file.defaults.unwrap_or_default();
        let defaults_node = tree.get("defaults").cloned().unwrap_or_default();
        check_rule_names(&tree)?;
        check_rule_names(&defaults_node)?;
        let mut shared = Inputs::new("");
        ignored::add_entries(&mut shared, &file.ignore, folder);
        shared.baseline = file.baseline.map(|path| folder.join(path));
        let mut provider_files = Vec::new();
        for (entry, node) in file
            .provider_files
            .into_iter()
            .zip(tree.items_of("provider_files"))
        {
            check_rule_names(node)?;
            let mut inputs = shared.clone();
            inputs.manifest = Manifest::File(files::expand_home_in(folder, &entry.path));
            inputs.ignored.extend(entry.ignore);
            inputs.reader = entry.reader;
            provider_files.push(ProviderFile::new(&entry.path.to_string_lossy(), inputs));
        }
        // They belong to no deployment.
        provider_files.retain(|_| wanted.is_none());
        let shared = defaults.add_to(shared, &defaults_node, folder);

        let mut members: Vec<ProjectDeployment> = Vec::new();
        for (entry, node) in file.deployments.iter().zip(tree.items_of("deployments")) {
            check_rule_names(node)?;
            let name = name_of(entry, &defaults, node)?;
            if members
                .iter()
                .any(|earlier| earlier.name.as_ref() == Some(&name))
            {
                let finding = node.finding(
                    Rule::FileInvalid,
                    format!("two deployments are named `{name}`"),
                );
                return Err(finding.with_help("give each its own `name`").into());
            }
            let inputs = entry.add_to(shared.clone(), node, folder);
            members.push(ProjectDeployment {
                is_chosen: wanted.is_none_or(|wanted| wanted == name),
                name: Some(name),
                director: inputs.variables.director.clone(),
                inputs,
            });
        }
        if members.is_empty() && provider_files.is_empty() && wanted.is_none() {
            return Err(tree
                .finding(Rule::FileInvalid, "`deployments` is empty")
                .into());
        }
        Ok(Self {
            deployments: members,
            provider_files,
            origin: Some(origin),
        })
    }

    pub(crate) fn chosen(&self) -> impl Iterator<Item = &ProjectDeployment> {
        self.deployments.iter().filter(|member| member.is_chosen)
    }

    /// The chosen deployment. Fails if there are several.
    pub(crate) fn only_chosen(&self) -> Result<&ProjectDeployment, Error> {
        match self.chosen().collect::<Vec<&ProjectDeployment>>()[..] {
            [only] => Ok(only),
            [] => Err(Error::usage(
                "the project has only provider files, which only `validate` takes",
            )),
            _ => Err(Error::usage(format!(
                "choose one of {} with --deployment",
                self.names()
            ))),
        }
    }

    /// Inputs that have only the releases of the chosen deployments.
    pub(crate) fn releases(&self) -> Inputs {
        let mut all = Inputs::new("");
        for ProjectDeployment { inputs, .. } in self.chosen() {
            all.releases.extend_from_slice(&inputs.releases);
            all.release_folders
                .extend_from_slice(&inputs.release_folders);
        }
        all
    }

    /// Changes the inputs of each chosen deployment.
    pub(crate) fn change_chosen(
        &mut self,
        mut change: impl FnMut(Inputs) -> Result<Inputs, Error>,
    ) -> Result<(), Error> {
        for member in &mut self.deployments {
            if member.is_chosen {
                member.inputs = change(member.inputs.clone())?;
            }
        }
        for file in &mut self.provider_files {
            file.inputs = change(file.inputs.clone())?;
        }
        Ok(())
    }

    /// Turns on stand-ins. Deployments that are not chosen get them too, since a link may bring in
    /// their variables.
    #[cfg(feature = "cli")]
    pub(crate) fn use_stand_ins(&mut self) {
        for member in &mut self.deployments {
            member.inputs.stand_ins = true;
        }
    }

    /// Marks variables as rotated. A relative name is rotated in one deployment, or else in the
    /// chosen ones. An absolute name (`/shared/ca`) is rotated in all.
    pub(crate) fn rotate(&mut self, names: &[String], only: Option<DeploymentId>) {
        for (position, member) in self.deployments.iter_mut().enumerate() {
            let is_meant = only.map_or(member.is_chosen, |id| id.0 == position);
            let own = names
                .iter()
                .filter(|name| is_meant || name.starts_with('/'));
            member.inputs.rotated.extend(own.cloned());
        }
    }

    /// Gives the deployments that are not chosen the added inputs, except for ops files. Their own
    /// variables and releases take priority, since a name may mean something else there.
    fn share_with_unchosen(&mut self, given: &Inputs) {
        self.share_exports();
        for member in &mut self.deployments {
            if member.is_chosen {
                continue;
            }
            let inputs = &mut member.inputs;
            inputs.variables.fallback = Some(Box::new(given.variables.clone()));
            inputs.releases.splice(..0, given.releases.iter().cloned());
            inputs
                .release_folders
                .splice(..0, given.release_folders.iter().cloned());
            inputs.fetching = inputs.fetching.max(given.fetching);
            inputs.cloud_configs.extend_from_slice(&given.cloud_configs);
            inputs
                .runtime_configs
                .extend_from_slice(&given.runtime_configs);
            if inputs.instances.is_none() {
                inputs.instances.clone_from(&given.instances);
            }
        }
    }

    /// `--director` gives one name, so the chosen deployments must all have the same Director.
    fn check_one_director(&self) -> Result<(), Error> {
        let directors: HashSet<&Option<String>> = self.chosen().map(|one| &one.director).collect();
        if directors.len() > 1 {
            return Err(Error::usage(format!(
                "--director names one Director, but the deployments have several; choose one of \
                 {} with --deployment",
                self.names()
            )));
        }
        Ok(())
    }

    /// Gives the chosen deployment's CredHub exports to the other deployments of its Director. They
    /// use the same CredHub, in which each deployment has a folder.
    fn share_exports(&mut self) {
        let Ok(chosen) = self.only_chosen().cloned() else {
            return;
        };
        let shared = &chosen.inputs.variables;
        for member in &mut self.deployments {
            if member.is_chosen || member.director != chosen.director {
                continue;
            }
            let own = &mut member.inputs.variables;
            let mut exports = shared.exports.clone();
            exports.retain(|path| !own.exports.contains(path));
            own.exports.splice(..0, exports);
            own.director.clone_from(&shared.director);
        }
    }

    fn names(&self) -> String {
        wording::names(self.deployments.iter().flat_map(|member| &member.name))
    }
}

/// A deployment without a `name` is named for its manifest.
fn name_of(
    entry: &DeploymentEntry,
    defaults: &DeploymentEntry,
    node: &Node,
) -> Result<String, Diagnostic> {
    let Some(manifest) = entry.manifest.as_ref().or(defaults.manifest.as_ref()) else {
        return Err(no_manifest(node).with_help("give it one, here or under `defaults`"));
    };
    Ok(match entry.name.as_ref().or(defaults.name.as_ref()) {
        Some(name) => name.clone(),
        None => manifest.to_string_lossy().into_owned(),
    })
}

fn check_rule_names(parent: &Node) -> Result<(), Diagnostic> {
    for entry in parent.items_of("ignore") {
        let item = entry.get_non_null("rule").unwrap_or(entry);
        let name = item.key_text();
        if !item.is_collection() && Rule::named(&name).is_none() {
            let finding = item.finding(Rule::FileInvalid, format!("there is no rule `{name}`"));
            return Err(finding.suggesting(&name, Rule::names()));
        }
    }
    Ok(())
}
