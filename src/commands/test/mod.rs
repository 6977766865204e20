//! `jobsmith test`: finds cases, renders them all in one go, and judges each.

mod case;
mod coverage;
mod judge;
pub mod present;
mod setup;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use walkdir::WalkDir;

use case::{Case, Subject};
use coverage::Coverage;
pub use judge::Goldens;
use judge::{Judge, Verdict};

use crate::base::progress::Progress;
use crate::bosh::release::{Engine, Releases};
use crate::diagnostic::Error;
use crate::inputs::Inputs;
use crate::pipeline::{self, Prepared};
use crate::rules::Depth;

pub struct Request<'a> {
    pub paths: &'a [PathBuf],
    /// A part of the titles to run.
    pub filter: Option<&'a str>,
    pub job: Option<&'a str>,
    pub goldens: Goldens,
    pub coverage: bool,
    /// The releases and the Ruby that every case gets.
    pub shared: &'a Inputs,
}

pub struct Run {
    results: Vec<(Case, Verdict)>,
    stale: Vec<PathBuf>,
    gaps: Vec<String>,
}

impl Run {
    fn failed(&self) -> usize {
        self.results
            .iter()
            .filter(|(_, verdict)| !verdict.failures.is_empty())
            .count()
    }

    pub fn is_success(&self) -> bool {
        self.failed() == 0 && self.gaps.is_empty()
    }
}

pub fn run(request: &Request<'_>, progress: Progress<'_>) -> Result<Run, Error> {
    let files = find(request.paths)?;
    let mut cases: Vec<Case> = files
        .iter()
        .map(|file| case::load(file))
        .collect::<Result<Vec<_>, _>>()?
        .into_iter()
        .flatten()
        .collect();
    let stale = if request.goldens == Goldens::Rewrite {
        stale_goldens(&files, &cases)
    } else {
        Vec::new()
    };
    cases.retain(|case| {
        request
            .filter
            .is_none_or(|part| case.title().contains(part))
    });
    cases.retain(|case| {
        request.job.is_none_or(
            |job| matches!(&case.subject, Subject::Job { name, .. } if name.key_text() == job),
        )
    });
    if cases.is_empty() {
        return Err(Error::usage(format!(
            "there is no case to run; cases are in files named *{}",
            case::SUFFIX
        )));
    }

    let inputs: Vec<Inputs> = cases
        .iter()
        .map(|case| setup::inputs(case, request.shared))
        .collect();
    let mut opened = HashMap::new();
    let mut releases: Vec<Arc<Releases>> = Vec::new();
    for inputs in &inputs {
        let key = (&inputs.releases, &inputs.release_folders);
        releases.push(
            opened
                .entry(key)
                .or_insert_with(|| inputs.open_releases())
                .clone()?,
        );
    }
    let prepare = |position: usize| {
        pipeline::prepare_adjusted(
            &inputs[position],
            Arc::clone(&releases[position]),
            Depth::Render,
            |prepared| setup::adjust(&cases[position], prepared),
        )
    };
    let prepared: Vec<Result<Prepared<'_>, Error>> =
        (0..cases.len()).into_par_iter().map(prepare).collect();
    let mut rendered = pipeline::render_together(
        &prepared.iter().flatten().collect::<Vec<_>>(),
        true,
        progress,
    )?
    .into_iter();

    let (mut coverage, mut verdicts) = (Coverage::default(), Vec::new());
    for ((case, prepared), releases) in cases.iter().zip(&prepared).zip(&releases) {
        let known = prepared.as_ref().ok();
        let as_gcfg = known.is_some_and(|prepared| {
            prepared
                .plan
                .jobs()
                .any(|(_, planned)| planned.job().is_some_and(|job| job.engine == Engine::Jinja))
        });
        let judge = Judge {
            case,
            goldens: request.goldens,
            variables: known.map(|prepared| &prepared.loaded.variables),
            as_gcfg,
        };
        let result = prepared
            .as_ref()
            .map_err(Error::clone)
            .and_then(|_| rendered.next().expect("each prepared case has a result"));
        verdicts.push(judge.verdict(&result));
        if let Some(prepared) = known.filter(|_| request.coverage) {
            coverage.record(case, prepared);
            if matches!(case.subject, Subject::Job { .. }) {
                coverage.demand(releases);
            }
        }
    }
    if request.coverage {
        for release in files
            .iter()
            .filter_map(|file| setup::own_release(file.parent()?))
            .collect::<BTreeSet<_>>()
        {
            coverage.demand(&Releases::open(&[(None, release)], &[])?);
        }
    }
    Ok(Run {
        results: cases.into_iter().zip(verdicts).collect(),
        stale,
        gaps: coverage.gaps(request.job),
    })
}

/// A file that is named counts whatever its name. In a folder, only those with the suffix do.
fn find(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    let mut files = indexmap::IndexSet::new();
    for path in paths {
        for entry in WalkDir::new(path).sort_by_file_name() {
            let entry = entry.map_err(|cause| {
                Error::reading(
                    path,
                    &cause
                        .into_io_error()
                        .unwrap_or_else(|| std::io::ErrorKind::Other.into()),
                )
            })?;
            if entry.path().is_file()
                && (entry.depth() == 0
                    || entry.file_name().to_string_lossy().ends_with(case::SUFFIX))
            {
                files.insert(entry.into_path());
            }
        }
    }
    Ok(files.into_iter().collect())
}

/// The golden files that no case names, in the folders of these files and of files that are gone.
fn stale_goldens(files: &[PathBuf], cases: &[Case]) -> Vec<PathBuf> {
    let claimed: HashSet<PathBuf> = cases
        .iter()
        .flat_map(|case| {
            case.expected
                .golden
                .iter()
                .map(|file| case.golden_file(file))
        })
        .collect();
    let mut stale = Vec::new();
    for folder in files
        .iter()
        .map(|file| case::golden_folder(file))
        .collect::<BTreeSet<_>>()
    {
        let is_of_another_file = |path: &Path| {
            let suite = path
                .strip_prefix(&folder)
                .ok()
                .and_then(|inside| inside.iter().next())
                .unwrap_or_default();
            let file =
                folder.with_file_name(format!("{}{}", suite.to_string_lossy(), case::SUFFIX));
            file.exists() && !files.contains(&file)
        };
        let found = WalkDir::new(&folder)
            .sort_by_file_name()
            .into_iter()
            .flatten()
            .filter(|entry| !entry.file_type().is_dir())
            .map(walkdir::DirEntry::into_path);
        stale.extend(found.filter(|path| !claimed.contains(path) && !is_of_another_file(path)));
    }
    stale
}
