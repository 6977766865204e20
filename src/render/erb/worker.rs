//! One Ruby process, which forks for each job that it is sent.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process_group};

use crate::base::limits;
use crate::diagnostic::Error;

const SCRIPT: &str = concat!(
    include_str!("libraries.rb"),
    include_str!("context.rb"),
    include_str!("failure.rb"),
    include_str!("job.rb"),
    include_str!("worker.rb"),
);

const HOW_TO_GET_RUBY: &str = "ERB templates need Ruby 3.1 or later: install it (`apt-get install ruby`, `brew install ruby`) or pass --ruby PATH";

pub struct Worker {
    pub version: String,
    pub replies: BufReader<UnixStream>,
    process: Child,
    /// Ruby kills its process group when this closes, which it does even if jobsmith is killed.
    _lifeline: UnixStream,
}

impl Worker {
    pub fn start(ruby: &Path) -> Result<Self, Error> {
        let failed = |cause: &dyn std::fmt::Display| {
            Error::system(format!(
                "cannot run `{}` ({cause}). {HOW_TO_GET_RUBY}",
                ruby.display()
            ))
        };
        let mut worker = Self::spawn(ruby).map_err(|cause| failed(&cause))?;
        let greeted = worker
            .replies
            .by_ref()
            .take(100)
            .read_line(&mut worker.version)
            .is_ok();
        let version = worker
            .version
            .strip_prefix("jobsmith ")
            .filter(|_| greeted)
            .map(|version| version.trim().to_owned());
        worker.version =
            version.ok_or_else(|| failed(&"it did not start as a Ruby 3.1 or later does"))?;
        Ok(worker)
    }

    fn spawn(ruby: &Path) -> io::Result<Self> {
        let (channel, their_channel) = UnixStream::pair()?;
        let (lifeline, their_lifeline) = UnixStream::pair()?;
        channel.set_read_timeout(Some(limits::TEMPLATE_TIME))?;
        channel.set_write_timeout(Some(limits::TEMPLATE_TIME))?;
        let process = Command::new(ruby)
            .args(["--disable-gems", "-W0", "-EUTF-8", "-KU", "-e", SCRIPT])
            .stdin(OwnedFd::from(their_channel))
            .stdout(OwnedFd::from(their_lifeline))
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        Ok(Self {
            version: String::new(),
            replies: BufReader::with_capacity(64 << 10, channel),
            process,
            _lifeline: lifeline,
        })
    }

    pub fn send(&mut self, request: &[u8]) -> io::Result<()> {
        let channel = self.replies.get_mut();
        channel.write_all(&(request.len() as u64).to_le_bytes())?;
        channel.write_all(request)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // The group holds the forked child, and whatever a template started. It may be gone already.
        let _ = kill_process_group(Pid::from_child(&self.process), Signal::KILL);
        let _ = self.process.wait();
    }
}
