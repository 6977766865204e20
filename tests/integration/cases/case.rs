//! One case: reading it from a suite, and running its command.

use std::collections::HashSet;
use std::io::Write;
use std::process::Stdio;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use super::data::Data;
use super::{expectations, yaml};
use crate::support::{Folder, Ran};

const KEYS: [&str; 8] = [
    "name", "why", "source", "files", "env", "stdin", "args", "expect",
];

/// Only there to name a case that hangs. No case comes near it, even on a busy machine.
const TIMEOUT: Duration = Duration::from_secs(300);

pub struct Case {
    pub name: String,
    pub args: Vec<String>,
    pub expect: Data,
    why: String,
    files: Vec<(String, Vec<u8>)>,
    env: Vec<(String, String)>,
    stdin: String,
}

pub fn parse_suite(text: &str) -> Result<Vec<Case>, String> {
    let mut cases = Vec::new();
    let mut names = HashSet::new();
    for data in yaml::load(text)?.items()? {
        let name = data.require("name")?.text()?;
        if !names.insert(name.to_owned()) {
            return Err(format!("two cases are named `{name}`"));
        }
        cases.push(Case::parse(data).map_err(|error| format!("{name}: {error}"))?);
    }
    Ok(cases)
}

impl Case {
    fn parse(data: &Data) -> Result<Self, String> {
        for (key, _) in data.entries()? {
            if !KEYS.contains(&key) {
                return Err(format!("unknown key `{key}`"));
            }
        }
        let mut case = Self {
            name: data.require("name")?.text()?.to_owned(),
            why: data.require("why")?.text()?.to_owned(),
            expect: data.require("expect")?.clone(),
            stdin: data.get("stdin").map_or(Ok(""), Data::text)?.to_owned(),
            args: Vec::new(),
            files: Vec::new(),
            env: Vec::new(),
        };
        case.expect.require("exit")?;
        for argument in data.require("args")?.items()? {
            case.args.push(match argument {
                Data::Integer(number) => number.to_string(),
                other => other.text()?.to_owned(),
            });
        }
        for (path, content) in optional_entries(data, "files")? {
            let bytes = match content {
                Data::Bytes(bytes) => bytes.clone(),
                other => other.text()?.into(),
            };
            case.files.push((path.to_owned(), bytes));
        }
        for (name, value) in optional_entries(data, "env")? {
            case.env.push((name.to_owned(), value.text()?.to_owned()));
        }
        Ok(case)
    }

    pub fn has_text(&self, text: &str) -> bool {
        let mut files = self.files.iter();
        files.any(|(_, content)| String::from_utf8_lossy(content).contains(text))
    }

    pub fn folder(&self) -> Folder {
        let folder = Folder::new();
        for (path, content) in &self.files {
            folder.write(path, content);
        }
        folder
    }

    /// On failure, gives the case's name and reason, what did not hold, and what was printed.
    pub fn run(&self) -> Result<Ran, String> {
        let folder = self.folder();
        let title = format!(
            "{}: {}\n  $ jobsmith {}",
            self.name,
            self.why.trim_end(),
            self.args.join(" ")
        );
        let Some(ran) = self.run_command(&folder) else {
            return Err(format!("{title}\n  no answer in {TIMEOUT:?}\n"));
        };
        let failures = expectations::failures(&self.expect, &ran, &folder);
        if failures.is_empty() {
            return Ok(ran);
        }
        Err(format!(
            "{title}\n  {}\n--- stdout\n{}--- stderr\n{}",
            failures.join("\n  "),
            ran.stdout,
            ran.stderr
        ))
    }

    /// Gives `None` if the command had to be killed.
    fn run_command(&self, folder: &Folder) -> Option<Ran> {
        // The cache lies elsewhere, so that the case's folder holds only the case's files.
        let cache = Folder::new();
        let mut child = folder
            .command("")
            .args(&self.args)
            .env("JOBSMITH_CACHE_DIR", cache.path("cache"))
            .env("NO_COLOR", "1")
            .envs(self.env.iter().cloned())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let pid = Pid::from_child(&child);
        let (mut pipe, stdin) = (child.stdin.take().unwrap(), self.stdin.clone());
        // The write fails if the command exits without reading, which is no fault.
        thread::spawn(move || pipe.write_all(stdin.as_bytes()));
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || sender.send(child.wait_with_output().unwrap()));
        match receiver.recv_timeout(TIMEOUT) {
            Ok(output) => Some(output.into()),
            Err(_) => {
                _ = kill_process(pid, Signal::KILL);
                None
            }
        }
    }
}

fn optional_entries<'a>(case: &'a Data, key: &str) -> Result<Vec<(&'a str, &'a Data)>, String> {
    case.get(key).map_or(Ok(Vec::new()), Data::entries)
}
