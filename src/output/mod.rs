//! Rendered files, and writing them safely.

mod create;
pub mod generated;
mod job_dir;
mod job_dir_writer;
mod layout;
mod record;
mod replace_jobs;
pub mod report;
mod scratch_dirs;
mod staged_job;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use self::layout::Layout;
use crate::bosh::release::is_inside;
use crate::diagnostic::{Diagnostic, Error, JobId, wording};
use crate::inputs::Selection;
use crate::render::{Branch, Evaluated};

/// The files of every selected job on every selected instance.
pub struct Rendered {
    pub(crate) jobs: Vec<RenderedJob>,
    diagnostics: Vec<Diagnostic>,
    selection: Selection,
    /// For each run that measured coverage, the template's path and the branches not taken.
    pub(crate) missed_branches: Vec<(String, Vec<Branch>)>,
}

pub(crate) struct RenderedJob {
    pub id: JobId,
    pub group: String,
    pub index: usize,
    pub name: String,
    pub files: Vec<RenderedFile>,
}

/// A destination with its content.
type RenderedFile = (Arc<str>, Arc<[u8]>);

impl RenderedJob {
    pub fn instance(&self) -> String {
        format!("{}/{}", self.group, self.index)
    }

    pub fn folder(&self) -> String {
        format!("{}/{}", self.instance(), self.name)
    }
}

/// Whether a group's or a job's name is safe as one folder name, and cannot clash with the record.
pub(crate) fn is_folder_name(name: &str) -> bool {
    is_inside(name) && !name.contains('/') && !name.starts_with(record::FILE_NAME)
}

impl Rendered {
    pub(crate) fn new(
        results: &[Evaluated<'_>],
        selection: &Selection,
        diagnostics: Vec<Diagnostic>,
    ) -> Self {
        let mut missed_branches = Vec::new();
        for run in results.iter().flat_map(Evaluated::runs) {
            if let Some(missed) = &run.outcome.missed_branches {
                missed_branches.push((run.template.path.clone(), missed.clone()));
            }
        }
        let mut jobs = Vec::new();
        for Evaluated { task, outcomes } in results {
            let destinations: Vec<Arc<str>> = task
                .job
                .templates
                .iter()
                .map(|template| template.destination.as_str().into())
                .collect();
            for (instance, row) in task.instances.iter().zip(outcomes) {
                // Of two templates with one destination, the later one counts.
                let mut files = IndexMap::new();
                for (destination, outcome) in destinations.iter().zip(row) {
                    if selection.has_destination(destination)
                        && let Some(content) = &outcome.content
                    {
                        files.insert(Arc::clone(destination), Arc::clone(content));
                    }
                }
                jobs.push(RenderedJob {
                    id: task.planned.identity.id,
                    group: task.group.name().as_str().to_owned(),
                    index: instance.index,
                    name: task.job.name.clone(),
                    files: files.into_iter().collect(),
                });
            }
        }
        Self {
            jobs,
            diagnostics,
            selection: selection.clone(),
            missed_branches,
        }
    }

    /// Fails if any finding is an error.
    pub(crate) fn into_result(self) -> Result<Self, Error> {
        if self.diagnostics.iter().any(Diagnostic::is_error) {
            return Err(Error::invalid(self.diagnostics));
        }
        Ok(self)
    }

    /// Each file's path, `GROUP/INDEX/JOB/DESTINATION`, and its content.
    pub fn files(&self) -> impl Iterator<Item = (String, &[u8])> {
        self.jobs.iter().flat_map(|job| {
            job.files.iter().map(|(destination, content)| {
                (format!("{}/{destination}", job.folder()), &**content)
            })
        })
    }

    /// The content at one of the paths that [`files`](Self::files) gives.
    pub fn file(&self, path: &str) -> Option<&[u8]> {
        self.files()
            .find(|(other, _)| other == path)
            .map(|(_, content)| content)
    }

    /// The warnings and notes of the run.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Writes `folder/GROUP/INDEX/JOB/DESTINATION`, replacing each job's files in one step.
    ///
    /// What an earlier call wrote for the same selection is removed if it is stale. Other files
    /// stay.
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<(), Error> {
        let jobs = self.jobs.iter().map(|job| (job.folder(), &job.files[..]));
        replace_jobs::replace_jobs(folder.as_ref(), Layout::Out, &jobs.collect(), &|path| {
            self.selects(path)
        })
    }

    /// Whether `path` is the `GROUP/INDEX/JOB` of a selected job.
    fn selects(&self, path: &str) -> bool {
        let [group, index, job] = path.split('/').collect::<Vec<_>>()[..] else {
            return false;
        };
        let Ok(index) = index.parse() else {
            return false;
        };
        self.selection.has_instance(group, index) && self.selection.has_job(job)
    }

    /// Like [`write`](Self::write), for one instance and as under `/var/vcap/jobs`:
    /// `folder/JOB/DESTINATION`. A `JOB` that is a symlink is followed, and all is on the disk
    /// when this returns.
    pub fn write_jobs_dir(&self, folder: impl AsRef<Path>) -> Result<(), Error> {
        let instances: IndexSet<String> = self.jobs.iter().map(RenderedJob::instance).collect();
        if instances.len() != 1 {
            return Err(Error::usage(format!(
                "a jobs folder is for one instance; choose it with --instance from: {}",
                wording::list(instances)
            )));
        }
        let jobs = self
            .jobs
            .iter()
            .map(|job| (job.name.clone(), &job.files[..]));
        replace_jobs::replace_jobs(folder.as_ref(), Layout::JobsDir, &jobs.collect(), &|path| {
            !path.contains('/') && self.selection.has_job(path)
        })
    }
}

/// Shows no content.
impl fmt::Debug for Rendered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list()
            .entries(self.files().map(|(path, _)| path))
            .finish()
    }
}
