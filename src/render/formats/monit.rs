//! Reads the services of a monit file: their names, pid files, commands and dependencies.

use std::sync::LazyLock;

use regex::Regex;

use crate::yaml;

#[derive(Debug, Default, PartialEq)]
pub struct Service {
    pub name: String,
    pub pid_file: Option<String>,
    /// The words of the command that starts it.
    pub start: Vec<String>,
    /// The words of each command that stops or restarts it.
    pub other_commands: Vec<Vec<String>>,
    pub depends_on: Vec<String>,
}

/// A comment, a quoted string, a comma or a word. monit ignores `=`.
static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| yaml::pattern(r#"#[^\n]*|"[^"]*"|'[^']*'|,|[^\s,="'#]+"#));

const SERVICE_TYPES: [&str; 9] = [
    "process",
    "file",
    "fifo",
    "filesystem",
    "directory",
    "host",
    "system",
    "program",
    "network",
];

pub fn read(text: &str) -> Vec<Service> {
    let found = TOKEN.find_iter(text).map(|token| token.as_str());
    let tokens: Vec<&str> = found.filter(|token| !token.starts_with('#')).collect();
    let mut services: Vec<Service> = Vec::new();
    let mut rest = &tokens[..];
    while let [word, after @ ..] = rest {
        rest = after;
        let word = word.to_ascii_lowercase();
        if word == "check"
            && let [kind, name, after @ ..] = rest
            && SERVICE_TYPES.contains(&kind.to_ascii_lowercase().as_str())
        {
            services.push(Service {
                name: unquoted(name),
                ..Service::default()
            });
            rest = after;
        } else if let Some(service) = services.last_mut() {
            service.read_statement(&word, rest);
        }
    }
    services
}

impl Service {
    fn read_statement(&mut self, keyword: &str, rest: &[&str]) {
        match keyword {
            "pidfile" => self.pid_file = rest.first().map(|path| unquoted(path)),
            "start" => self.start.extend(command(rest).unwrap_or_default()),
            "stop" | "restart" => self.other_commands.extend(command(rest)),
            "depends" | "depend" => {
                for pair in skip_optional(rest, "on").chunks(2) {
                    self.depends_on.push(unquoted(pair[0]));
                    if pair.get(1) != Some(&",") {
                        break;
                    }
                }
            }
            _ => {}
        }
    }
}

fn command(rest: &[&str]) -> Option<Vec<String>> {
    let quoted = skip_optional(rest, "program").first()?.strip_prefix('"')?;
    Some(quoted.split_whitespace().map(unquoted).collect())
}

fn skip_optional<'t, 's>(tokens: &'t [&'s str], optional: &str) -> &'t [&'s str] {
    match tokens {
        [first, rest @ ..] if first.eq_ignore_ascii_case(optional) => rest,
        _ => tokens,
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
        let services = read(text);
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
        assert_eq!(read(r#"{"processes": [{"name": "check process a"}]}"#), []);
    }
}
