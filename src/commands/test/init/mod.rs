//! `jobsmith test --init`: writes a first case for each job that has none.

mod draft;
mod search;
mod trial;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use draft::Draft;
use trial::TrialRunner;

use super::{TestInputs, case, discovery, setup};
use crate::base::progress::Progress;
use crate::bosh::release::{Release, Releases};
use crate::diagnostic::Error;
use crate::inputs::project::Project;
use crate::pipeline::Workspace;

#[derive(Default)]
pub struct Started {
    /// The new case files.
    pub written: Vec<PathBuf>,
    /// A sentence for each job that got none.
    pub skipped: Vec<String>,
}

pub fn run(request: &TestInputs, progress: Progress<'_>) -> Result<Started, Error> {
    let [folder] = &request.paths[..] else {
        return Err(Error::usage("--init takes one folder for the cases"));
    };
    fs::create_dir_all(folder).map_err(|cause| Error::writing(folder, &cause))?;
    let mut cases = Vec::new();
    for file in discovery::case_files(&request.paths)? {
        cases.extend(case::load(&file)?);
    }
    let mut inputs = request.shared.clone();
    if let Some(path) = setup::own_release(folder) {
        inputs.releases.insert(0, (None, path));
    }
    let workspace = Workspace::for_all(&[&Project::of(inputs.clone())], progress);
    let releases = workspace.releases(&inputs)?;
    let mut started = Started::default();
    for (name, release) in jobs(&releases, request.job.as_deref())? {
        let path = folder.join(format!("{name}{}", case::SUFFIX));
        let why_not = match release.job(name) {
            _ if cases.iter().any(|case| case.job().as_deref() == Some(name)) => {
                "it has a case".to_owned()
            }
            _ if path.symlink_metadata().is_ok() => format!("{} exists", path.display()),
            Some(Ok(job)) => {
                let runner = TrialRunner {
                    workspace: &workspace,
                    shared: &request.shared,
                    path: &path,
                    job,
                };
                let survey = workspace.rubies.survey_job(job)?;
                let draft = search::settle(&runner, Draft::first(job, release, &survey), &survey)?;
                create(&path, &draft.to_text(&runner.stable_files(&draft)?))?;
                started.written.push(path);
                continue;
            }
            _ => "it cannot be read; see `jobsmith release lint`".to_owned(),
        };
        started
            .skipped
            .push(format!("skipped job `{name}`, since {why_not}"));
    }
    Ok(started)
}

/// Each job with its release. The built-in jobs count if one is named, or if no release is supplied.
fn jobs<'a>(
    releases: &'a Releases,
    wanted: Option<&str>,
) -> Result<BTreeMap<&'a str, &'a Release>, Error> {
    let mut all = Vec::from_iter(releases.all());
    if wanted.is_none() && all.len() > 1 {
        all.pop();
    }
    let mut jobs = BTreeMap::new();
    for release in all {
        for name in release
            .job_names()
            .filter(|name| wanted.is_none_or(|wanted| wanted == *name))
        {
            jobs.entry(name).or_insert(release);
        }
    }
    match wanted {
        Some(name) if jobs.is_empty() => Err(Error::usage(format!("there is no job `{name}`"))),
        _ => Ok(jobs),
    }
}

fn create(path: &Path, text: &str) -> Result<(), Error> {
    File::create_new(path)
        .and_then(|mut file| file.write_all(text.as_bytes()))
        .map_err(|cause| Error::writing(path, &cause))
}
