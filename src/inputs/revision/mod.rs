//! The inputs of a run as they were at a git revision, for `diff --base`.

mod repository;
mod tree;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use repository::Repository;
use tree::{Found, Tree};

use super::project::Project;
use super::{ConfigInputs, Inputs, Manifest, VariableLayers, VariableSource};
use crate::base::files;
use crate::base::source::Exposure;
use crate::diagnostic::Error;
use crate::yaml;

/// What is needed to find the local releases that a manifest's URLs named at a revision.
#[derive(Clone)]
pub struct AtRevision {
    pub tree: Arc<Tree>,
    /// The manifest's path in the work tree.
    pub manifest: Option<PathBuf>,
}

struct Revision<'a> {
    name: &'a str,
    tree: Arc<Tree>,
    /// The files that differ from the work tree, for the deployment at hand.
    contents: Vec<(PathBuf, Arc<[u8]>)>,
}

/// `add` is what was added to `project` after it was opened. A deployment or a file that did not
/// exist yet is left out.
pub fn project_at(
    name: &str,
    project: &Project,
    add: impl Fn(Inputs) -> Result<Inputs, Error>,
) -> Result<Project, Error> {
    let mut revision = Revision {
        name,
        tree: Arc::new(open(name, project)?),
        contents: Vec::new(),
    };
    let mut earlier = project.clone();
    if let Some(origin) = &project.origin
        && !revision.tree.is_unchanged(&origin.file)
    {
        earlier.deployments.clear();
        if let Some(bytes) = revision.content(&origin.file)? {
            let shown = revision.shown_path(&origin.file);
            let source = yaml::decode(&shown.to_string_lossy(), &bytes, Exposure::Masked)?;
            earlier = Project::parse(&source, origin.clone())?.with_added(add)?;
        }
    }
    earlier.provider_files.clear();
    for mut member in std::mem::take(&mut earlier.deployments) {
        if revision.apply_to(&mut member.inputs)? {
            earlier.deployments.push(member);
        }
    }
    Ok(earlier)
}

/// The working folder's repository as it was. None if there is no such repository or revision.
#[cfg(feature = "cli")]
pub fn of_working_folder(revision: &str) -> Result<Option<Tree>, Error> {
    match Repository::containing(Path::new(".")) {
        Ok(repository) if repository.commit(revision).is_ok() => {
            Tree::new(&repository, revision, &repository.tracked_files()?).map(Some)
        }
        _ => Ok(None),
    }
}

/// The repository is that of the working folder, since a manifest is often in a submodule of it.
/// If that tracks none of the inputs, it is that of the project file or the manifest.
fn open(revision: &str, project: &Project) -> Result<Tree, Error> {
    let mut paths = Vec::from_iter(project.origin.iter().map(|origin| origin.file.clone()));
    for member in project.chosen() {
        let inputs = &member.inputs;
        paths.extend(inputs.manifest.path().map(Path::to_owned));
        let configs = inputs.cloud_configs.iter().chain(&inputs.runtime_configs);
        paths.extend(
            inputs
                .ops_files
                .iter()
                .chain(configs.map(|config| &config.file))
                .cloned(),
        );
    }
    let paths = Vec::from_iter(paths.iter().flat_map(|path| path.canonicalize()));
    let mut cause = "git tracks none of the inputs; `git add` a new file".to_owned();
    for folder in [Path::new(".")]
        .into_iter()
        .chain(paths.first().and_then(|path| path.parent()))
    {
        match Repository::containing(folder) {
            Ok(repository) => {
                let tracked = repository.tracked_files()?;
                if tracked.iter().any(|file| paths.contains(&file.path)) {
                    return Tree::new(&repository, revision, &tracked);
                }
            }
            Err(error) => cause = error.to_string(),
        }
    }
    Err(Error::usage(format!(
        "--base needs a git repository, but {cause}"
    )))
}

impl Revision<'_> {
    /// False if the manifest did not exist.
    fn apply_to(&mut self, inputs: &mut Inputs) -> Result<bool, Error> {
        let manifest = inputs.manifest.path().map(Path::to_owned);
        if let Manifest::File(path) = &mut inputs.manifest
            && !self.file(path)?
        {
            return Ok(false);
        }
        keep_existing(&mut inputs.ops_files, |path| self.file(path))?;
        keep_existing(&mut inputs.cloud_configs, |config| self.config(config))?;
        keep_existing(&mut inputs.runtime_configs, |config| self.config(config))?;
        keep_existing(&mut inputs.cpi_configs, |config| self.config(config))?;
        self.variables(&mut inputs.variables)?;
        keep_existing(&mut inputs.releases, |(_, path)| self.release(path))?;
        keep_existing(&mut inputs.release_folders, |path| self.release(path))?;
        inputs.contents = std::mem::take(&mut self.contents);
        let tree = Arc::clone(&self.tree);
        inputs.revision = Some(AtRevision { tree, manifest });
        Ok(true)
    }

    fn config(&mut self, config: &mut ConfigInputs) -> Result<bool, Error> {
        for paths in config.lists_mut() {
            keep_existing(paths, |path| self.file(path))?;
        }
        self.file(&mut config.file)
    }

    fn variables(&mut self, layers: &mut VariableLayers) -> Result<(), Error> {
        if let Some(path) = &mut layers.store
            && !self.file(path)?
        {
            layers.store = None;
        }
        keep_existing(&mut layers.exports, |path| self.file(path))?;
        for layer in layers.layers_mut() {
            keep_existing(layer, |source| match source {
                VariableSource::File(path)
                | VariableSource::PublicFile { path, .. }
                | VariableSource::Content { path, .. } => self.file(path),
                _ => Ok(true),
            })?;
        }
        match &mut layers.fallback {
            Some(fallback) => self.variables(fallback),
            None => Ok(()),
        }
    }

    /// Gives a file that differs another name, under which it has its earlier content. False if
    /// there was no such file.
    fn file(&mut self, path: &mut PathBuf) -> Result<bool, Error> {
        if self.tree.is_unchanged(path) {
            return Ok(true);
        }
        let Some(content) = self.content(path)? else {
            return Ok(false);
        };
        *path = self.shown_path(path);
        self.contents.push((path.clone(), content.into()));
        Ok(true)
    }

    fn content(&self, path: &Path) -> Result<Option<Vec<u8>>, Error> {
        match self.tree.find(path)? {
            Found::Nothing => Ok(None),
            Found::Changed(blob) => blob.content().map(Some),
            Found::Current(real) => match files::read_file(&real) {
                Ok(content) => Ok(Some(content)),
                Err(cause) => Err(Error::reading(path, &cause)),
            },
        }
    }

    /// `main:./m.yml`, as `git show` takes it. A finding's key has only the last component.
    fn shown_path(&self, path: &Path) -> PathBuf {
        format!(
            "{}:{}",
            self.name,
            Path::new(".")
                .join(path.strip_prefix(".").unwrap_or(path))
                .display()
        )
        .into()
    }

    fn release(&self, path: &mut PathBuf) -> Result<bool, Error> {
        let Some(earlier) = self.tree.on_disk(path)? else {
            return Ok(false);
        };
        *path = earlier;
        Ok(true)
    }
}

/// Like `retain_mut`, for a test that can fail.
fn keep_existing<T>(
    items: &mut Vec<T>,
    mut exists: impl FnMut(&mut T) -> Result<bool, Error>,
) -> Result<(), Error> {
    for mut item in std::mem::take(items) {
        if exists(&mut item)? {
            items.push(item);
        }
    }
    Ok(())
}
