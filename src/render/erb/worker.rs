//! One Ruby process, which forks for each job and binding that it is sent.

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::Arc;

use rustix::process::{Pid, Signal, kill_process_group};

use super::sandbox::Sandbox;
use crate::base::limits;
use crate::bosh::Target;
use crate::diagnostic::Error;

const SCRIPT: &str = concat!(
    include_str!("libraries.rb"),
    include_str!("sandbox/confinement.rb"),
    include_str!("trace.rb"),
    include_str!("context.rb"),
    include_str!("wanted.rb"),
    include_str!("failure.rb"),
    include_str!("template.rb"),
    include_str!("taint/taint.rb"),
    include_str!("syntax.rb"),
    include_str!("taint/variables.rb"),
    include_str!("taint/flow.rb"),
    include_str!("taint/analysis.rb"),
    include_str!("branches.rb"),
    include_str!("survey.rb"),
    include_str!("literals.rb"),
    include_str!("attempt.rb"),
    include_str!("compared.rb"),
    include_str!("complaints.rb"),
    include_str!("stand_in_search.rb"),
    include_str!("purity.rb"),
    include_str!("reuse.rb"),
    include_str!("job.rb"),
);
const FOR_DIRECTOR: &str = include_str!("active_support.rb");
const FOR_CREATE_ENV: &str = include_str!("create_env.rb");
const MAIN_LOOP: &str = include_str!("worker.rb");

/// A fork that collects garbage copies the whole heap, so Ruby starts with a large one. The second
/// variable is for Ruby 3.3 and later.
const HEAP_VARIABLES: [&str; 2] = ["RUBY_GC_HEAP_INIT_SLOTS", "RUBY_GC_HEAP_0_INIT_SLOTS"];
const HEAP_SLOTS: &str = "300000";

const LONGEST_COMPLAINT: usize = 500;
const HOW_TO_GET_RUBY: &str = "ERB templates need Ruby 3.1 or later: install it \
    (`apt-get install ruby`, `brew install ruby`) or pass --ruby PATH";

/// How Ruby is started.
pub struct Launcher {
    /// As the user named it.
    pub program: PathBuf,
    pub sandbox: Option<Sandbox>,
}

pub struct Worker {
    /// Empty until it [is ready](Self::wait_until_ready).
    pub version: String,
    pub target: Target,
    pub replies: BufReader<UnixStream>,
    launcher: Arc<Launcher>,
    process: Child,
    /// Kept until Ruby has greeted.
    stderr: Option<UnixStream>,
    /// Ruby kills its process group when this closes, which it does even if jobsmith is killed.
    _keepalive: UnixStream,
}

impl Worker {
    /// Returns before Ruby is ready.
    pub fn start(launcher: &Arc<Launcher>, target: Target) -> Result<Self, Error> {
        Self::spawn(launcher, target).map_err(|cause| cannot_run(&launcher.program, cause))
    }

    pub fn wait_until_ready(&mut self) -> Result<(), Error> {
        let Some(stderr) = self.stderr.take() else {
            return Ok(());
        };
        if let Some(version) = self.read_greeting() {
            self.version = version;
            return Ok(());
        }
        self.stop();
        let mut bytes = Vec::new();
        // A process that left the group may still hold the other end.
        if stderr.set_nonblocking(true).is_ok() {
            _ = stderr
                .take(LONGEST_COMPLAINT as u64)
                .read_to_end(&mut bytes);
        }
        let place = if self.launcher.sandbox.is_some() {
            "in the sandbox, which --no-sandbox turns off, "
        } else {
            ""
        };
        Err(cannot_run(
            &self.launcher.program,
            place.to_owned() + &why_not_started(&bytes),
        ))
    }

    pub fn restart(&mut self) -> Result<(), Error> {
        *self = Self::start(&self.launcher, self.target)?;
        self.wait_until_ready()
    }

    pub fn stop(&mut self) {
        // The group holds the forked child and whatever a template started. It may be gone already.
        _ = kill_process_group(Pid::from_child(&self.process), Signal::KILL);
    }

    /// The version in `jobsmith 3.1.2`.
    fn read_greeting(&mut self) -> Option<String> {
        let mut line = String::new();
        self.replies.by_ref().take(100).read_line(&mut line).ok()?;
        Some(line.strip_prefix("jobsmith ")?.trim().to_owned())
    }

    fn spawn(launcher: &Arc<Launcher>, target: Target) -> io::Result<Self> {
        let (stderr, their_stderr) = UnixStream::pair()?;
        let (channel, their_channel) = UnixStream::pair()?;
        let (keepalive, their_keepalive) = UnixStream::pair()?;
        channel.set_read_timeout(Some(limits::TEMPLATE_TIME))?;
        channel.set_write_timeout(Some(limits::TEMPLATE_TIME))?;
        let own = match target {
            Target::Director => FOR_DIRECTOR,
            Target::CreateEnv => FOR_CREATE_ENV,
        };
        let sandbox = launcher.sandbox.as_ref();
        let mut command = sandbox.map_or_else(|| Command::new(&launcher.program), Sandbox::command);
        command
            .args(["--disable-gems", "-W0", "-EUTF-8", "-KU", "-e"])
            .arg([SCRIPT, own, MAIN_LOOP].concat())
            .envs(HEAP_VARIABLES.map(|name| (name, HEAP_SLOTS)))
            .stdin(OwnedFd::from(their_channel))
            .stdout(OwnedFd::from(their_keepalive))
            .stderr(OwnedFd::from(their_stderr))
            .process_group(0);
        let process = match sandbox {
            Some(sandbox) => sandbox.spawn(&mut command)?,
            None => command.spawn()?,
        };
        Ok(Self {
            version: String::new(),
            target,
            replies: BufReader::with_capacity(64 << 10, channel),
            launcher: Arc::clone(launcher),
            process,
            stderr: Some(stderr),
            _keepalive: keepalive,
        })
    }

    pub fn send(&mut self, request: &[u8]) -> io::Result<()> {
        let channel = self.replies.get_mut();
        channel.write_all(&(request.len() as u64).to_le_bytes())?;
        channel.write_all(request)
    }
}

/// Quotes the start of Ruby's standard error. That holds no secret, since no value has been sent.
pub fn why_not_started(stderr: &[u8]) -> String {
    let text = String::from_utf8_lossy(&stderr[..stderr.len().min(LONGEST_COMPLAINT)]);
    let words: Vec<&str> = text.split_whitespace().collect();
    if words.is_empty() {
        return "it did not start as a Ruby 3.1 or later does".to_owned();
    }
    format!("it stopped with: {}", words.join(" "))
}

pub fn cannot_run(ruby: &Path, cause: impl Display) -> Error {
    let ruby = Error::printable_path(ruby);
    Error::system(format!("cannot run `{ruby}` ({cause}). {HOW_TO_GET_RUBY}"))
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.stop();
        let _ = self.process.wait();
    }
}
