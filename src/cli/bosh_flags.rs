//! What scripts that were written for the bosh CLI rely on: its global flags, flag values in double
//! quotes, and `~`.

use std::any::TypeId;
use std::path::{Path, PathBuf};

use clap::builder::{
    NonEmptyStringValueParser, PathBufValueParser, StringValueParser, TypedValueParser,
};
use clap::{Arg, Args, Command};

use crate::base::files;

/// The text flags whose double quotes the bosh CLI removes. It also does so for every path flag.
const UNQUOTED: [&str; 4] = ["var", "var-file", "path", "deployment"];
/// The path flags in which the bosh CLI does not expand `~`.
const WITHOUT_HOME: [&str; 2] = ["ops-file", "vars-file"];
const GO_TRUE: [&str; 6] = ["1", "t", "T", "true", "True", "TRUE"];

#[derive(Args)]
#[command(next_help_heading = "The bosh CLI's global flags")]
pub struct GlobalFlags {
    /// Only this deployment of a jobsmith.yml
    #[arg(short, long, global = true, value_name = "NAME")]
    deployment: Option<String>,
    /// The Director for --deployed, as for `bosh -e`
    #[arg(short, long, global = true, value_name = "NAME")]
    environment: Option<String>,
    /// Has no effect, since nothing prompts
    #[arg(short, long, global = true)]
    non_interactive: bool,
    /// Use no colour
    #[arg(long, global = true)]
    pub no_color: bool,
    /// End the output of `interpolate` with `Succeeded`
    #[arg(long, global = true)]
    tty: bool,
    /// Wrap the output of `interpolate` in the bosh CLI's JSON
    #[arg(long, global = true)]
    pub json: bool,
}

impl GlobalFlags {
    pub fn is_tty(&self) -> bool {
        self.tty || std::env::var("BOSH_TTY").is_ok_and(|value| GO_TRUE.contains(&value.as_str()))
    }
}

/// Makes the command and its subcommands parse their arguments as the bosh CLI does.
pub fn with_bosh_parsers(command: Command) -> Command {
    command
        .mut_args(with_bosh_parser)
        .mut_subcommands(with_bosh_parsers)
}

fn with_bosh_parser(arg: Arg) -> Arg {
    let flag = arg.get_long().unwrap_or_default();
    if flag == "vars-env" {
        // An empty prefix is most likely a shell variable that was not set.
        return arg.value_parser(NonEmptyStringValueParser::new().try_map(unquoted));
    }
    if UNQUOTED.contains(&flag) {
        return arg.value_parser(StringValueParser::new().try_map(unquoted));
    }
    if arg.get_value_parser().type_id() != TypeId::of::<PathBuf>() {
        return arg;
    }
    let paths = PathBufValueParser::new();
    if arg.is_positional() {
        arg.value_parser(paths.map(files::expand_home))
    } else if WITHOUT_HOME.contains(&flag) {
        arg.value_parser(paths.try_map(unquoted_path))
    } else {
        arg.value_parser(paths.try_map(unquoted_path).map(files::expand_home))
    }
}

/// `a b`, for `"a b"`.
fn unquoted(text: String) -> Result<String, &'static str> {
    if !text.starts_with('"') {
        return Ok(text);
    }
    serde_json::from_str(&text).map_err(|_| "it starts with a quote, and is no quoted string")
}

pub fn unquoted_path(path: impl AsRef<Path>) -> Result<PathBuf, &'static str> {
    match path.as_ref().to_str() {
        Some(text) => Ok(unquoted(text.to_owned())?.into()),
        None => Ok(path.as_ref().to_owned()),
    }
}
