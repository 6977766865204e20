//! `jobsmith test`.

use std::path::PathBuf;

use clap::Args;

use super::Exit;
use super::flags::ReleaseFlags;
use super::terminal::{print, print_styled, with_progress};
use crate::commands::test::{self, Goldens, TestInputs, init, junit, present};
use crate::diagnostic::Error;
use crate::diagnostic::wording::printable;
use crate::inputs::Inputs;

#[derive(Args)]
pub struct Test {
    /// Case files, or folders of them
    #[arg(value_name = "PATH", default_value = "spec")]
    paths: Vec<PathBuf>,
    /// Write a first case and its golden files, for this job or for each that has none
    #[arg(long, value_name = "JOB", num_args = 0..=1, conflicts_with_all = ["update", "coverage", "filter", "job", "junit"])]
    init: Option<Option<String>>,
    /// Rewrite the golden files, and list stale ones
    #[arg(long)]
    update: bool,
    /// Fail while a template or a property has no case, and list unreached branches
    #[arg(long, conflicts_with = "filter")]
    coverage: bool,
    /// Only the cases whose `file: name` contains this
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Only the cases, and the coverage, of this job
    #[arg(long, value_name = "NAME")]
    job: Option<String>,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Show values, secrets included. For your own terminal
    #[arg(long)]
    no_redact: bool,
    #[command(flatten)]
    releases: ReleaseFlags,
}

impl Test {
    pub fn run(&self) -> Result<Exit, Error> {
        let mut request = TestInputs {
            paths: self.paths.clone(),
            filter: self.filter.clone(),
            job: self.job.clone(),
            goldens: self.goldens(),
            coverage: self.coverage,
            shared: self.releases.apply(Inputs::new("")),
        };
        request.shared.no_redact = self.no_redact;
        if let Some(job) = &self.init {
            request.job.clone_from(job);
            return start(request);
        }
        let run = with_progress(|progress| test::run(&request, progress));
        if let Ok(run) = &run {
            print_styled(&present::human(run))?;
        }
        if let Some(path) = &self.junit {
            let xml = match &run {
                Ok(run) => run.to_junit()?,
                Err(error) => junit::of_error(error)?,
            };
            std::fs::write(path, xml).map_err(|cause| Error::writing(path, &cause))?;
        }
        Ok(if run?.is_success() {
            Exit::Success
        } else {
            Exit::Invalid
        })
    }

    fn goldens(&self) -> Goldens {
        let ci = std::env::var_os("CI").unwrap_or_default();
        if self.update {
            Goldens::Rewrite
        } else if ci.is_empty() || ci == "false" || ci == "0" {
            Goldens::WriteMissing
        } else {
            Goldens::Compare
        }
    }
}

/// A new case that fails is shown, and is no failure of `--init`: it waits for its author's values.
fn start(mut request: TestInputs) -> Result<Exit, Error> {
    let started = with_progress(|progress| init::run(&request, progress))?;
    let written = started
        .written
        .iter()
        .map(|path| format!("wrote {}", path.display()));
    for line in started.skipped.into_iter().chain(written) {
        print(printable(&line) + "\n")?;
    }
    if !started.written.is_empty() {
        request.paths = started.written;
        request.goldens = Goldens::WriteMissing;
        let run = with_progress(|progress| test::run(&request, progress))?;
        print_styled(&present::human(&run))?;
    }
    Ok(Exit::Success)
}
