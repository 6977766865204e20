//! Usage errors that give an argument's position where quoting it might show a secret.

use std::ffi::OsString;
use std::path::Path;

use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, FromArgMatches};

use super::arguments::{self, Role};
use super::{Cli, bosh_flags};
use crate::diagnostic::Error;

const QUOTING_ADVICE: &str = "a value with blanks needs quotes, as in -v 'NAME=two words'";

pub struct CommandLine<'a> {
    /// The first word is the program, so an argument's position is its index.
    words: &'a [OsString],
    roles: Vec<Role>,
}

impl<'a> CommandLine<'a> {
    pub fn new(words: &'a [OsString]) -> Self {
        let roles = arguments::roles(words, &Cli::command());
        Self { words, roles }
    }

    /// Exits for help, and for any fault that clap can safely report itself.
    pub fn parse(&self) -> Result<Cli, Error> {
        let clap_error = match try_parse(self.words) {
            Ok(cli) => return Ok(cli),
            Err(clap_error) => clap_error,
        };
        let Some(quoting) = QuotingError::of(&clap_error) else {
            clap_error.exit()
        };
        let position = self.position_of(&quoting);
        let is_value = quoting.value.is_some();
        let follows_secret = self.roles[..position].contains(&Role::Variable);
        if self.roles[position] == Role::Harmless && !(is_value && follows_secret) {
            clap_error.exit()
        }
        let fault = match &quoting.argument {
            Some(flag) if is_value => format!("is no value for `{flag}`"),
            _ if quoting.kind == ErrorKind::InvalidSubcommand => "is no command".to_owned(),
            _ => "is unexpected".to_owned(),
        };
        Err(self.error_by_position(position, &(fault + &tips(&clap_error))))
    }

    /// For commands whose positional arguments are paths. Fails early on a word that may be a
    /// secret, because the error for a missing file would quote it.
    pub fn check_paths(&self) -> Result<(), Error> {
        for (position, role) in self.roles.iter().enumerate() {
            let may_be_secret = match role {
                Role::AfterSecret(path) => !is_dash(path) && !Error::is_surely_a_path(path),
                Role::ValueAsPath(_) => true,
                Role::Harmless | Role::Variable => false,
            };
            if may_be_secret {
                return Err(self.error_by_position(position, "is no file"));
            }
        }
        Ok(())
    }

    /// For commands whose positional arguments are names. Replaces an error that quotes a word
    /// which may be a secret.
    pub fn without_quoted_secret(&self, error: Error) -> Error {
        let message = error.to_string();
        for (position, role) in self.roles.iter().enumerate() {
            let read_as = match role {
                Role::AfterSecret(path) => path.to_string_lossy(),
                Role::ValueAsPath(None) => self.words[position].to_string_lossy(),
                _ => continue,
            };
            let is_quoted = message.contains(&format!("`{read_as}`"))
                || message.contains(&format!("cannot read {read_as}:"));
            if is_quoted {
                return self.error_by_position(position, "names nothing that is known");
            }
        }
        error
    }

    /// The position of the word that clap refuses. clap does not tell it, so this searches for the
    /// shortest prefix of the command line that gives the same error.
    fn position_of(&self, quoting: &QuotingError) -> usize {
        let positions: Vec<usize> = (0..self.words.len() - 1).collect();
        positions.partition_point(|&last| match try_parse(&self.words[..=last]) {
            Ok(_) => true,
            Err(clap_error) => QuotingError::of(&clap_error).as_ref() != Some(quoting),
        })
    }

    fn error_by_position(&self, position: usize, fault: &str) -> Error {
        let advice = match &self.roles[position] {
            Role::ValueAsPath(Some(flag)) => {
                format!("--{flag} takes a path, while -v takes NAME=VALUE")
            }
            Role::ValueAsPath(None) => "each NAME=VALUE needs a -v of its own".to_owned(),
            Role::Variable => "-v takes NAME=VALUE as one argument".to_owned(),
            Role::AfterSecret(_) | Role::Harmless => QUOTING_ADVICE.to_owned(),
        };
        Error::usage(format!(
            "argument {position} {fault}. It is not shown, since it may be part of a secret; \
             {advice}"
        ))
    }
}

fn try_parse(words: &[OsString]) -> Result<Cli, clap::Error> {
    let matches = bosh_flags::with_bosh_parsers(Cli::command()).try_get_matches_from(words)?;
    Cli::from_arg_matches(&matches)
}

/// An error from clap that quotes the command line.
#[derive(PartialEq)]
struct QuotingError {
    kind: ErrorKind,
    /// With a `value`, this is the flag as the help writes it. Otherwise it is the user's text.
    argument: Option<String>,
    value: Option<String>,
}

impl QuotingError {
    fn of(clap_error: &clap::Error) -> Option<Self> {
        let kind = clap_error.kind();
        let value = context(clap_error, ContextKind::InvalidValue);
        let argument = match kind {
            ErrorKind::InvalidSubcommand => ContextKind::InvalidSubcommand,
            ErrorKind::UnknownArgument => ContextKind::InvalidArg,
            _ if value.is_some() => ContextKind::InvalidArg,
            _ => return None,
        };
        Some(Self {
            kind,
            argument: context(clap_error, argument),
            value,
        })
    }
}

/// The tips from clap that quote nothing that the user typed.
fn tips(clap_error: &clap::Error) -> String {
    if let Some(values) = context(clap_error, ContextKind::ValidValue) {
        return format!(" (it takes {values})");
    }
    let similar = context(clap_error, ContextKind::SuggestedArg)
        .or_else(|| context(clap_error, ContextKind::SuggestedSubcommand));
    match similar {
        Some(name) => format!(" (did you mean `{name}`?)"),
        None => String::new(),
    }
}

fn context(clap_error: &clap::Error, kind: ContextKind) -> Option<String> {
    let text = clap_error.get(kind)?.to_string();
    (!text.is_empty()).then_some(text)
}

/// `-` for standard input, or `--` for the end of the flags.
fn is_dash(word: &Path) -> bool {
    word == Path::new("-") || word == Path::new("--")
}
