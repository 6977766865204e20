//! Reads a monit file as monit 5.2.5 does: its services, and the first thing that it refuses.

mod grammar;
mod tokens;

use grammar::GRAMMAR;
use tokens::Token;

/// monit keeps the results of a check in 64 bits.
const MAX_CYCLES: u64 = 64;
const SERVICE_KINDS: [&str; 8] = [
    "process",
    "filesystem",
    "file",
    "directory",
    "host",
    "system",
    "fifo",
    "status",
];

#[derive(Debug, Default, PartialEq)]
pub struct Service {
    pub name: String,
    pub pid_file: Option<String>,
    /// The words of the command that starts it.
    pub start: Vec<String>,
    /// The words of each command that stops it.
    pub other_commands: Vec<Vec<String>>,
    pub depends_on: Vec<String>,
}

#[derive(Default)]
pub struct MonitFile {
    pub services: Vec<Service>,
    pub fault: Option<MonitFault>,
}

pub struct MonitFault {
    /// Where the faulty statement starts.
    pub offset: usize,
    /// It quotes nothing from the file.
    pub cause: &'static str,
}

pub fn read(text: &str) -> MonitFile {
    let mut file = MonitFile::default();
    // A Windows job has JSON here.
    if text.trim_start().starts_with('{') {
        return file;
    }
    let tokens = tokens::split(text);
    for block in tokens.chunk_by(|_, next| !matches!(next.kind, "CHECK" | "set")) {
        let fault = match block[0].kind {
            // A job has no business with these, and they are not checked.
            "set" => None,
            "CHECK" => {
                let (kind, name) = kind_and_name(block[0].text);
                file.services.push(Service::of(name, &block[1..]));
                syntax_fault(kind, block).or_else(|| range_fault(block))
            }
            _ => Some(fault_at(&block[0], "text before the first `check`")),
        };
        file.fault = file.fault.or(fault);
    }
    file
}

/// `check NAME` means a process, and `check device` a file system.
fn kind_and_name(check: &str) -> (&'static str, &str) {
    let words = Vec::from_iter(check.split_whitespace());
    let kind = match words[..] {
        [_, kind, _] if kind.eq_ignore_ascii_case("device") => Some("filesystem"),
        [_, kind, _] => SERVICE_KINDS
            .into_iter()
            .find(|own| own.eq_ignore_ascii_case(kind)),
        _ => None,
    };
    (
        kind.unwrap_or("process"),
        words.last().copied().unwrap_or_default(),
    )
}

fn fault_at(token: &Token<'_>, cause: &'static str) -> MonitFault {
    MonitFault {
        offset: token.offset,
        cause,
    }
}

