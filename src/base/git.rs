//! Starts the user's `git`, so that their credentials, filters and settings apply.

use std::process::Command;

/// Inside a git hook these point at one repository, whatever folder git is run in.
const REPOSITORY_VARIABLES: [&str; 6] = [
    "GIT_DIR",
    "GIT_COMMON_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
];

pub fn command() -> Command {
    let mut command = Command::new("git");
    for variable in REPOSITORY_VARIABLES {
        command.env_remove(variable);
    }
    command
}

/// The first `fatal:` line, without URLs, since an `insteadOf` setting may have put a token there.
pub fn error_line(stderr: &[u8]) -> String {
    let stderr = String::from_utf8_lossy(stderr);
    let fatal = stderr.lines().find_map(|line| line.strip_prefix("fatal: "));
    let line = fatal.or(stderr.lines().next_back()).unwrap_or_default();
    let mut words = Vec::new();
    for word in line.split(' ') {
        let is_url = word.contains("://") || word.contains('@');
        words.push(if is_url { "the repository" } else { word });
    }
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_git_error_holds_no_url() {
        assert_eq!(
            error_line(b"warning: a\nfatal: unable to access 'https://t:SECRET@host/a': 403\nhint"),
            "unable to access the repository 403"
        );
    }
}
