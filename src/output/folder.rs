//! Replaces job folders so that a reader sees a job's old files or its new ones, never a mix.
//!
//! Every job is first written in full to a scratch folder. Only then is each swapped into place.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fs, io};

use rayon::prelude::*;

use super::ledger::Ledger;
use super::staged::Staged;
use super::{RenderedFile, create};
use crate::base::scratch::Scratch;
use crate::diagnostic::Error;

/// `jobs` are by their folder below `root`. A recorded folder that `is_selected` and not among them
/// is stale.
pub fn replace_jobs(
    root: &Path,
    mut jobs: BTreeMap<String, &[RenderedFile]>,
    is_selected: &dyn Fn(&str) -> bool,
) -> Result<(), Error> {
    create::folders(root).map_err(writing(root))?;
    let scratch = Scratch::new(root).map_err(writing(root))?;
    let before = Ledger::read(root).map_err(writing(root))?;
    for stale in before.jobs.keys().filter(|folder| is_selected(folder)) {
        jobs.entry(stale.clone()).or_insert(&[]);
    }
    let staged = stage_all(root, &jobs, &before, &scratch)?;

    // While folders are swapped the record lists both old and new files, so a kill leaves none
    // unaccounted for.
    let mut during = before.clone();
    let mut after = before.clone();
    for (folder, files) in &jobs {
        let destinations: BTreeSet<String> = files
            .iter()
            .map(|(destination, _)| destination.to_string())
            .collect();
        let recorded = during.jobs.entry(folder.clone()).or_default();
        recorded.extend(destinations.iter().cloned());
        after.jobs.insert(folder.clone(), destinations);
    }
    after
        .jobs
        .retain(|_, destinations| !destinations.is_empty());

    if during != before {
        during.write(root, &scratch).map_err(writing(root))?;
    }
    for (folder, job) in jobs.keys().zip(&staged) {
        job.install(root, folder)
            .map_err(writing(&root.join(folder)))?;
    }
    if after != during {
        after.write(root, &scratch).map_err(writing(root))?;
    }
    // What the scratch folder now holds are the old files.
    staged
        .par_iter()
        .filter(|job| job.replaces)
        .for_each(|job| _ = fs::remove_dir_all(&job.path));
    Ok(())
}

fn stage_all(
    root: &Path,
    jobs: &BTreeMap<String, &[RenderedFile]>,
    ledger: &Ledger,
    scratch: &Scratch,
) -> Result<Vec<Staged>, Error> {
    // Collected in order, so that the first fault reported is always the same.
    let staged: Vec<Result<Staged, Error>> = Vec::from_iter(jobs)
        .into_par_iter()
        .enumerate()
        .map(|(number, (folder, files))| {
            let path = scratch.path().join(number.to_string());
            Staged::write(root, folder, files, ledger.jobs.get(folder), path)
                .map_err(writing(&root.join(folder)))
        })
        .collect();
    staged.into_iter().collect()
}

fn writing(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::writing(path, &cause)
}