fn syntax_fault(kind: &str, block: &[Token<'_>]) -> Option<MonitFault> {
    let kinds = Vec::from_iter(block[1..].iter().map(|token| token.kind));
    Some(match GRAMMAR.first_fault(kind, &kinds)? {
        0 if kind == "process" => fault_at(
            &block[0],
            "a process whose name is not followed by `pidfile` or `matching`",
        ),
        0 if kind != "system" => fault_at(
            &block[0],
            "a service whose name is not followed by `path` or `address`",
        ),
        position => fault_at(
            &block[position + 1],
            "a statement that monit 5.2.5 does not take",
        ),
    })
}

fn range_fault(block: &[Token<'_>]) -> Option<MonitFault> {
    let number = |token: &Token<'_>| token.text.parse::<u64>().unwrap_or(u64::MAX);
    for window in block.windows(4) {
        let [first, before, cycles, last] = window else {
            continue;
        };
        if (cycles.kind, last.kind) != ("NUMBER", "cycle") {
            continue;
        }
        let cause = match (first.kind, before.kind) {
            (_, "reminder") => continue,
            (_, "every") if number(cycles) > 1 => continue,
            (_, "every") => "`every` with fewer than 2 cycles",
            ("NUMBER", "restart") if (1..=number(cycles)).contains(&number(first)) => continue,
            ("NUMBER", "restart") => {
                "a number of restarts that is not between 1 and the number of cycles"
            }
            _ if !(1..=MAX_CYCLES).contains(&number(cycles)) => {
                "a number of cycles that is not between 1 and 64"
            }
            _ => continue,
        };
        return Some(fault_at(cycles, cause));
    }
    None
}

impl Service {
    fn of(name: &str, tokens: &[Token<'_>]) -> Self {
        let mut service = Self {
            name: unquoted(name),
            ..Self::default()
        };
        for (position, token) in tokens.iter().enumerate() {
            let values = tokens[position + 1..]
                .iter()
                .take_while(|next| matches!(next.kind, "STRING" | "PATH"));
            let words = || {
                Vec::from_iter(
                    values
                        .clone()
                        .flat_map(|value| value.text.split_whitespace())
                        .map(unquoted),
                )
            };
            match token.kind {
                "pidfile" => service.pid_file = words().into_iter().next(),
                "start" => service.start.extend(words()),
                "stop" => service
                    .other_commands
                    .extend(Some(words()).filter(|words| !words.is_empty())),
                "DEPENDS" => {
                    let names = token
                        .text
                        .split([',', ' ', '\t', '\r', '\n'])
                        .filter(|name| !name.is_empty())
                        .skip(1);
                    service.depends_on.extend(
                        names
                            .skip_while(|word| word.eq_ignore_ascii_case("on"))
                            .map(str::to_owned),
                    );
                }
                _ => {}
            }
        }
        service
    }
}

fn unquoted(token: &str) -> String {
    token.trim_matches(['"', '\'']).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn services_are_read_however_they_are_laid_out() {
        let text = "# check process ghost\r\nCHECK PROCESS \"a\" with pidfile /run/a.pid\r\n\
                    start program = \"/bin/ctl start #1\" with timeout 60 seconds\n\
                    stop \"/bin/ctl stop\" if failed port 80 then restart\n\
                    depends on b, c group vcap\ncheck file b path /x depends c";
        assert!(read(text).fault.is_none());
        let services = read(text).services;
        let first = Service {
            name: "a".to_owned(),
            pid_file: Some("/run/a.pid".to_owned()),
            start: ["/bin/ctl", "start", "#1"].map(String::from).to_vec(),
            other_commands: vec![["/bin/ctl", "stop"].map(String::from).to_vec()],
            depends_on: ["b", "c"].map(String::from).to_vec(),
        };
        assert_eq!(services[0], first);
        assert_eq!(services[1].depends_on, ["c"]);
        assert_eq!(services.len(), 2);
    }

    #[test]
    fn a_windows_job_has_none() {
        assert_eq!(
            read(r#"{"processes": [{"name": "check process a"}]}"#).services,
            []
        );
    }

    fn is_valid(statement: &str) -> bool {
        read(&format!("check process a pidfile /a\n{statement}\n"))
            .fault
            .is_none()
    }

    #[test]
    fn what_monit_takes_is_no_fault() {
        for statement in [
            "start program \"/bin/sh -c 'a \"b\"'\" as uid vcap and gid vcap with timeout 5 seconds",
            "if totalmem > 1.5 Gb for 64 cycles then exec \"/a\" else if succeeded then alert",
            "if failed host 127.0.0.1 port 80 protocol http and request '/a' with timeout 5 seconds for 2 times within 3 cycles then restart",
            "if failed url http://u:p@h/a?b then restart if loadavg (5min) > 2 then stop",
            "if 3 restarts within 100 cycles then timeout mode manual every 2 cycles",
            "check host h with address h if failed icmp type echo count 3 then alert",
            "check system s if cpu usage (user) > 9% then alert alert a@b only on { timeout }",
            "check device d path / if space usage > 80 % then alert",
            "check directory d path /d check fifo f path /f check status s path /s check file f path /f",
        ] {
            assert!(is_valid(statement), "{statement}");
        }
    }

    #[test]
    fn what_monit_refuses_is_one() {
        for statement in [
            "start program \"/a\" with timeout 5 seconds as uid vcap",
            "start program \"\"",
            "if totalmem > 4G Mb then restart",
            "if failed port 80 for 65 cycles then restart",
            "if 5 restarts within 3 cycles then timeout",
            "if failed port then restart",
            "check program p with path /p",
            "every 1 cycles",
        ] {
            assert!(!is_valid(statement), "{statement}");
        }
    }
}
