//! The releases of one run, each opened once however many deployments name it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::{Release, Releases, file_name, jobs_folder, sorted_entries};
use crate::base::memo::Memo;
use crate::diagnostic::Error;

const TARBALL_SUFFIXES: [&str; 3] = [".tgz", ".tar.gz", ".tar"];

#[derive(Default)]
pub struct OpenReleases {
    /// Keyed by the path that findings show, with no symlink or `..` resolved. A job stores the
    /// paths of its files, so sharing it between two spellings would make the output depend on
    /// which thread came first.
    opened: Memo<OsString, Opened>,
}

#[derive(Clone)]
struct Opened {
    path_as_given: OsString,
    release: Result<Release, Error>,
}

impl OpenReleases {
    /// `named` are from `--release`, and `folders` from `--releases-dir`.
    ///
    /// This uses rayon, so it must not be called while a [`Memo`] computes a value.
    pub fn open(
        &self,
        named: &[(Option<String>, PathBuf)],
        folders: &[PathBuf],
    ) -> Result<Arc<Releases>, Error> {
        let mut paths = Vec::new();
        for folder in folders {
            paths.extend(
                sorted_entries(folder)?
                    .into_iter()
                    .filter(|path| is_release(path)),
            );
        }
        let mut releases = Releases::default();
        for (name, path) in named {
            let mut release = self.release(path)?;
            if let Some(name) = name {
                release.name.clone_from(name);
            }
            releases.named.push(release);
        }
        if !paths.is_empty() {
            // Collected in order, so that the same error is always reported first.
            let found: Vec<_> = paths.par_iter().map(|path| self.release(path)).collect();
            releases.found = found.into_iter().collect::<Result<_, _>>()?;
        }
        Ok(Arc::new(releases))
    }

    fn release(&self, path: &Path) -> Result<Release, Error> {
        let opened = self.opened.get(jobs_folder(path).into(), || Opened {
            path_as_given: path.into(),
            release: Release::open(path),
        });
        // An error is not shared between spellings: it quotes the path, and `r.tgz/` fails where
        // `r.tgz` does not.
        if opened.release.is_err() && opened.path_as_given != path.as_os_str() {
            return Release::open(path);
        }
        Ok(Release {
            path: path.to_owned(),
            ..opened.release?
        })
    }
}

fn is_release(path: &Path) -> bool {
    let name = file_name(path);
    TARBALL_SUFFIXES.iter().any(|suffix| name.ends_with(suffix)) || path.join("jobs").is_dir()
}

#[cfg(test)]
mod tests {
    use std::{fs, thread};

    use super::*;
    use crate::bosh::release::Job;

    /// A folder that holds the release `r`, with the job `j`.
    fn folder_of_releases() -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        let job = folder.path().join("r/jobs/j");
        fs::create_dir_all(&job).unwrap();
        fs::write(job.join("spec"), "name: j").unwrap();
        fs::write(job.join("monit"), "").unwrap();
        folder
    }

    fn job_of(releases: &Releases, release: &str) -> Arc<Job> {
        let release = releases.get(release, None).unwrap();
        release.job("j").unwrap().clone().unwrap()
    }

    #[test]
    fn a_release_is_shared_under_any_name_and_in_any_list() {
        let folder = folder_of_releases();
        let path = folder.path().join("r");
        let open_releases = OpenReleases::default();
        let renamed = open_releases.open(&[(Some("x".to_owned()), path.clone())], &[]);
        let plain = open_releases.open(&[(None, path.join(""))], &[]).unwrap();
        let found = open_releases
            .open(&[], &[folder.path().to_owned()])
            .unwrap();

        let job = job_of(&renamed.unwrap(), "x");
        assert!(Arc::ptr_eq(&job, &job_of(&plain, "r")));
        assert!(Arc::ptr_eq(&job, &job_of(&found, "r")));
        assert!(plain.get("x", None).is_none());
    }

    #[test]
    fn threads_share_a_release_and_other_paths_do_not() {
        let folder = folder_of_releases();
        let open_releases = OpenReleases::default();
        let folders = [folder.path().to_owned()];
        let jobs = thread::scope(|scope| {
            [(); 4]
                .map(|()| scope.spawn(|| job_of(&open_releases.open(&[], &folders).unwrap(), "r")))
                .map(|thread| thread.join().unwrap())
        });
        assert!(jobs.iter().all(|job| Arc::ptr_eq(job, &jobs[0])));

        let other = folder_of_releases();
        let other = open_releases.open(&[], &[other.path().to_owned()]).unwrap();
        assert!(!Arc::ptr_eq(&job_of(&other, "r"), &jobs[0]));
    }

    #[test]
    fn an_error_spells_the_path_as_its_caller_did() {
        let open_releases = OpenReleases::default();
        for path in ["./absent.tgz", "absent.tgz"] {
            let error = open_releases
                .open(&[(None, path.into())], &[])
                .err()
                .unwrap();
            let start = format!("cannot read {path}:");
            assert!(error.to_string().starts_with(&start));
        }
    }
}
