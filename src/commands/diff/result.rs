//! What a diff gives. With `no_redact` its texts hold secrets, so `Debug` shows none of them.

use std::fmt;

use serde::Serialize;

use super::changes::Change;
use super::inventory::ItemChange;
use super::plan::{Action, Reason};
use super::present;
use super::specs::SpecChange;
use super::values::ValueChanges;
use crate::commands::without_colour;
use crate::diagnostic::Diagnostic;

/// What deploying the new side would do to a deployment that runs the old side.
#[derive(Serialize, Default)]
pub struct Diff {
    /// The deployment's name in the project file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) name: Option<String>,
    /// Set if only one side has the deployment.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) deployment: Option<Status>,
    pub(super) instances: Vec<InstanceChange>,
    pub(super) files: Vec<FileChange>,
    pub(super) values: Vec<ValueChanges>,
    pub(super) properties: Vec<SpecChange>,
    pub(super) releases: Vec<ItemChange>,
    pub(super) stemcells: Vec<ItemChange>,
    pub(super) variables: Vec<ItemChange>,
    /// The shared links that change or go while another deployment consumes them, as sentences.
    pub(super) links: Vec<String>,
    /// What cannot be known offline, as sentences.
    pub(super) unknown: Vec<String>,
    /// The groups that the change does not touch, whose templates were not run.
    pub(super) skipped_groups: Vec<String>,
    pub(super) complete: bool,
    /// Both sides are values files, which have no instances.
    #[serde(skip)]
    pub(super) is_of_values: bool,
    #[serde(skip)]
    pub(super) diagnostics: Vec<Diagnostic>,
}

/// A [`Diff`] for each deployment of a project.
#[derive(Debug)]
pub struct ProjectDiff {
    pub(super) deployments: Vec<Diff>,
    /// Neither side has several deployments, so the text is that of the one diff.
    pub(super) is_single: bool,
}

/// A way to write a [`Diff`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DiffFormat {
    /// The plan, and then the properties and files that differ.
    Human,
    /// One JSON object with a `version`.
    Json,
    /// For a pull request's comment.
    Markdown,
}

/// How something differs between the two sides of a [`Diff`].
#[derive(Serialize, Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// Only the new side has it.
    Added,
    /// Only the old side has it.
    Removed,
    /// Both sides have it, and it differs.
    Updated,
}

/// What a deploy does to one instance.
#[derive(Serialize)]
pub struct InstanceChange {
    pub(super) instance: String,
    pub(super) status: Status,
    pub(super) action: Action,
    pub(super) reasons: Vec<Reason>,
    pub(super) loses_disk: bool,
    pub(super) errand: bool,
}

/// A file that differs in the same way on one or more instances.
#[derive(Serialize)]
pub struct FileChange {
    pub(super) job: String,
    pub(super) destination: String,
    pub(super) status: Status,
    pub(super) instances: Vec<String>,
    pub(super) changes: Vec<Change>,
    /// The variables whose values in an updated file came, went or changed.
    pub(super) variables: Vec<String>,
}

impl ProjectDiff {
    /// Those that were compared, in the project's order, and then the others.
    pub fn deployments(&self) -> &[Diff] {
        &self.deployments
    }

    /// One report for all deployments, without colour and without the findings.
    pub fn to_text(&self, format: DiffFormat) -> String {
        match format {
            _ if self.is_single => self.deployments[0].to_text(format),
            DiffFormat::Human => without_colour(&present::human_of_project(self)),
            DiffFormat::Json => present::json_of_project(self),
            DiffFormat::Markdown => present::markdown_of_project(self),
        }
    }
}

impl Diff {
    /// The deployment's name in the project file. None for a lone manifest.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Whether nothing differs. This proves little unless the diff
    /// [is complete](Self::is_complete).
    pub fn is_empty(&self) -> bool {
        let items = [&self.releases, &self.stemcells, &self.variables];
        self.deployment.is_none()
            && self.instances.is_empty()
            && self.files.is_empty()
            && self.values.is_empty()
            && self.properties.is_empty()
            && items.iter().all(|list| list.is_empty())
    }

    /// False if errors keep a side from rendering, so that some files were not compared.
    pub fn is_complete(&self) -> bool {
        self.complete
    }

    /// The findings that only the new side has, and the errors that keep a side from rendering.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Whether a finding is an error, on which the command line exits with 1.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The plan: each instance that the deploy touches, by group and index.
    pub fn instances(&self) -> &[InstanceChange] {
        &self.instances
    }

    /// The rendered files that differ.
    pub fn files(&self) -> &[FileChange] {
        &self.files
    }

    /// The diff as text, without colour and without the findings.
    pub fn to_text(&self, format: DiffFormat) -> String {
        match format {
            DiffFormat::Human => without_colour(&present::human(self)),
            DiffFormat::Json => present::json(self),
            DiffFormat::Markdown => present::markdown(self),
        }
    }
}

impl InstanceChange {
    /// `GROUP/INDEX`.
    pub fn instance(&self) -> &str {
        &self.instance
    }

    /// The most disruptive action that any reason calls for.
    pub fn action(&self) -> Action {
        self.action
    }

    /// Why, in phrases such as `instances 2 -> 3`.
    pub fn reasons(&self) -> impl Iterator<Item = &str> {
        self.reasons.iter().map(|reason| reason.detail.as_str())
    }

    /// Whether the data on a persistent disk is left behind.
    pub fn loses_disk(&self) -> bool {
        self.loses_disk
    }

    /// Whether the instance is an errand, to which nothing happens until it is run.
    pub fn is_errand(&self) -> bool {
        self.errand
    }
}

impl FileChange {
    /// The job that writes the file.
    pub fn job(&self) -> &str {
        &self.job
    }

    /// The file's path in the job's folder.
    pub fn destination(&self) -> &str {
        &self.destination
    }

    /// Whether the file is added, removed or updated.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Each instance with this change, as `GROUP/INDEX`.
    pub fn instances(&self) -> &[String] {
        &self.instances
    }

    /// The keys or lines that differ. Empty unless the file is updated.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }
}

impl fmt::Debug for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Diff")
            .field("instances", &self.instances)
            .field("files", &self.files)
            .field("diagnostics", &self.diagnostics)
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for InstanceChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("InstanceChange")
            .field("action", &self.action)
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for FileChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FileChange")
            .field("destination", &self.destination)
            .field("status", &self.status)
            .finish_non_exhaustive()
    }
}
