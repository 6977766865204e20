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

    /// Fills the variables that have no value with stand-ins, which are equal on both sides.
    pub fn stand_ins(mut self) -> Self {
        self.old.use_stand_ins();
        self.new.use_stand_ins();
        self
    }

    /// Gives a variable, and what it signs, a new value in the new side. Implies
    /// [`stand_ins`](Self::stand_ins).
    pub fn rotate(mut self, variable: impl Into<String>) -> Self {
        self.new.rotate(&[variable.into()]);
        self.stand_ins()
    }

    /// Puts the values of variables into the result's data and text. `Debug` still shows none.
    pub fn no_redact(mut self) -> Self {
        self.redact = false;
        self
    }
}
