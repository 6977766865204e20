//! `jobsmith release`.

use std::path::PathBuf;

use clap::Subcommand;

use super::Exit;
use super::terminal::print;
use crate::commands::release::export;
use crate::diagnostic::Error;

#[derive(Subcommand)]
pub enum Release {
    /// Write the built-in jobs as a release that a Director can deploy
    #[command(after_help = "Example:
  jobsmith release export --out release && bosh create-release --dir release")]
    Export {
        /// The release's folder
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        /// The release's name [default: that of the release in DIR, or else cloud-provider]
        #[arg(long)]
        name: Option<String>,
    },
}

impl Release {
    pub fn run(&self) -> Result<Exit, Error> {
        let Self::Export { out, name } = self;
        let name = export::run(out, name.as_deref())?;
        print(format!("wrote the release `{name}` to {}\n", out.display()))?;
        Ok(Exit::Fine)
    }
}
