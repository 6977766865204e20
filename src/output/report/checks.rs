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
    pub provider_files: usize,
    /// The Kubernetes objects that hold no provider file.
    pub skipped_objects: usize,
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
        self.provider_files += other.provider_files;
        self.skipped_objects += other.skipped_objects;
    }
}

impl AddAssign for CheckedCount {
    fn add_assign(&mut self, other: Self) {
        self.checked += other.checked;
        self.total += other.total;
    }
}

/// Empty if there was nothing to check.
impl fmt::Display for Checks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = Vec::new();
        if self.jobs.total > 0 || self.generated > 0 {
            let jobs = wording::count(self.jobs.total, "job");
            let mut part = format!("checked {} of {jobs}", self.jobs.checked);
            if self.templates.total > 0 {
                let total = wording::count(self.templates.total, "template");
                part += &format!(" and {} of {total}", self.templates.checked);
            }
            parts.push(part);
        }
        if self.generated > 0 {
            let variables = wording::count(self.generated, "variable");
            parts.push(format!("the Director will generate {variables}"));
        }
        if self.provider_files > 0 {
            let files = wording::count(self.provider_files, "provider file");
            parts.push(format!("checked {files}"));
        }
        if self.skipped_objects > 0 {
            let objects = wording::count(self.skipped_objects, "other object");
            parts.push(format!("skipped {objects}"));
        }
        f.write_str(&parts.join("; "))
    }
}
