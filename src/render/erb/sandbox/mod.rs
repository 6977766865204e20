//! Confines the Ruby that runs templates. `docs/sandbox.md` has the promise and its limits.
//!
//! Ruby starts with an empty environment, and may read only its own files. Each fork that runs
//! templates then limits its memory and its system calls (`confinement.rb`).

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "other_systems.rs")]
mod system;

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use crate::base::limits;

/// Prints where Ruby really is, since the program on `PATH` may be a script of rbenv or asdf.
const PROBE: &str = include_str!("probe.rb");
/// They say where Ruby's libraries are.
const KEPT_VARIABLES: [&str; 2] = ["LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"];

pub struct Sandbox {
    ruby: PathBuf,
    gem_path: String,
    /// The folders of Ruby's libraries and gems.
    libraries: Vec<PathBuf>,
    /// The filter of system calls in the form that `confinement.rb` takes, or else why this
    /// system cannot confine.
    filter: Result<String, String>,
}

impl Sandbox {
    /// The error is the standard error of a program that is no Ruby.
    pub fn for_ruby(program: &Path) -> io::Result<Self> {
        let output = Command::new(program)
            .args(["--disable-gems", "-W0", "-e", PROBE])
            .env_remove("RUBYOPT")
            .env_remove("RUBYLIB")
            .stdin(Stdio::null())
            .output()?;
        let text = String::from_utf8_lossy(&output.stdout);
        let fields = Vec::from_iter(text.split('\0'));
        let ["jobsmith", ruby, has_syscall, gem_path, libraries @ ..] = &fields[..] else {
            return Err(io::Error::other(super::worker::why_not_started(
                &output.stderr,
            )));
        };
        let mut filter = system::filter();
        if *has_syscall != "true" && filter.is_ok() {
            filter = Err("this Ruby has no Kernel#syscall".to_owned());
        }
        Ok(Self {
            ruby: ruby.into(),
            gem_path: (*gem_path).to_owned(),
            libraries: libraries.iter().map(PathBuf::from).collect(),
            filter,
        })
    }

    /// Why templates lose only the environment. None if they are confined.
    pub fn shortfall(&self) -> Option<&str> {
        self.filter.as_ref().err().map(String::as_str)
    }

    /// Ruby, with no argument yet.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.ruby);
        command.env_clear().current_dir("/").envs([
            ("LANG", "C.UTF-8"),
            ("HOME", "/nonexistent"),
            ("OPENSSL_CONF", "/dev/null"),
            // The colon keeps Ruby's default folders.
            ("GEM_PATH", &format!("{}:", self.gem_path)),
        ]);
        for name in KEPT_VARIABLES {
            command.envs(std::env::var_os(name).map(|value| (name, value)));
        }
        command
    }

    /// `command` must end with the script, which takes the limits as its arguments.
    pub fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        let Ok(filter) = &self.filter else {
            return command.spawn();
        };
        command
            .arg(limits::TEMPLATE_MEMORY.to_string())
            .args(filter.split(' '));
        system::spawn(command, &self.ruby, &self.libraries)
    }
}
