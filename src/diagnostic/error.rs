//! Why a run gave no result.

use std::path::Path;
use std::{fmt, io};

use super::{Diagnostic, Rule, sort_and_dedup};

/// The most bytes that file systems allow in one component of a path, and that macOS allows in all.
const LONGEST_NAME: usize = 255;
const LONGEST_PATH: usize = 1024;
const EXTENSIONS: [&str; 12] = [
    "yml", "yaml", "json", "txt", "pem", "crt", "cert", "key", "pub", "conf", "ini", "tgz",
];

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The inputs have errors, which [`Error::diagnostics`] lists.
    Invalid,
    /// The request makes no sense, such as a selection that matches no job.
    Usage,
    /// A file could not be read or written, or Ruby could not be started.
    Io,
}

/// Why a run gave no result. It holds no property's or variable's value.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    diagnostics: Vec<Diagnostic>,
}

impl Error {
    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Every finding of the run, errors first. Empty unless the kind is [`ErrorKind::Invalid`].
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    pub(crate) fn invalid(diagnostics: Vec<Diagnostic>) -> Self {
        let diagnostics = sort_and_dedup(diagnostics);
        let errors: Vec<String> = diagnostics
            .iter()
            .filter(|d| d.is_error())
            .map(Diagnostic::to_string)
            .collect();
        Self {
            kind: ErrorKind::Invalid,
            message: errors.join("\n"),
            diagnostics,
        }
    }

    pub(crate) fn usage(message: impl Into<String>) -> Self {
        Self {
            kind: ErrorKind::Usage,
            message: message.into(),
            diagnostics: Vec::new(),
        }
    }

    pub(crate) fn system(message: impl Into<String>) -> Self {
        Self {
            kind: ErrorKind::Io,
            message: message.into(),
            diagnostics: Vec::new(),
        }
    }

    pub(crate) fn reading(path: &Path, cause: &io::Error) -> Self {
        let message = format!("cannot read {}: {cause}", Self::printable_path(path));
        match cause.kind() {
            io::ErrorKind::FileTooLarge => {
                Diagnostic::without_span(Rule::LimitExceeded, message).into()
            }
            _ => Self::system(message),
        }
    }

    pub(crate) fn writing(path: &Path, cause: &io::Error) -> Self {
        Self::system(format!(
            "cannot write {}: {cause}",
            Self::printable_path(path)
        ))
    }

    pub(crate) fn printable_path(path: &Path) -> String {
        if Self::may_be_a_value(path) {
            let kind = if is_url(path) { "URL" } else { "value" };
            return format!("a path that looks like a {kind}, and so is not shown");
        }
        path.display().to_string()
    }

    /// Whether an argument that could also be a secret is safe to quote: the file exists, or the
    /// text clearly looks like a path, as `certs/ca.pem` does.
    pub(crate) fn is_surely_a_path(path: &Path) -> bool {
        let text = path.to_string_lossy();
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        let is_plain = text.len() <= LONGEST_NAME
            && EXTENSIONS.contains(&extension.as_ref())
            && text
                .chars()
                .all(|c| c.is_alphanumeric() || "/._-~=".contains(c));
        is_plain || path.symlink_metadata().is_ok()
    }

    /// Whether an argument that should be a path looks like `name=value`, YAML, a private key, or a
    /// URL, which may hold a password.
    pub(crate) fn may_be_a_value(path: &Path) -> bool {
        let text = path.to_string_lossy();
        let is_unusual = text.contains(['=', '{', '"', '\n', '\r'])
            || is_url(path)
            || text.contains(": ")
            || text.ends_with(':')
            || path.iter().any(|name| name.len() > LONGEST_NAME)
            || text.len() > LONGEST_PATH;
        is_unusual && !Self::is_surely_a_path(path)
    }

    pub(crate) fn with_prefix(mut self, text: &str) -> Self {
        self.message.insert_str(0, text);
        self
    }

    /// Adds what was found before the run stopped.
    pub(crate) fn after(self, earlier: Vec<Diagnostic>) -> Self {
        match self.kind {
            ErrorKind::Invalid => Self::invalid([earlier, self.diagnostics].concat()),
            _ => self,
        }
    }
}

/// Joining paths may have reduced its `//` to one slash.
fn is_url(path: &Path) -> bool {
    path.to_string_lossy().contains(":/")
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::invalid(vec![diagnostic])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
