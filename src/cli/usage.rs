//! Usage errors that give an argument's position where quoting it might show a secret.

use std::ffi::OsString;
use std::path::Path;

use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, FromArgMatches};

use super::arguments::{self, Role};
use super::{Cli, bosh_flags};
use crate::diagnostic::Error;

const QUOTES: &str = "a value with blanks needs quotes, as in -v 'NAME=two words'";

pub struct CommandLine<'a> {
    /// The first is the program, so an argument's position is its index.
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
        let refusal = match try_parse(self.words) {
            Ok(cli) => return Ok(cli),
            Err(refusal) => refusal,
        };
        let Some(complaint) = Complaint::of(&refusal) else {
            refusal.exit()
        };
        let position = self.position_of(&complaint);
        let is_value = complaint.value.is_some();
        let follows_secret = self.roles[..position].contains(&Role::Variable);
        if self.roles[position] == Role::Harmless && !(is_value && follows_secret) {
            refusal.exit()
        }
        let fault = match &complaint.argument {
            Some(flag) if is_value => format!("is no value for `{flag}`"),
            _ if complaint.kind == ErrorKind::InvalidSubcommand => "is no command".to_owned(),
            _ => "is unexpected".to_owned(),
        };
        Err(self.unquoted(position, &(fault + &tips(&refusal))))
    }

    /// For commands whose plain arguments are paths, which an error would quote.
    pub fn check_paths(&self) -> Result<(), Error> {
        for (position, role) in self.roles.iter().enumerate() {
            let is_lost = match role {
                Role::Stray(path) => !is_sign(path) && !Error::is_surely_a_path(path),
                Role::Misplaced(_) => true,
                Role::Harmless | Role::Variable => false,
            };
            if is_lost {
                return Err(self.unquoted(position, "is no file"));
            }
        }
        Ok(())
    }

    /// For commands whose plain arguments are names: the error, unless it quotes a doubtful one.
    pub fn without_strays(&self, error: Error) -> Error {
        let message = error.to_string();
        for (position, role) in self.roles.iter().enumerate() {
            let read_as = match role {
                Role::Stray(path) => path.to_string_lossy(),
                Role::Misplaced(None) => self.words[position].to_string_lossy(),
                _ => continue,
            };
            let is_quoted = message.contains(&format!("`{read_as}`"))
                || message.contains(&format!("cannot read {read_as}:"));
            if is_quoted {
                return self.unquoted(position, "names nothing that is known");
            }
        }
        error
    }

    /// clap does not say where it stopped, but it stops there in every start of the line that is
    /// long enough.
    fn position_of(&self, complaint: &Complaint) -> usize {
        let positions: Vec<usize> = (0..self.words.len() - 1).collect();
        positions.partition_point(|&last| match try_parse(&self.words[..=last]) {
            Ok(_) => true,
            Err(refusal) => Complaint::of(&refusal).as_ref() != Some(complaint),
        })
    }

    fn unquoted(&self, position: usize, fault: &str) -> Error {
        let advice = match &self.roles[position] {
            Role::Misplaced(Some(flag)) => {
                format!("--{flag} takes a path, while -v takes NAME=VALUE")
            }
            Role::Misplaced(None) => "each NAME=VALUE needs a -v of its own".to_owned(),
            Role::Variable => "-v takes NAME=VALUE as one argument".to_owned(),
            Role::Stray(_) | Role::Harmless => QUOTES.to_owned(),
        };
        Error::usage(format!(
            "argument {position} {fault}. It is not shown, since it may be part of a secret; \
             {advice}"
        ))
    }
}

fn try_parse(words: &[OsString]) -> Result<Cli, clap::Error> {
    let matches = bosh_flags::adopt(Cli::command()).try_get_matches_from(words)?;
    Cli::from_arg_matches(&matches)
}

/// A refusal of clap's that quotes the command line.
#[derive(PartialEq)]
struct Complaint {
    kind: ErrorKind,
    /// Beside a value this is the flag as the help has it, and otherwise the user's text.
    argument: Option<String>,
    value: Option<String>,
}

impl Complaint {
    fn of(refusal: &clap::Error) -> Option<Self> {
        let kind = refusal.kind();
        let value = context(refusal, ContextKind::InvalidValue);
        let argument = match kind {
            ErrorKind::InvalidSubcommand => ContextKind::InvalidSubcommand,
            ErrorKind::UnknownArgument => ContextKind::InvalidArg,
            _ if value.is_some() => ContextKind::InvalidArg,
            _ => return None,
        };
        Some(Self {
            kind,
            argument: context(refusal, argument),
            value,
        })
    }
}

/// Those of clap's tips that hold only the program's own words.
fn tips(refusal: &clap::Error) -> String {
    if let Some(values) = context(refusal, ContextKind::ValidValue) {
        return format!(" (it takes {values})");
    }
    let similar = context(refusal, ContextKind::SuggestedArg)
        .or_else(|| context(refusal, ContextKind::SuggestedSubcommand));
    match similar {
        Some(name) => format!(" (did you mean `{name}`?)"),
        None => String::new(),
    }
}

fn context(refusal: &clap::Error, kind: ContextKind) -> Option<String> {
    let text = refusal.get(kind)?.to_string();
    (!text.is_empty()).then_some(text)
}

/// Standard input, or the end of the flags.
fn is_sign(word: &Path) -> bool {
    word == Path::new("-") || word == Path::new("--")
}
