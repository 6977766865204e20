//! A cloud config or a runtime config, with what builds it.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::base::files;

#[derive(Deserialize, Clone, Default)]
#[serde(deny_unknown_fields)]
pub struct ConfigInputs {
    pub file: PathBuf,
    #[serde(default)]
    pub ops_files: Vec<PathBuf>,
    /// For this config alone. They override the deployment's variables.
    #[serde(default)]
    pub vars_files: Vec<PathBuf>,
    #[serde(default)]
    pub public_vars_files: Vec<PathBuf>,
    /// With `--deployed`, the Director's configs replace those of a project file, and not those
    /// of a flag.
    #[serde(skip)]
    pub is_of_project: bool,
}

/// A config as a project file lists it.
#[derive(Deserialize, Clone)]
#[serde(
    untagged,
    expecting = "a path, or a map with `file` and, if wanted, `ops_files`, `vars_files` and `public_vars_files`"
)]
pub enum ConfigEntry {
    File(PathBuf),
    Built(ConfigInputs),
}

impl ConfigEntry {
    /// Its paths are relative to `folder`.
    pub fn inputs(&self, folder: &Path) -> ConfigInputs {
        let mut inputs = match self {
            Self::File(path) => ConfigInputs::of(path),
            Self::Built(inputs) => inputs.clone(),
        };
        inputs.is_of_project = true;
        inputs.file = files::expand_home_in(folder, &inputs.file);
        for path in inputs.lists_mut().into_iter().flatten() {
            *path = files::expand_home_in(folder, &*path);
        }
        inputs
    }
}

impl ConfigInputs {
    pub fn of(file: impl Into<PathBuf>) -> Self {
        Self {
            file: file.into(),
            ..Self::default()
        }
    }

    pub fn has_file(&self, path: &Path) -> bool {
        let lists = [&self.ops_files, &self.vars_files, &self.public_vars_files];
        self.file == path || lists.into_iter().flatten().any(|own| own == path)
    }

    pub fn lists_mut(&mut self) -> [&mut Vec<PathBuf>; 3] {
        [
            &mut self.ops_files,
            &mut self.vars_files,
            &mut self.public_vars_files,
        ]
    }
}
