//! What a diff is asked to compare.

use crate::inputs::project::Project;

/// The two sides of a [`diff`](crate::diff). Each method stands for the flag of `jobsmith diff`
/// with the same name.
#[derive(Clone, Debug)]
#[must_use]
pub struct DiffInputs {
    pub(super) old: Project,
    pub(super) new: Project,
    pub(super) redact: bool,
}

impl DiffInputs {
    /// Each side is [`Inputs`](crate::Inputs), or a [`Project`] with one chosen deployment.
    pub fn new(old: impl Into<Project>, new: impl Into<Project>) -> Self {
        Self {
            old: old.into(),
            new: new.into(),
            redact: true,
        }
    }

    /// Changes nothing: a variable that has no value always gets a stand-in.
    pub fn stand_ins(self) -> Self {
        self
    }

    /// Gives a variable, and what it signs, a new value in the new side.
    pub fn rotate(mut self, variable: impl Into<String>) -> Self {
        self.new.rotate(&[variable.into()]);
        self
    }

    /// Puts the values of variables into the result's data and text. `Debug` still shows none.
    pub fn no_redact(mut self) -> Self {
        self.redact = false;
        self
    }
}
