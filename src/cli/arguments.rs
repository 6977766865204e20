//! Tells which words of a command line may be a secret, or a piece of an unquoted secret that the
//! shell split at a blank.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Arg, Command};

use super::bosh_flags;
use crate::diagnostic::Error;

/// The flags that may be given `NAME=SECRET`. For `--var-file` that is a mistake, but a likely one.
const VARIABLE_FLAGS: [&str; 2] = ["var", "var-file"];

/// The flags that name a file to read, and so may be given its content by mistake.
const FILE_FLAGS: [&str; 10] = [
    "vars-file",
    "public-vars-file",
    "ops-file",
    "new-ops-file",
    "credhub-export",
    "cloud-config",
    "runtime-config",
    "new-cloud-config",
    "new-runtime-config",
    "instances",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    Harmless,
    /// The argument of a flag such as `-v`, or the flag and its argument in one word.
    Variable,
    /// Follows a possible secret with no flag in between, as `b` does in `-v pw=a b`. The field is
    /// the path that clap would read the word as.
    AfterSecret(PathBuf),
    /// Looks like a value, but stands where a path should. The field is the flag that takes it.
    ValueAsPath(Option<String>),
}

/// The role of each word. The first word is the program.
pub fn roles(words: &[OsString], program: &Command) -> Vec<Role> {
    let mut roles = Vec::new();
    let mut awaiting_value: Option<&Arg> = None;
    let mut after_secret = false;
    for word in words {
        let text = word.to_string_lossy();
        let flag = Flag::of(&text, program);
        let role = match (awaiting_value.take(), flag) {
            // `-v pw=a -long` would be read as `-l ong`.
            (_, Some(flag)) if after_secret && flag.is_joined && !flag.is_variable() => {
                Role::AfterSecret(flag.value.unwrap_or_default())
            }
            (_, Some(Flag { arg, value, .. })) => match value {
                Some(value) => role_of_value(arg, &value),
                None => {
                    awaiting_value = arg.get_action().takes_values().then_some(arg);
                    Role::Harmless
                }
            },
            (Some(arg), None) => role_of_value(arg, Path::new(word)),
            (None, None) if after_secret => Role::AfterSecret(word.into()),
            (None, None) if !is_long_flag(&text) && Error::may_be_a_value(Path::new(word)) => {
                Role::ValueAsPath(None)
            }
            (None, None) => Role::Harmless,
        };
        after_secret = role != Role::Harmless;
        roles.push(role);
    }
    roles
}

/// A word that starts with a flag of any command.
struct Flag<'a> {
    arg: &'a Arg,
    value: Option<PathBuf>,
    /// The word has the form `-lVALUE`.
    is_joined: bool,
}

impl<'a> Flag<'a> {
    fn of(word: &str, program: &'a Command) -> Option<Self> {
        if let Some(rest) = word.strip_prefix("--") {
            let name = rest.split('=').next();
            return Some(Self {
                arg: all_flags(program).find(|arg| arg.get_long() == name)?,
                value: rest.split_once('=').map(|(_, value)| value.into()),
                is_joined: false,
            });
        }
        // `-n` is the only letter that takes no value, and so may lead others, as in `-nd`.
        let letters = word.strip_prefix('-')?;
        let mut letters = match letters.strip_prefix('n') {
            Some(others) if !others.is_empty() => others.chars(),
            _ => letters.chars(),
        };
        let letter = letters.next()?;
        let rest = letters.as_str();
        let is_joined = !rest.is_empty();
        Some(Self {
            arg: all_flags(program).find(|arg| arg.get_short() == Some(letter))?,
            value: is_joined.then(|| rest.strip_prefix('=').unwrap_or(rest).into()),
            is_joined,
        })
    }

    fn is_variable(&self) -> bool {
        VARIABLE_FLAGS.contains(&self.arg.get_long().unwrap_or_default())
    }
}

fn all_flags(program: &Command) -> impl Iterator<Item = &Arg> {
    let of_commands = program.get_subcommands().flat_map(Command::get_arguments);
    program.get_arguments().chain(of_commands)
}

fn role_of_value(flag: &Arg, value: &Path) -> Role {
    let name = flag.get_long().unwrap_or_default();
    if VARIABLE_FLAGS.contains(&name) {
        return Role::Variable;
    }
    let unquoted = bosh_flags::unquoted_path(value);
    if !Error::may_be_a_value(unquoted.as_deref().unwrap_or(value)) {
        return Role::Harmless;
    }
    if FILE_FLAGS.contains(&name) {
        return Role::ValueAsPath(Some(name.to_owned()));
    }
    // A store need not exist yet, so an odd name is allowed, but is never quoted.
    if name == "vars-store" {
        return Role::Variable;
    }
    Role::Harmless
}

/// Such a word is harmless, because clap quotes only the name of `--misspelt=VALUE`.
fn is_long_flag(word: &str) -> bool {
    let name = word.split('=').next().unwrap_or_default();
    name.starts_with("--") && name.chars().all(|c| c.is_ascii_lowercase() || c == '-')
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::cli::Cli;

    fn possible_secrets(line: &str) -> Vec<&str> {
        let words: Vec<OsString> = line.split(' ').map(OsString::from).collect();
        let mut found = Vec::new();
        for (word, role) in line.split(' ').zip(roles(&words, &Cli::command())) {
            if role != Role::Harmless {
                found.push(word);
            }
        }
        found
    }

    #[test]
    fn a_secret_may_reach_to_the_next_flag() {
        let line = "int -v a=b c --d -lost -o e f --var=g=h i --release j=k l";
        assert_eq!(
            possible_secrets(line),
            ["a=b", "c", "--d", "-lost", "--var=g=h", "i"]
        );
        assert_eq!(
            possible_secrets("int -l a: b --strict c d=e"),
            ["a:", "b", "d=e"]
        );
    }
}
