//! `jobsmith render`.

use std::path::PathBuf;

use clap::Args;

use super::Exit;
use super::flags::{InputFlags, SelectionFlags};
use super::terminal::{self, print, with_progress};
use crate::commands::render;
use crate::diagnostic::Error;

#[derive(Args)]
pub struct Render {
    /// A manifest, `-` for standard input, or a jobsmith.yml [default: jobsmith.yml]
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
    /// Print one file, such as config/cloud-provider.ini
    #[arg(long, value_name = "DESTINATION")]
    show: Option<String>,
}

impl Render {
    pub fn run(&self) -> Result<Exit, Error> {
        let mut project = self.inputs.project(self.manifest.as_deref())?;
        self.selection.apply(&mut project)?;
        project.adjust(|mut inputs| {
            inputs.selection.destinations = self.output.show.clone().map(|file| vec![file]);
            Ok(inputs)
        })?;
        let rendered = with_progress(|progress| render::run(&project, progress))?;
        terminal::report(rendered.diagnostics());
        match (&self.output.out, &self.output.jobs_dir) {
            (Some(folder), _) => rendered.write(folder)?,
            (_, Some(folder)) => rendered.write_jobs_dir(folder)?,
            _ => print(render::sole_content(&rendered)?)?,
        }
        Ok(Exit::Fine)
    }
}
