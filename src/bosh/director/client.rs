//! Asks a Director through the user's `bosh`, which has the login, the CA and any proxy. The only
//! commands are `curl` with a GET and `instances`. Their output stays in memory.

use std::io::{self, Read};
use std::process::{Command, Stdio};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::de::DeserializeOwned;

use crate::base::memo::Memo;
use crate::base::{files, limits};
use crate::diagnostic::{Error, wording};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
/// They would add text to the output, or write the Director's answers to a log.
const UNSET_VARIABLES: [&str; 3] = ["BOSH_TTY", "BOSH_LOG_LEVEL", "BOSH_LOG_PATH"];
/// What the bosh CLI's error may contain, in lower case, and what that means.
#[rustfmt::skip]
const CAUSES: [(&[&str], &str); 4] = [
    (&["'401'", "not authorized", "unauthorized", "not logged in", "invalid_token", "getting token", "refreshing token"],
     "the Director refuses the login; run `bosh log-in`, or set BOSH_CLIENT and BOSH_CLIENT_SECRET, for a user with `bosh.read`"),
    (&["timeout", "timed out", "deadline exceeded"], "the connection to the Director timed out"),
    (&["connection refused", "no such host", "no route to host"], "the Director cannot be reached"),
    (&["non-empty director url"], "no Director is named; pass -e, set BOSH_ENVIRONMENT, or give `environment` in jobsmith.yml"),
];

pub struct Client {
    environment: Option<String>,
    /// By the arguments, so both sides of a diff see the same state.
    replies: Memo<Vec<String>, Result<Arc<[u8]>, Error>>,
}

/// A name as a part of a path or a query.
pub fn escaped(name: &str) -> String {
    utf8_percent_encode(name, ESCAPED).to_string()
}

impl Client {
    pub fn new(environment: Option<String>) -> Self {
        Self {
            environment,
            replies: Memo::default(),
        }
    }

    /// serde's own message is not shown, since it may quote a manifest.
    pub fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, Error> {
        let reply = self.run(&["curl", path], limits::DIRECTOR_TIME)?;
        serde_json::from_slice(&reply).map_err(|_| {
            Error::system(format!(
                "the answer to `bosh curl {}` is not a Director's",
                route(path)
            ))
        })
    }

    /// This starts a task, which asks every agent.
    pub fn instances(&self, deployment: &str) -> Result<Arc<[u8]>, Error> {
        self.run(
            &["instances", "--details", "--json", "-d", deployment],
            limits::DIRECTOR_TASK_TIME,
        )
    }

    fn run(&self, arguments: &[&str], limit: Duration) -> Result<Arc<[u8]>, Error> {
        self.replies.get(
            arguments.iter().map(|word| (*word).to_owned()).collect(),
            || {
                let mut command = Command::new("bosh");
                command.arg("-n");
                if let Some(environment) = &self.environment {
                    command.args(["-e", environment]);
                }
                for name in UNSET_VARIABLES {
                    command.env_remove(name);
                }
                output_within(command.args(arguments), limit)
                    .map(Arc::from)
                    .map_err(|cause| {
                        Error::system(format!(
                            "`bosh {} {}` failed: {cause}",
                            arguments[0],
                            route(arguments[1])
                        ))
                    })
            },
        )
    }
}

/// The start of a path, without the names in it, which a variable may have given.
fn route(path: &str) -> &str {
    let end = path
        .match_indices(['/', '?'])
        .map(|(at, _)| at)
        .find(|at| *at > 0);
    &path[..end.unwrap_or(path.len())]
}

/// The error is the end of a sentence.
fn output_within(command: &mut Command, limit: Duration) -> Result<Vec<u8>, String> {
    let child = command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn();
    let mut child = child.map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => {
            "--deployed needs the bosh CLI, and `bosh` is not on PATH".to_owned()
        }
        _ => cause.to_string(),
    })?;
    let streams = [
        read_in_background(child.stdout.take()),
        read_in_background(child.stderr.take()),
    ];
    let mut texts = Vec::new();
    for stream in streams {
        let Ok(Ok(text)) = stream.recv_timeout(limit) else {
            _ = child.kill();
            _ = child.wait();
            return Err(format!(
                "it timed out after {} seconds, or its answer is too large",
                limit.as_secs()
            ));
        };
        texts.push(text);
    }
    if child.wait().is_ok_and(|status| status.success()) {
        return Ok(texts.swap_remove(0));
    }
    Err(cause_of(
        &String::from_utf8_lossy(&texts[0]),
        &String::from_utf8_lossy(&texts[1]),
    ))
}

fn read_in_background(
    stream: Option<impl Read + Send + 'static>,
) -> mpsc::Receiver<io::Result<Vec<u8>>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(stream.map_or(Ok(Vec::new()), files::read_limited)));
    receiver
}

/// With `--json` the error is in the standard output. That is searched, but never quoted.
fn cause_of(stdout: &str, stderr: &str) -> String {
    let both = format!("{stderr}{stdout}").to_lowercase();
    for (signs, cause) in CAUSES {
        if signs.iter().any(|sign| both.contains(sign)) {
            return cause.to_owned();
        }
    }
    // A URL may hold a login.
    let words = stderr
        .split_whitespace()
        .filter(|word| !word.contains("://"))
        .take(40);
    format!(
        "it says: {}",
        wording::printable(&Vec::from_iter(words).join(" "))
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_that_does_not_answer_is_stopped() {
        let error = output_within(Command::new("sleep").arg("600"), Duration::from_millis(10));
        assert!(error.unwrap_err().starts_with("it timed out"));
    }
}
