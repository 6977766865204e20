//! `jobsmith explain`.

use std::path::PathBuf;

use clap::Args;

use super::Exit;
use super::flags::InputFlags;
use super::terminal::{self, print};
use crate::commands::explain::{self, JobRequest};
use crate::diagnostic::{Error, Rule};
use crate::inputs::project::Project;
use crate::readers;

#[derive(Args)]
pub struct Explain {
    /// A job, a rule, or a reader of provider files. With --reader, one of that reader's keys
    #[arg(value_name = "JOB|RULE", required_unless_present_any = ["variable", "reader"])]
    name: Option<String>,
    /// A property, its parent, or the last part of its name
    property: Option<String>,
    /// Describe a variable instead: where it comes from, what it signs, and what uses it
    #[arg(long, value_name = "NAME", conflicts_with = "name")]
    variable: Option<String>,
    /// Describe the keys that this program reads from a Kubernetes provider file
    #[arg(long, value_name = "NAME", value_parser = readers::data::NAMES)]
    #[arg(conflicts_with_all = ["property", "variable", "manifest"])]
    reader: Option<String>,
    /// Also show where this deployment's values and links come from [default: jobsmith.yml]
    #[arg(long, value_name = "FILE")]
    manifest: Option<PathBuf>,
    /// Show values, secrets included. For your own terminal
    #[arg(long)]
    no_redact: bool,
    #[command(flatten)]
    inputs: InputFlags,
}

impl Explain {
    pub fn run(&self) -> Result<Exit, Error> {
        if let Some(reader) = &self.reader {
            print(explain::reader(reader, self.name.as_deref())?)?;
            return Ok(Exit::Success);
        }
        if let Some(variable) = &self.variable {
            let project = self.with_flags(self.inputs.project(self.manifest.as_deref())?);
            print(explain::variable(&project, variable)?)?;
            return Ok(Exit::Success);
        }
        let name = self.name.as_deref().unwrap_or_default();
        if self.property.is_none()
            && let Some(rule) = Rule::named(name)
        {
            print(format!("{name}\n\n{}\n", rule.reference()))?;
            return Ok(Exit::Success);
        }
        let project = self.inputs.optional_project(self.manifest.as_deref())?;
        let project = project.map(|project| self.with_flags(project));
        let (text, left_out) = explain::job(&JobRequest {
            job: name,
            property: self.property.as_deref(),
            releases: &self.inputs.releases_of(project.as_ref()),
            project: project.as_ref(),
            is_project_named: self.manifest.is_some(),
        })?;
        for error in &left_out {
            terminal::report_error(error);
        }
        print(text)?;
        Ok(Exit::Success)
    }

    fn with_flags(&self, mut project: Project) -> Project {
        for member in &mut project.deployments {
            member.inputs.no_redact = self.no_redact;
        }
        project
    }
}
