//! A temporary partial clone. It runs the user's `git`, so their credentials, proxies and
//! `insteadOf` settings apply.

use std::fs::{self, File};
use std::io;
use std::process::{Child, ExitStatus};
use std::thread;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::FetchError;
use super::location::FILE_SCHEME;
use super::retry::retrying;
use crate::base::scratch::ScratchDir;
use crate::base::{files, git, limits};

const SHA256_DIGITS: usize = 64;
const POLL: Duration = Duration::from_millis(4);

pub struct Git {
    /// Removed even if jobsmith is killed. `ScratchDir` locks its parent, so that folder is private.
    scratch: ScratchDir,
    _parent: TempDir,
}

impl Git {
    /// An empty repository whose `origin` is `url`.
    pub fn new(url: &str) -> Result<Self, FetchError> {
        let parent = tempfile::tempdir().map_err(cannot_run)?;
        let git = Self {
            scratch: ScratchDir::new(parent.path()).map_err(cannot_run)?,
            _parent: parent,
        };
        let format = format!("--object-format={}", git.hash_of(url));
        git.run(&["init", "--quiet", "--bare", "--template=", &format], "")?;
        git.run(&["remote", "add", "--", "origin", url], "")?;
        Ok(git)
    }

    /// A clone must have the hash of its origin, whatever the user's default is. GitHub has only
    /// SHA-1, so only a local repository is asked.
    fn hash_of(&self, url: &str) -> &'static str {
        let head = url
            .starts_with(FILE_SCHEME)
            .then(|| self.line(&["ls-remote", url, "HEAD"]));
        match head.flatten().and_then(|line| line.find('\t')) {
            Some(SHA256_DIGITS) => "sha256",
            _ => "sha1",
        }
    }

    /// Fetches what `wanted` lists, one refspec or blob id a line. A refspec brings no blobs.
    pub fn fetch(&self, options: &[&str], wanted: &str) -> Result<(), FetchError> {
        let mut arguments = vec!["fetch", "--quiet", "--no-tags", "--filter=blob:none"];
        arguments.extend(options);
        arguments.extend(["--stdin", "origin"]);
        self.run_with_retries(&arguments, wanted).map(drop)
    }

    pub fn run_with_retries(&self, arguments: &[&str], input: &str) -> Result<Vec<u8>, FetchError> {
        retrying(|| self.run(arguments, input))
    }

    /// The first line of the output. None if there is none, or the command fails.
    pub fn line(&self, arguments: &[&str]) -> Option<String> {
        let output = String::from_utf8(self.run(arguments, "").ok()?).ok()?;
        output.lines().next().map(str::to_owned)
    }

    /// Runs git, and returns its standard output.
    pub fn run(&self, arguments: &[&str], input: &str) -> Result<Vec<u8>, FetchError> {
        let folder = self.scratch.path();
        let child = self.spawn(arguments, input).map_err(cannot_run)?;
        match wait(child).map_err(cannot_run)? {
            Some(status) if status.success() => {
                files::read_file(&folder.join("stdout")).map_err(cannot_run)
            }
            Some(_) => {
                let stderr = files::read_file(&folder.join("stderr")).map_err(cannot_run)?;
                let cause = git::error_line(&stderr);
                Err(FetchError::Transient(format!("git failed: {cause}")))
            }
            None => Err(FetchError::permanent("git does not finish in time")),
        }
    }

    /// Uses files instead of pipes, so that neither process can block the other.
    fn spawn(&self, arguments: &[&str], input: &str) -> io::Result<Child> {
        let folder = self.scratch.path();
        fs::write(folder.join("stdin"), input)?;
        let mut command = git::command();
        let silence = format!("http.lowSpeedTime={}", limits::READ_TIMEOUT.as_secs());
        for setting in [
            "maintenance.auto=false",
            "fetch.negotiationAlgorithm=noop",
            "http.lowSpeedLimit=1",
            &silence,
        ] {
            command.args(["-c", setting]);
        }
        command
            .arg("--git-dir")
            .arg(folder.join("git"))
            .args(arguments)
            // Several git commands run at once, so none may prompt for a password.
            .env("GIT_TERMINAL_PROMPT", "0")
            // The clone starts with no blobs, and git has to get a version's record on demand.
            .env_remove("GIT_NO_LAZY_FETCH")
            .stdin(File::open(folder.join("stdin"))?)
            .stdout(File::create(folder.join("stdout"))?)
            .stderr(File::create(folder.join("stderr"))?)
            .spawn()
    }
}

/// Waits for git. Kills it and returns None if it exceeds the time limit.
fn wait(mut child: Child) -> io::Result<Option<ExitStatus>> {
    let start = Instant::now();
    while start.elapsed() < limits::GIT_TIME {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        thread::sleep(POLL);
    }
    child.kill()?;
    child.wait()?;
    Ok(None)
}

fn cannot_run(cause: io::Error) -> FetchError {
    FetchError::Permanent(format!("git cannot run: {cause}"))
}
