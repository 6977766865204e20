//! How much of a project `validate` has checked.

use std::fmt;
use std::ops::AddAssign;

use crate::diagnostic::wording;

/// A job counts once for each instance group that has it, and so does each of its templates.
#[derive(Clone, Copy, Debug, Default)]
pub struct Checks {
    /// A job is checked if all its templates are.
    pub jobs: CheckedCount,
    /// The templates of a job whose release is not supplied are unknown, and not counted.
    pub templates: CheckedCount,
    /// The variables that are left to the Director, and were checked by their type.
    pub generated: usize,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct CheckedCount {
    pub checked: usize,
    pub total: usize,
}

impl AddAssign for Checks {
    fn add_assign(&mut self, other: Self) {
        self.jobs += other.jobs;
        self.templates += other.templates;
        self.generated += other.generated;
    }
}

impl AddAssign for CheckedCount {
    fn add_assign(&mut self, other: Self) {
        self.checked += other.checked;
        self.total += other.total;
    }
}

impl fmt::Display for Checks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let jobs = wording::count(self.jobs.total, "job");
        write!(f, "checked {} of {jobs}", self.jobs.checked)?;
        if self.templates.total > 0 {
            let total = wording::count(self.templates.total, "template");
            write!(f, " and {} of {total}", self.templates.checked)?;
        }
        if self.generated > 0 {
            let variables = wording::count(self.generated, "variable");
            write!(f, "; the Director will generate {variables}")?;
        }
        Ok(())
    }
}
