//! What a diff is asked to compare.

use std::path::Path;

use crate::diagnostic::Error;
use crate::inputs::project::Project;
use crate::inputs::{Deployed, Inputs, revision};

/// The two sides of a [`diff`](crate::diff). Each method stands for the flag of `jobsmith diff`
/// with the same name.
#[derive(Clone, Debug)]
#[must_use]
pub struct DiffInputs {
    pub(super) old: Project,
    pub(super) new: Project,
    pub(super) redact: bool,
    pub(super) skips_untouched_groups: bool,
}

impl DiffInputs {
    /// Each side is [`Inputs`] or a [`Project`].
    pub fn new(old: impl Into<Project>, new: impl Into<Project>) -> Self {
        Self {
            old: old.into(),
            new: new.into(),
            redact: true,
            skips_untouched_groups: false,
        }
    }

    /// Compares a manifest or a project with what it was at a git revision, as `--base` does. It
    /// runs `git` at once. The other arguments are those of [`Project::open_with`].
    pub fn since(
        revision: &str,
        path: impl AsRef<Path>,
        deployment: Option<&str>,
        add: impl Fn(Inputs) -> Inputs,
    ) -> Result<Self, Error> {
        let path = path.as_ref();
        let new = if Project::is_at(path) {
            Project::open_with(path, deployment, &add)?
        } else {
            add(Inputs::new(path)).into()
        };
        let old = revision::project_at(revision, &new, |inputs| Ok(add(inputs)))?;
        Ok(Self::new(old, new).skipping_untouched_groups())
    }

    /// Compares a deployment with what its Director runs, as `--deployed` does. See
    /// [`Inputs::deployed`], which this implies.
    pub fn deployed(new: impl Into<Project>) -> Self {
        let new: Project = new.into();
        let [old, new] = [Deployed::Current, Deployed::Next].map(|side| {
            let mut project = new.clone();
            for member in project
                .deployments
                .iter_mut()
                .filter(|member| member.is_chosen)
            {
                member.inputs.deployed = Some(side);
            }
            project
        });
        Self::new(old, new)
    }

    pub(crate) fn skipping_untouched_groups(mut self) -> Self {
        self.skips_untouched_groups = true;
        self
    }

    /// Changes nothing: a variable that has no value always gets a stand-in.
    pub fn stand_ins(self) -> Self {
        self
    }

    /// Gives a variable, and what it signs, a new value in the new side.
    pub fn rotate(mut self, variable: impl Into<String>) -> Self {
        self.new.rotate(&[variable.into()], None);
        self
    }

    /// Puts the values of variables into the result's data and text. `Debug` still shows none.
    pub fn no_redact(mut self) -> Self {
        self.redact = false;
        self
    }
}
