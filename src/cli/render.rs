//! `jobsmith render`.

use std::path::PathBuf;

use clap::Args;
use indexmap::IndexMap;

use super::Exit;
use super::flags::{InputFlags, SelectionFlags};
use super::terminal::{self, print, with_progress};
use crate::commands::{render, secret};
use crate::diagnostic::{Error, wording};
use crate::output::Rendered;

#[derive(Args)]
pub struct Render {
    /// A manifest, a values file, `-` for standard input, or a jobsmith.yml [default: jobsmith.yml]
    manifest: Option<PathBuf>,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    selection: SelectionFlags,
    #[command(flatten)]
    inputs: InputFlags,
}

#[derive(Args)]
#[group(required = true, multiple = false)]
struct OutputFlags {
    /// Write DIR/GROUP/INDEX/JOB/DESTINATION
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write DIR/JOB/DESTINATION for one instance, as under /var/vcap/jobs
    #[arg(long, value_name = "DIR", conflicts_with = "stand_ins")]
    jobs_dir: Option<PathBuf>,
    /// Print one file, such as config/cloud-provider.ini, or cloud-provider.ini if that is unique
    #[arg(long, value_name = "DESTINATION")]
    show: Option<String>,
    /// Print the cloud-provider job's files as the Secrets and ConfigMaps that its consumers mount
    #[arg(long, value_name = "NAMESPACE/NAME", require_equals = true)]
    secret: Option<Option<String>>,
}

impl Render {
    pub fn run(&self) -> Result<Exit, Error> {
        let mut project = self.inputs.project(self.manifest.as_deref())?;
        self.selection.apply(&mut project)?;
        if let Some(name) = &self.output.secret {
            let (objects, findings) =
                with_progress(|progress| secret::run(&project, name.as_deref(), progress))?;
            terminal::report(&findings);
            print(objects)?;
            return Ok(Exit::Success);
        }
        project.change_chosen(|mut inputs| {
            inputs.selection.destinations = self.output.show.clone().map(|file| vec![file]);
            Ok(inputs)
        })?;
        let rendered = with_progress(|progress| render::run(&project, progress))?;
        terminal::report(rendered.diagnostics());
        match (&self.output.out, &self.output.jobs_dir) {
            (Some(folder), _) => rendered.write(folder)?,
            (_, Some(folder)) => rendered.write_jobs_dir(folder)?,
            _ => print(common_content(&rendered)?)?,
        }
        Ok(Exit::Success)
    }
}

/// The content of the file that `--show` names. Fails unless all selected instances have the same.
fn common_content(rendered: &Rendered) -> Result<&[u8], Error> {
    // Each content, with the first job that has it.
    let mut variants: IndexMap<&[u8], String> = IndexMap::new();
    for job in &rendered.jobs {
        for (_, content) in &job.files {
            variants.entry(content).or_insert_with(|| job.folder());
        }
    }
    match variants.first() {
        None => Err(Error::usage(
            "no selected job writes that file; `jobsmith explain JOB` lists a job's files",
        )),
        Some((content, _)) if variants.len() == 1 => Ok(content),
        Some(_) => Err(Error::usage(format!(
            "the file differs between {}; choose with --instance and --job",
            wording::list(variants.values())
        ))),
    }
}
