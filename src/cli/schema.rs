//! `jobsmith schema`.

use clap::Args;
use indexmap::IndexSet;

use super::Exit;
use super::flags::InputFlags;
use super::terminal::{self, print, with_progress};
use crate::bosh::manifest::values;
use crate::bosh::release::{Job, Releases};
use crate::commands::explain::find_job;
use crate::commands::schema;
use crate::diagnostic::Error;
use crate::yaml;

#[derive(Args)]
pub struct SchemaFlags {
    /// Describe only this job's properties. For a values file, give the file or `cloud-provider`
    #[arg(value_name = "JOB|FILE")]
    job: Option<String>,
    #[command(flatten)]
    inputs: InputFlags,
}

impl SchemaFlags {
    pub fn run(&self) -> Result<Exit, Error> {
        let project = self.inputs.optional_project(None)?;
        let inputs = self.inputs.releases_of(project.as_ref());
        let found =
            with_progress(|progress| schema::releases(&inputs, project.as_ref(), progress))?;
        terminal::report(&found.findings);
        let releases = found.releases;
        let schema = match self.job.as_deref() {
            Some(file) if file.ends_with(".yml") || file.ends_with(".yaml") => {
                if values::is_values_file(&yaml::load(file.as_ref(), &mut Vec::new())?) {
                    schema::of_job(find_job(&releases, values::JOB)?)
                } else {
                    schema::of_manifests(&readable_jobs(&releases))
                }
            }
            Some(name) => schema::of_job(find_job(&releases, name)?),
            None => schema::of_manifests(&readable_jobs(&releases)),
        };
        print(format!("{schema:#}\n"))?;
        Ok(Exit::Success)
    }
}

/// A job that cannot be read is reported, and left out of the schema.
fn readable_jobs(releases: &Releases) -> Vec<&Job> {
    let names: IndexSet<&str> = releases
        .all()
        .flat_map(|release| release.job_names())
        .collect();
    let mut jobs = Vec::new();
    for name in names {
        match find_job(releases, name) {
            Ok(job) => jobs.push(job),
            Err(error) => terminal::report_error(&error),
        }
    }
    jobs
}
