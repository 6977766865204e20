//! Replaces job folders so that a reader sees a job's old files or its new ones, never a mix.
//!
//! Every job is first written in full to a scratch folder. Only then is each swapped into place.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fs, io};

use rayon::prelude::*;

use super::layout::Layout;
use super::ledger::Ledger;
use super::site::{self, Site};
use super::staged::Staged;
use super::staging::Staging;
use super::{RenderedFile, create};
use crate::diagnostic::Error;

/// The files of each job, by its folder below the root. A stale job has none.
type Jobs<'a> = BTreeMap<String, &'a [RenderedFile]>;

/// A recorded folder that `is_selected` and not among `jobs` is stale.
pub fn replace_jobs(
    root: &Path,
    layout: Layout,
    jobs: &Jobs<'_>,
    is_selected: &dyn Fn(&str) -> bool,
) -> Result<(), Error> {
    create::root(root, layout).map_err(writing(root))?;
    let mut staging = Staging::lock(root, &[])?;
    // The folders to lock are known only from the record, which is read under the lock.
    loop {
        let before = Ledger::read(root).map_err(writing(root))?;
        let mut jobs = jobs.clone();
        for stale in before.jobs.keys().filter(|folder| is_selected(folder)) {
            jobs.entry(stale.clone()).or_insert(&[]);
        }
        let sites = find_sites(root, layout, &jobs, &before)?;
        if staging.covers(&sites) {
            let staged = stage_all(&jobs, &sites, &before, &staging, layout)?;
            return swap_all(root, layout, &jobs, &staged, &before, &staging);
        }
        staging = staging.widened(&sites)?;
    }
}

fn find_sites(
    root: &Path,
    layout: Layout,
    jobs: &Jobs<'_>,
    ledger: &Ledger,
) -> Result<Vec<Site>, Error> {
    let mut sites = Vec::new();
    for (folder, files) in jobs {
        let site = Site::find(root, folder, layout, !files.is_empty());
        sites.push(site.map_err(writing(&root.join(folder)))?);
    }
    if layout == Layout::JobsDir {
        let folders = BTreeSet::from_iter(jobs.keys().chain(ledger.jobs.keys()));
        site::check_apart(root, folders).map_err(writing(root))?;
    }
    Ok(sites)
}

fn stage_all<'a>(
    jobs: &Jobs<'_>,
    sites: &'a [Site],
    ledger: &Ledger,
    staging: &Staging,
    layout: Layout,
) -> Result<Vec<Staged<'a>>, Error> {
    // Collected in order, so that the first fault reported is always the same.
    let staged: Vec<Result<Staged<'a>, Error>> = Vec::from_iter(jobs)
        .into_par_iter()
        .zip(sites)
        .enumerate()
        .map(|(number, ((folder, files), site))| {
            let path = staging.beside(site).path().join(number.to_string());
            Staged::write(site, files, ledger.jobs.get(folder), path, layout)
                .map_err(writing(&site.named))
        })
        .collect();
    staged.into_iter().collect()
}

fn swap_all(
    root: &Path,
    layout: Layout,
    jobs: &Jobs<'_>,
    staged: &[Staged<'_>],
    before: &Ledger,
    staging: &Staging,
) -> Result<(), Error> {
    // While folders are swapped the record lists both old and new files, so a kill leaves none
    // unaccounted for.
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

    let save = |record: &Ledger| record.write(root, staging.in_root(), layout);
    if during != *before {
        save(&during).map_err(writing(root))?;
    }
    for (folder, job) in jobs.keys().zip(staged) {
        job.install(root, folder, layout)
            .map_err(writing(&job.site.named))?;
    }
    if after != during {
        save(&after).map_err(writing(root))?;
    }
    // What the scratch folders now hold are the old files.
    staged
        .par_iter()
        .filter(|job| job.site.old_folder().is_some())
        .for_each(|job| _ = fs::remove_dir_all(&job.path));
    Ok(())
}

fn writing(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::writing(path, &cause)
}
