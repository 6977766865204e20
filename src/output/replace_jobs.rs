//! Replaces job folders so that a reader sees a job's old files or its new ones, never a mix.
//!
//! Every job is first written in full to a scratch folder. Only then is each swapped into place.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fs, io};

use rayon::prelude::*;

use super::job_dir::{self, JobDir};
use super::layout::Layout;
use super::record::OutputRecord;
use super::scratch_dirs::ScratchDirs;
use super::staged_job::StagedJob;
use super::{RenderedFile, create};
use crate::diagnostic::Error;

/// The files of each job, by its folder below the root. A stale job has none.
type Jobs<'a> = BTreeMap<String, &'a [RenderedFile]>;

/// Writes `jobs`, and removes each stale job: one that is recorded and selected, but not in `jobs`.
pub fn replace_jobs(
    root: &Path,
    layout: Layout,
    jobs: &Jobs<'_>,
    is_selected: &dyn Fn(&str) -> bool,
) -> Result<(), Error> {
    create::root(root, layout).map_err(writing(root))?;
    let mut scratch_dirs = ScratchDirs::lock(root, &[])?;
    // The record says which folders to lock, but must itself be read under the lock. So this loop
    // repeats until every folder that it needs is locked.
    loop {
        let before = OutputRecord::read(root).map_err(writing(root))?;
        let mut jobs = jobs.clone();
        for stale in before.jobs.keys().filter(|folder| is_selected(folder)) {
            jobs.entry(stale.clone()).or_insert(&[]);
        }
        let job_dirs = find_job_dirs(root, layout, &jobs, &before)?;
        if scratch_dirs.covers(&job_dirs) {
            let staged = stage_all(&jobs, &job_dirs, &before, &scratch_dirs, layout)?;
            return swap_all(root, layout, &jobs, &staged, &before, &scratch_dirs);
        }
        scratch_dirs = scratch_dirs.relocked_for(&job_dirs)?;
    }
}

fn find_job_dirs(
    root: &Path,
    layout: Layout,
    jobs: &Jobs<'_>,
    record: &OutputRecord,
) -> Result<Vec<JobDir>, Error> {
    let mut job_dirs = Vec::new();
    for (folder, files) in jobs {
        let job_dir = JobDir::find(root, folder, layout, !files.is_empty());
        job_dirs.push(job_dir.map_err(writing(&root.join(folder)))?);
    }
    if layout == Layout::JobsDir {
        let folders = BTreeSet::from_iter(jobs.keys().chain(record.jobs.keys()));
        job_dir::check_no_overlap(root, folders).map_err(writing(root))?;
    }
    Ok(job_dirs)
}

fn stage_all<'a>(
    jobs: &Jobs<'_>,
    job_dirs: &'a [JobDir],
    record: &OutputRecord,
    scratch_dirs: &ScratchDirs,
    layout: Layout,
) -> Result<Vec<StagedJob<'a>>, Error> {
    // Collected in order, so that the first fault reported is always the same.
    let staged: Vec<Result<StagedJob<'a>, Error>> = Vec::from_iter(jobs)
        .into_par_iter()
        .zip(job_dirs)
        .enumerate()
        .map(|(number, ((folder, files), job_dir))| {
            let path = scratch_dirs.beside(job_dir).path().join(number.to_string());
            StagedJob::write(job_dir, files, record.jobs.get(folder), path, layout)
                .map_err(writing(&job_dir.path_in_root))
        })
        .collect();
    staged.into_iter().collect()
}

fn swap_all(
    root: &Path,
    layout: Layout,
    jobs: &Jobs<'_>,
    staged: &[StagedJob<'_>],
    before: &OutputRecord,
    scratch_dirs: &ScratchDirs,
) -> Result<(), Error> {
    // While folders are swapped, the record lists both the old and the new files. If jobsmith is
    // killed, the next run then still knows every file that it wrote.
    let mut during = before.clone();
    let mut after = before.clone();
    for (folder, files) in jobs {
        let destinations: BTreeSet<String> = files
            .iter()
            .map(|(destination, _)| destination.to_string())
            .collect();
        let recorded = during.jobs.entry(folder.clone()).or_default();
        recorded.extend(destinations.iter().cloned());
        after.jobs.insert(folder.clone(), destinations);
    }
    after.jobs.retain(|_, files| !files.is_empty());

    let save = |record: &OutputRecord| record.write(root, scratch_dirs.in_root(), layout);
    if during != *before {
        save(&during).map_err(writing(root))?;
    }
    for (folder, job) in jobs.keys().zip(staged) {
        job.install(root, folder, layout)
            .map_err(writing(&job.job_dir.path_in_root))?;
    }
    if after != during {
        save(&after).map_err(writing(root))?;
    }
    // After the swap, the scratch folders hold the old files.
    staged
        .par_iter()
        .filter(|job| job.job_dir.old_folder().is_some())
        .for_each(|job| _ = fs::remove_dir_all(&job.path));
    Ok(())
}

fn writing(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::writing(path, &cause)
}
