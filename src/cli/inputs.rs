//! Turns flags and a manifest or project file into inputs. Flags come after the project file, so they win.

use std::path::Path;

use super::args::{InputFlags, ReleaseFlags, Scope, VariableFlags};
use crate::base::files;
use crate::diagnostic::{Error, wording};
use crate::inputs::{Inputs, project, split_release};

/// The manifest at a path, or on standard input.
pub fn manifest(path: &Path) -> Result<Inputs, Error> {
    if path != Path::new("-") {
        return Ok(Inputs::new(path));
    }
    let bytes = files::read_limited(std::io::stdin())
        .map_err(|cause| Error::reading(Path::new("standard input"), &cause))?;
    Ok(Inputs::from_text("<stdin>", bytes))
}

fn pair<'a>(flag: &str, argument: &'a str) -> Result<(&'a str, &'a str), Error> {
    argument
        .split_once('=')
        .filter(|(name, _)| !name.is_empty())
        .ok_or_else(|| {
            Error::usage(format!(
                "an argument of {flag} must have the form NAME=VALUE"
            ))
        })
}

impl VariableFlags {
    pub fn apply(&self, mut inputs: Inputs) -> Result<Inputs, Error> {
        inputs = self.ops_file.iter().fold(inputs, Inputs::ops_file);
        inputs = self.vars_file.iter().fold(inputs, Inputs::vars_file);
        inputs = self.vars_env.iter().fold(inputs, Inputs::vars_env);
        inputs = self.vars_store.iter().fold(inputs, Inputs::vars_store);
        inputs = self.var.iter().try_fold(inputs, |inputs, argument| {
            pair("--var", argument).map(|(name, value)| inputs.var(name, value))
        })?;
        self.var_file.iter().try_fold(inputs, |inputs, argument| {
            pair("--var-file", argument).map(|(name, path)| inputs.var_file(name, path))
        })
    }
}

pub fn with_releases(inputs: Inputs, arguments: &[String]) -> Inputs {
    arguments
        .iter()
        .map(|argument| split_release(argument))
        .fold(inputs, |inputs, (name, path)| inputs.release(name, path))
}

impl ReleaseFlags {
    pub fn apply(&self, inputs: Inputs) -> Inputs {
        let inputs = self
            .releases_dir
            .iter()
            .fold(with_releases(inputs, &self.release), Inputs::releases_dir);
        self.ruby.iter().fold(inputs, Inputs::ruby)
    }
}

impl InputFlags {
    /// Every deployment that the path stands for. Without a path, those of `jobsmith.yml`.
    pub fn all(&self, path: Option<&Path>) -> Result<Vec<(String, Inputs)>, Error> {
        let default = Path::new(project::FILE_NAME);
        if path.is_none() && !default.exists() {
            return Err(Error::usage(format!(
                "name a manifest, or run this in a folder that has a {}",
                project::FILE_NAME
            )));
        }
        let path = path.unwrap_or(default);
        let found = match project::locate(path) {
            Some(file) => project::load(&file, self.deployment.as_deref())?,
            None => vec![(String::new(), manifest(path)?)],
        };
        found
            .into_iter()
            .map(|(name, inputs)| Ok((name, self.apply(inputs)?)))
            .collect()
    }

    pub fn one(&self, path: Option<&Path>) -> Result<Inputs, Error> {
        let mut all = self.all(path)?;
        if all.len() > 1 {
            return Err(Error::usage(format!(
                "choose one of {} with --deployment",
                wording::names(all.iter().map(|(name, _)| name))
            )));
        }
        Ok(all.remove(0).1)
    }

    /// For commands that need only releases: those of the flags, and of `jobsmith.yml` if there is one.
    pub fn releases_only(&self) -> Result<Inputs, Error> {
        let mut inputs = Inputs::new("");
        if Path::new(project::FILE_NAME).exists() {
            for (_, deployment) in
                project::load(Path::new(project::FILE_NAME), self.deployment.as_deref())?
            {
                inputs.releases.extend(deployment.releases);
                inputs.release_folders.extend(deployment.release_folders);
            }
        }
        Ok(self.releases.apply(inputs))
    }

    fn apply(&self, mut inputs: Inputs) -> Result<Inputs, Error> {
        inputs = self.cloud_config.iter().fold(inputs, Inputs::cloud_config);
        inputs = self
            .runtime_config
            .iter()
            .fold(inputs, Inputs::runtime_config);
        inputs = self.instances.iter().fold(inputs, Inputs::instances);
        inputs = self.ignore.iter().fold(inputs, Inputs::ignore);
        self.variables.apply(self.releases.apply(inputs))
    }
}

impl Scope {
    pub fn apply(&self, mut inputs: Inputs) -> Result<Inputs, Error> {
        inputs.stand_ins = self.stand_ins;
        inputs = self.job.iter().fold(inputs, Inputs::job);
        Ok(
            match self
                .instance
                .as_deref()
                .map(|instance| instance.split_once('/').ok_or(instance))
            {
                None => inputs,
                Some(Err(group)) => inputs.instance(group, None),
                Some(Ok((group, index))) => inputs.instance(
                    group,
                    Some(index.parse().map_err(|_| {
                        Error::usage("--instance takes GROUP, or GROUP/INDEX with a number")
                    })?),
                ),
            },
        )
    }
}
