//! What the tests share: a temporary folder to run commands in, and assertions on their output.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_jobsmith");
pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// A temporary folder in which commands run.
pub struct Folder(tempfile::TempDir);

/// The exit status and the output of a command that has ended.
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn need_ruby() {
    let found = Command::new("ruby").arg("-v").output().is_ok();
    assert!(
        found,
        "the ERB tests need Ruby 3.1 or later: `apt-get install ruby`, or `brew install ruby`"
    );
}

/// Waits for another process. The limit is there only to end a test that fails.
#[track_caller]
pub fn eventually(holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(
            start.elapsed() < Duration::from_secs(30),
            "it never came true"
        );
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// A manifest with one group `g`, which runs `job` with these properties.
pub fn sketch(job: &str, properties: &str) -> String {
    format!(
        "instance_groups:\n- name: g\n  instances: 1\n  jobs:\n  - name: {job}\n    properties: {properties}\n"
    )
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with_fixtures() -> Self {
        let folder = Self::new();
        folder
            .shell(&format!("cp -R '{ROOT}/fixtures' ."))
            .expect(0);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Adds a job to the release in `r/`. Each template is named after its destination.
    pub fn job(&self, name: &str, spec: &str, templates: &[(&str, &str)]) -> &Self {
        need_ruby();
        let listed: Vec<String> = templates
            .iter()
            .map(|(file, _)| format!("{file}.erb: {file}"))
            .collect();
        templates.iter().for_each(|(file, source)| {
            _ = self.write(&format!("r/jobs/{name}/templates/{file}.erb"), source)
        });
        self.write(&format!("r/jobs/{name}/monit"), "");
        self.write(
            &format!("r/jobs/{name}/spec"),
            format!(
                "name: {name}\ntemplates: {{{}}}\n{spec}\n",
                listed.join(", ")
            ),
        )
    }

    /// Every file below a folder, by its path there.
    pub fn files(&self, name: &str) -> BTreeMap<String, String> {
        let found = walkdir::WalkDir::new(self.path(name))
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_file());
        let relative = |path: &Path| {
            path.strip_prefix(self.path(name))
                .unwrap()
                .to_string_lossy()
                .into_owned()
        };
        found
            .filter_map(|entry| {
                Some((
                    relative(entry.path()),
                    fs::read_to_string(entry.path()).ok()?,
                ))
            })
            .filter(|(path, _)| path != ".jobsmith")
            .collect()
    }

    fn prepared(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        let path = format!(
            "{}:{}",
            Path::new(BINARY).parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
        command
            .current_dir(self.0.path())
            .env("PATH", path)
            .env("JOBSMITH_CACHE_DIR", self.path("cache"))
            .env("GIT_CONFIG_GLOBAL", "/dev/null")
            .env_remove("CI")
            .env_remove("CLICOLOR_FORCE")
            .stdin(Stdio::null());
        command
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.prepared(BINARY);
        command.args(shlex::split(arguments).unwrap());
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.command(arguments).output().unwrap().into()
    }

    pub fn shell(&self, script: &str) -> Ran {
        self.prepared("bash")
            .args(["-c", script])
            .output()
            .unwrap()
            .into()
    }

    /// Commits all files of a folder, which becomes a git repository if it is none.
    pub fn commit(&self, folder: &str) -> &Self {
        let commit = "git -c user.name=t -c user.email=t@example.com commit -qm change";
        self.shell(&format!(
            "cd {folder} && git init -q && git add -A && {commit}"
        ))
        .expect(0);
        self
    }

    /// The errors and warnings of `validate`, each as `RULE FILE:LINE`.
    pub fn findings(&self, arguments: &str) -> Vec<String> {
        let report = self
            .run(&format!("validate {arguments} --format json"))
            .json();
        let serious = report["diagnostics"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|finding| finding["severity"] != "note");
        serious
            .map(|finding| {
                format!(
                    "{} {}:{}",
                    finding["rule"].as_str().unwrap(),
                    finding["file"].as_str().unwrap_or_default(),
                    finding["line"]
                )
            })
            .collect()
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            status: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

impl Ran {
    pub fn text(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn expect(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}", self.text());
        self
    }

    #[track_caller]
    pub fn mentions(self, part: &str) -> Self {
        assert!(
            self.text().contains(part),
            "no {part:?} in:\n{}",
            self.text()
        );
        self
    }

    #[track_caller]
    pub fn omits(self, part: &str) -> Self {
        assert!(!self.text().contains(part), "{part:?} in:\n{}", self.text());
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|_| panic!("no JSON in:\n{}", self.text()))
    }
}

impl Ran {
    /// Standard output, of a command that had nothing to complain of.
    #[track_caller]
    pub fn expect_no_stderr(self) -> String {
        assert_eq!(self.stderr, "");
        self.stdout
    }
}
