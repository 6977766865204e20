//! `jobsmith validate`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::Exit;
use super::flags::{self, InputFlags};
use super::reporting::ReportFlags;
use super::terminal::{self, print_styled, with_progress};
use crate::commands::fix;
use crate::commands::validate::{self, Validation};
use crate::diagnostic::{Error, ErrorKind, wording};
use crate::inputs::Inputs;
use crate::inputs::project::{self, Project};
use crate::output::report::Report;
use crate::pipeline::BaselineUse;
use crate::readers;

#[derive(Args)]
pub struct Validate {
    /// A manifest or a jobsmith.yml, or any number of Kubernetes provider files, Secrets and
    /// ConfigMaps. `-` is standard input [default: jobsmith.yml]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The program that reads the provider files [default: told from their content]
    #[arg(long, value_name = "NAME", value_parser = readers::data::NAMES)]
    reader: Option<String>,
    #[command(flatten)]
    reporting: ReportFlags,
    /// Check against the Director's configs, uploads and instances. This runs `bosh`, to read only
    #[arg(long, conflicts_with = "instances")]
    deployed: bool,
    /// Demand every variable that the manifest does not declare
    #[arg(long)]
    var_errs: bool,
    /// Run no Ruby, and so no code from a release
    #[arg(long)]
    no_templates: bool,
    /// Show values, secrets included. For your own terminal
    #[arg(long)]
    no_redact: bool,
    /// Accept the warnings that this file lists
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Write the present warnings to the baseline
    #[arg(long)]
    update_baseline: bool,
    /// Edit the files where a finding has one certain remedy, and report what is left
    #[arg(long, conflicts_with = "update_baseline")]
    fix: bool,
    /// With --fix, only show the edits
    #[arg(long, requires = "fix", conflicts_with = "format")]
    diff: bool,

    #[command(flatten)]
    inputs: InputFlags,
}

impl Validate {
    pub fn run(&self) -> Result<Exit, Error> {
        let Validation {
            report, io_errors, ..
        } = match self.validation() {
            // A fault in jobsmith.yml is reported in the format that was asked for.
            Err(error) if error.kind() == ErrorKind::Invalid && !self.diff => Validation {
                report: Report::of_error(
                    &error,
                    self.first_file().unwrap_or(Path::new(project::FILE_NAME)),
                ),
                io_errors: Vec::new(),
                placement: Vec::new(),
            },
            validation => validation?,
        };
        if !self.diff {
            self.reporting.print(&report)?;
        }
        for error in &io_errors {
            terminal::report_error(error);
        }
        if !io_errors.is_empty() {
            return Ok(Exit::UsageOrIo);
        }
        Ok(self.reporting.exit(&report))
    }

    fn first_file(&self) -> Option<&Path> {
        self.files.first().map(PathBuf::as_path)
    }

    fn project(&self) -> Result<Project, Error> {
        if self.files.len() < 2 {
            return self.inputs.project(self.first_file());
        }
        let files: Result<Vec<Inputs>, Error> = self
            .files
            .iter()
            .map(|path| flags::manifest(path))
            .collect();
        Project::of_provider_files(files?).with_added(|inputs| self.inputs.apply(inputs))
    }

    fn validation(&self) -> Result<Validation, Error> {
        let mut project = self.project()?;
        project.change_chosen(|inputs| Ok(self.apply(inputs)))?;
        let baseline = if self.update_baseline {
            BaselineUse::Update
        } else {
            BaselineUse::Read
        };
        let validation = with_progress(|progress| validate::run(&project, baseline, progress))?;
        if !self.fix {
            return Ok(validation);
        }
        let fixes = with_progress(|progress| fix::run(&project, validation.clone(), progress))?;
        if self.diff {
            print_styled(&fix::present::diff(&fixes))?;
            return Ok(validation);
        }
        fixes.write()?;
        for title in fixes.titles() {
            terminal::print_to_stderr(&format!("fixed {title}\n"));
        }
        let count = wording::count(fixes.titles().count(), "finding");
        terminal::print_to_stderr(&format!("{count} fixed\n"));
        Ok(fixes.validation)
    }

    fn apply(&self, mut inputs: Inputs) -> Inputs {
        if self.deployed {
            inputs = inputs.deployed();
        }
        inputs.no_templates = self.no_templates;
        inputs.no_redact = self.no_redact;
        inputs.var_errs = self.var_errs;
        inputs.reader = self.reader.clone().or(inputs.reader);
        match &self.baseline {
            Some(path) => inputs.baseline(path),
            None => inputs,
        }
    }
}
