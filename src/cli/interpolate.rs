//! `jobsmith interpolate`.

use std::path::PathBuf;

use clap::Args;

use super::bosh_flags::GlobalFlags;
use super::flags::{self, VariableFlags};
use super::terminal::{self, print, with_progress};
use super::{Exit, bosh_json};
use crate::bosh::interpolate::value_at;
use crate::commands::interpolate;
use crate::diagnostic::{self, Error};
use crate::inputs::Inputs;
use crate::yaml::{self, Node, Value};

#[derive(Args)]
pub struct Interpolate {
    /// Any YAML file, or `-` for standard input [default: the manifest of jobsmith.yml]
    manifest: Option<PathBuf>,
    /// Take the manifest, ops files and variables from this deployment of a jobsmith.yml
    #[arg(short, long, value_name = "NAME")]
    deployment: Option<String>,
    /// Print only the value at this path, such as /instance_groups/0/name
    #[arg(long, value_name = "OP-PATH")]
    path: Option<String>,
    /// Fail if a variable has no value
    #[arg(long)]
    var_errs: bool,
    /// Fail if a variable is given and not used
    #[arg(long)]
    var_errs_unused: bool,
    #[command(flatten)]
    variables: VariableFlags,
}

impl Interpolate {
    pub fn run(&self, globals: &GlobalFlags) -> Result<Exit, Error> {
        match self.output() {
            Ok(output) if globals.json => print(bosh_json::success(&output))?,
            Ok(output) if globals.is_tty() => print([&output[..], b"\nSucceeded\n"].concat())?,
            Ok(output) => print(output)?,
            Err(error) if globals.json => {
                print(bosh_json::failure(&error))?;
                return Ok(Exit::of(&error));
            }
            Err(error) => return Err(error),
        }
        Ok(Exit::Success)
    }

    fn output(&self) -> Result<Vec<u8>, Error> {
        let mut inputs = self.variables.apply(self.inputs()?)?;
        inputs.var_errs = self.var_errs;
        inputs.var_errs_unused = self.var_errs_unused;
        let mut warnings = Vec::new();
        let document = with_progress(|progress| interpolate::run(&inputs, &mut warnings, progress));
        terminal::report(&diagnostic::sort_and_dedup(warnings));
        match self.path.as_deref() {
            None | Some("") => Ok(yaml::to_string(&document?).into_bytes()),
            Some(path) => Ok(value_text(&value_at(&document?, path)?)),
        }
    }

    /// Without --deployment, a jobsmith.yml that is named is YAML like any other.
    fn inputs(&self) -> Result<Inputs, Error> {
        match &self.manifest {
            Some(path) if self.deployment.is_none() && !path.is_dir() => flags::manifest(path),
            path => {
                let project = flags::project(path.as_deref(), self.deployment.as_deref())?;
                Ok(project.only_chosen()?.inputs.clone())
            }
        }
    }
}

/// A string is printed as it is, with no quotes.
fn value_text(value: &Node) -> Vec<u8> {
    match &value.value {
        Value::Str(text) => format!("{text}\n").into_bytes(),
        Value::Bytes(bytes) => [bytes, &b"\n"[..]].concat(),
        _ => yaml::to_string(value).into_bytes(),
    }
}
