//! `jobsmith diff`.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::Exit;
use super::flags::{self, InputFlags, SelectionFlags};
use super::terminal::{self, print, print_styled, with_progress};
use crate::commands::diff::{self, Diff, DiffFormat, DiffInputs, present};
use crate::diagnostic::{self, Error};
use crate::inputs::project::Project;
use crate::inputs::revision;

#[derive(Args)]
pub struct DiffFlags {
    /// A manifest or a jobsmith.yml [default with --base or --deployed: jobsmith.yml]
    #[arg(required_unless_present_any = ["base", "deployed"])]
    old: Option<PathBuf>,
    /// A manifest or a jobsmith.yml [default: OLD]
    #[arg(required_unless_present_any = [
        "base", "deployed", "rotate", "new_ops_file", "new_release", "new_cloud_config", "new_runtime_config"
    ])]
    new: Option<PathBuf>,
    /// Compare with the same inputs at this git revision
    #[arg(long, value_name = "REV", conflicts_with = "new")]
    base: Option<String>,
    /// Compare with what the Director runs. This runs `bosh`, to read only
    #[arg(long, conflicts_with_all = ["new", "base", "instances"])]
    deployed: bool,
    /// Give a variable, and what it signs, a new value in NEW.
    #[arg(long, value_name = "NAME")]
    rotate: Vec<String>,
    /// An ops file for NEW alone
    #[arg(long, value_name = "FILE")]
    new_ops_file: Vec<PathBuf>,
    /// A release for NEW alone
    #[arg(long, value_name = "[NAME=]PATH")]
    new_release: Vec<String>,
    /// A cloud config for NEW, in place of the others
    #[arg(long, value_name = "FILE")]
    new_cloud_config: Vec<PathBuf>,
    /// A runtime config for NEW, in place of the others
    #[arg(long, value_name = "FILE")]
    new_runtime_config: Vec<PathBuf>,
    /// Show the values of variables
    #[arg(long)]
    no_redact: bool,
    /// Exit with 3 if there are differences
    #[arg(long)]
    exit_code: bool,
    /// How to write the differences
    #[arg(long, value_enum, default_value = "human")]
    format: FormatFlag,
    #[command(flatten)]
    selection: SelectionFlags,
    #[command(flatten)]
    inputs: InputFlags,
}

#[derive(ValueEnum, Clone, Copy)]
enum FormatFlag {
    Human,
    Json,
    /// For a pull request's comment
    Markdown,
}

impl DiffFlags {
    pub fn run(&self) -> Result<Exit, Error> {
        let mut old = self.side(self.old.as_deref())?;
        // Standard input can be read only once.
        let mut new = match &self.new {
            Some(path) if self.new != self.old => self.side(Some(path))?,
            _ => old.clone(),
        };
        if let Some(base) = &self.base {
            old = revision::project_at(base, &new, |inputs| {
                self.selection.select(self.inputs.apply(inputs)?)
            })?;
        }
        new.change_chosen(|mut inputs| {
            inputs.ops_files.extend_from_slice(&self.new_ops_file);
            if !self.new_cloud_config.is_empty() {
                inputs.cloud_configs = flags::configs(&self.new_cloud_config);
            }
            if !self.new_runtime_config.is_empty() {
                inputs.runtime_configs = flags::configs(&self.new_runtime_config);
            }
            Ok(flags::with_releases(inputs, &self.new_release))
        })?;
        let mut inputs = if self.deployed {
            DiffInputs::deployed(new)
        } else {
            DiffInputs::new(old, new)
        };
        if self.base.is_some() {
            inputs = inputs.skipping_untouched_groups();
        }
        for variable in &self.rotate {
            inputs = inputs.rotate(variable);
        }
        if self.no_redact {
            inputs = inputs.no_redact();
        }
        let diff = with_progress(|progress| diff::run(&inputs, progress))?;
        let all = diff.deployments();
        let findings =
            diagnostic::sort_and_dedup(all.iter().flat_map(Diff::diagnostics).cloned().collect());
        let has_errors = all.iter().any(Diff::has_errors);
        // Errors come after the diff, where they cannot be missed.
        if !has_errors {
            terminal::report(&findings);
        }
        match self.format {
            FormatFlag::Human => print_styled(&present::human_of_project(&diff))?,
            FormatFlag::Json => print(diff.to_text(DiffFormat::Json))?,
            FormatFlag::Markdown => print(diff.to_text(DiffFormat::Markdown))?,
        }
        if has_errors {
            return Err(Error::invalid(findings));
        }
        if self.exit_code && !all.iter().all(Diff::is_empty) {
            return Ok(Exit::Different);
        }
        Ok(Exit::Success)
    }

    fn side(&self, path: Option<&Path>) -> Result<Project, Error> {
        let mut project = self.inputs.project(path)?;
        project.change_chosen(|inputs| self.selection.select(inputs))?;
        Ok(project)
    }
}
