//! The command line, with a file for each command. Only this folder prints or exits, and its flags
//! and exit statuses never change their meaning.

mod arguments;
mod bosh_flags;
mod bosh_json;
mod diff;
mod explain;
mod flags;
mod interpolate;
mod manual;
mod release;
mod render;
mod reporting;
mod schema;
mod terminal;
mod test;
mod usage;
mod validate;

use std::ffi::OsString;
use std::process::ExitCode;
use std::sync::Arc;

use clap::{Parser, Subcommand};

use crate::diagnostic::{Error, ErrorKind};
use usage::CommandLine;

const EXAMPLES: &str = "\
Examples:
  jobsmith validate manifest.yml -o prod.yml --releases-dir releases
  jobsmith render manifest.yml -l vars.yml --job cloud-provider --out out
  jobsmith explain cloud-provider cloud-provider.vsphere

Exit status: 0 fine, 1 the input has errors, 2 wrong usage or an unreadable file, \
3 `--exit-code` found differences.";

/// Renders and validates BOSH job configuration offline
#[derive(Parser)]
#[command(name = "jobsmith", version, after_help = EXAMPLES)]
#[command(args_override_self = true, max_term_width = 120)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    globals: bosh_flags::GlobalFlags,
}

#[derive(Subcommand)]
enum Command {
    /// Report everything that is wrong with a deployment
    #[command(after_help = "Examples:
  jobsmith validate manifest.yml
  jobsmith validate --strict --format github")]
    Validate(validate::Validate),
    /// Write the files that a deployment puts on its VMs
    #[command(after_help = "Examples:
  jobsmith render manifest.yml -l vars.yml --out out
  jobsmith render manifest.yml --instance master/0 --jobs-dir /var/vcap/jobs")]
    Render(render::Render),
    /// Apply ops files and variables, as `bosh interpolate` does
    #[command(
        visible_alias = "int",
        after_help = "Examples:
  jobsmith int manifest.yml -o prod.yml --vars-store creds.yml
  jobsmith int creds.yml --path /admin_password"
    )]
    Interpolate(interpolate::Interpolate),
    /// Run the cases in *_spec.yml files
    #[command(after_help = "Examples:
  jobsmith test --coverage
  jobsmith test spec/web_spec.yml --filter tls --update")]
    Test(test::Test),
    /// Say what a deploy would do: what restarts, what is recreated, and which files change
    #[command(after_help = "Examples:
  jobsmith diff manifest.yml --new-ops-file scale.yml --stand-ins
  jobsmith diff manifest.yml --rotate nats_ca
  jobsmith diff old/jobsmith.yml jobsmith.yml --exit-code")]
    Diff(diff::DiffFlags),
    /// Describe a job, one of its properties, a variable, or a rule
    #[command(after_help = "Examples:
  jobsmith explain cloud-provider password --manifest manifest.yml
  jobsmith explain dotted-key")]
    Explain(explain::Explain),
    /// Print a JSON Schema for manifests, or for one job's properties
    #[command(after_help = "Example:
  jobsmith schema --releases-dir releases > manifest.schema.json")]
    Schema(schema::SchemaFlags),
    /// Work on a release, with no manifest
    #[command(
        subcommand,
        after_help = "Examples:
  jobsmith release lint
  jobsmith release diff old.tgz . --exit-code"
    )]
    Release(release::Release),
    /// Print a completion script for a shell
    #[command(after_help = "Example:
  jobsmith completions bash > /etc/bash_completion.d/jobsmith")]
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    #[command(after_help = "Example:
  jobsmith man > /usr/local/share/man/man1/jobsmith.1")]
    Man,
}

#[derive(Clone, Copy)]
enum Exit {
    Success = 0,
    Invalid = 1,
    UsageOrIo = 2,
    Different = 3,
}

impl Exit {
    fn of(error: &Error) -> Self {
        match error.kind() {
            ErrorKind::Invalid => Self::Invalid,
            ErrorKind::Usage | ErrorKind::Io => Self::UsageOrIo,
        }
    }
}

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    // Under `ulimit -f`, a write that is too large then fails with an error, and does not kill.
    _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
    let words: Vec<OsString> = std::env::args_os().collect();
    let exit = match run(&words) {
        Ok(exit) => exit,
        Err(error) => {
            terminal::report_error(&error);
            Exit::of(&error)
        }
    };
    ExitCode::from(exit as u8)
}

fn run(words: &[OsString]) -> Result<Exit, Error> {
    let line = CommandLine::new(words);
    let Cli { command, globals } = line.parse()?;
    if globals.no_color {
        anstream::ColorChoice::Never.write_global();
    }
    if globals.json && !matches!(command, Command::Interpolate(_)) {
        return Err(Error::usage(
            "--json is for `interpolate`; `validate`, `diff` and `release` take --format json",
        ));
    }
    match command {
        Command::Validate(flags) => line.check_paths().and_then(|()| flags.run()),
        Command::Render(flags) => line.check_paths().and_then(|()| flags.run()),
        Command::Interpolate(flags) => line.check_paths().and_then(|()| flags.run(&globals)),
        Command::Diff(flags) => line.check_paths().and_then(|()| flags.run()),
        Command::Test(flags) => flags.run(),
        Command::Explain(flags) => flags
            .run()
            .map_err(|error| line.without_quoted_secret(error)),
        Command::Schema(flags) => flags
            .run()
            .map_err(|error| line.without_quoted_secret(error)),
        Command::Release(command) => command.run(),
        Command::Completions { shell } => manual::completions(shell),
        Command::Man => manual::man(),
    }
}
