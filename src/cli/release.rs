//! `jobsmith release`.

use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum};

use super::Exit;
use super::reporting::ReportFlags;
use super::terminal::{print, print_styled, print_to_stderr};
use crate::commands::release::lint::{self, LintInputs};
use crate::commands::release::needs::TemplateReader;
use crate::commands::release::{diff, docs, export, present};
use crate::diagnostic::Error;

#[derive(Subcommand)]
pub enum Release {
    /// Hold each job's spec against its templates, and run none of them
    #[command(after_help = "Example: jobsmith release lint --strict --format github")]
    Lint(Lint),
    /// List what changes for manifests between two versions, the breaking changes first
    #[command(after_help = "Example: jobsmith release diff v1.2.0 --format markdown")]
    Diff(Diff),
    /// Print a Markdown reference of the jobs
    #[command(after_help = "Example: jobsmith release docs > docs/jobs.md")]
    Docs {
        /// A release folder or tarball
        #[arg(default_value = ".")]
        path: PathBuf,
        #[command(flatten)]
        parser: Parser,
    },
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

#[derive(Args)]
pub struct Lint {
    /// A release folder or tarball
    #[arg(default_value = ".")]
    path: PathBuf,
    #[command(flatten)]
    reporting: ReportFlags,
    /// Leave out a rule's findings
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    ignore: Vec<String>,
    #[command(flatten)]
    parser: Parser,
}

#[derive(Args)]
pub struct Parser {
    /// The Ruby whose parser reads ERB
    #[arg(long, value_name = "PATH", default_value = "ruby")]
    ruby: PathBuf,
}

#[derive(Args)]
pub struct Diff {
    /// A release folder or tarball, or a git revision of this folder
    old: PathBuf,
    /// A release folder or tarball, or a git revision of this folder
    #[arg(default_value = ".")]
    new: PathBuf,
    /// Exit with 3 if there are differences
    #[arg(long)]
    exit_code: bool,
    /// How to write the differences
    #[arg(long, value_enum, default_value = "human")]
    format: ChangesFormat,
    #[command(flatten)]
    parser: Parser,
}

#[derive(ValueEnum, Clone, Copy)]
enum ChangesFormat {
    Human,
    Json,
    Markdown,
}

impl Release {
    pub fn run(&self) -> Result<Exit, Error> {
        match self {
            Self::Lint(flags) => return flags.run(),
            Self::Diff(flags) => return flags.run(),
            Self::Docs { path, parser } => print(parser.read(|reader| docs::run(path, reader))?)?,
            Self::Export { out, name } => {
                let name = export::run(out, name.as_deref())?;
                print(format!("wrote the release `{name}` to {}\n", out.display()))?;
            }
        }
        Ok(Exit::Success)
    }
}

impl Parser {
    fn read<T>(&self, command: impl FnOnce(&mut TemplateReader) -> T) -> T {
        let mut reader = TemplateReader::new(&self.ruby);
        let result = command(&mut reader);
        if let Some(error) = reader.failure {
            print_to_stderr(&format!(
                "note: the templates were not read, so required properties are not known: {error}\n"
            ));
        }
        result
    }
}

impl Lint {
    fn run(&self) -> Result<Exit, Error> {
        let mut inputs = LintInputs::new(&self.path).ruby(&self.parser.ruby);
        for rule in &self.ignore {
            inputs = inputs.ignore(rule);
        }
        let report = lint::run(&inputs)?;
        self.reporting.print(&report)?;
        Ok(self.reporting.exit(&report))
    }
}

impl Diff {
    fn run(&self) -> Result<Exit, Error> {
        let changes = self
            .parser
            .read(|reader| diff::run(&self.old, &self.new, reader))?;
        match self.format {
            ChangesFormat::Human => print_styled(&present::human(&changes))?,
            ChangesFormat::Json => print(present::json(&changes))?,
            ChangesFormat::Markdown => print(present::markdown(&changes))?,
        }
        Ok(if self.exit_code && !changes.is_empty() {
            Exit::Different
        } else {
            Exit::Success
        })
    }
}
