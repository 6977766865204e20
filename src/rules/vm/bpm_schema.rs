//! Checks a bpm.yml as bpm does: first the types of its keys, then bpm's own validation.

use std::sync::LazyLock;

use regex::Regex;

use crate::diagnostic::wording;
use crate::yaml::{self, Node, Value};

pub struct BpmFault {
    /// The message after "bpm.yml …". It names only bpm's own keys, never a value.
    pub text: String,
    /// The faulty text, for finding the template line or property that wrote it. Never shown.
    pub source_text: String,
    /// Whether bpm refuses the file. If not, bpm runs the process with other settings than
    /// intended.
    pub is_fatal: bool,
}

#[derive(Clone, Copy)]
enum BpmType {
    Text,
    Flag,
    Integer,
    Unsigned,
    TextMap,
    List(&'static Self),
    Object(&'static [(&'static str, Self)]),
}

const VOLUMES: BpmType = BpmType::List(&BpmType::Object(&[
    ("path", BpmType::Text),
    ("writable", BpmType::Flag),
    ("allow_executions", BpmType::Flag),
    ("mount_only", BpmType::Flag),
    ("shared", BpmType::Flag),
]));

const LIMITS: BpmType = BpmType::Object(&[
    ("memory", BpmType::Text),
    ("open_files", BpmType::Unsigned),
    ("core_file_size", BpmType::Unsigned),
    ("processes", BpmType::Integer),
]);

const UNSAFE: BpmType = BpmType::Object(&[
    ("privileged", BpmType::Flag),
    ("host_pid_namespace", BpmType::Flag),
    ("unrestricted_volumes", VOLUMES),
]);

const PROCESS: BpmType = BpmType::Object(&[
    ("name", BpmType::Text),
    ("executable", BpmType::Text),
    ("workdir", BpmType::Text),
    ("shutdown_signal", BpmType::Text),
    ("args", BpmType::List(&BpmType::Text)),
    ("capabilities", BpmType::List(&BpmType::Text)),
    ("env", BpmType::TextMap),
    ("ephemeral_disk", BpmType::Flag),
    ("persistent_disk", BpmType::Flag),
    ("hooks", BpmType::Object(&[("pre_start", BpmType::Text)])),
    ("limits", LIMITS),
    ("additional_volumes", VOLUMES),
    ("unsafe", UNSAFE),
]);

const CONFIG: BpmType = BpmType::Object(&[("processes", BpmType::List(&PROCESS))]);

/// Go's YAML reads these words as booleans even in quotes, unlike "true" and "false".
const FLAG_WORDS: [&str; 6] = ["y", "yes", "on", "n", "no", "off"];

/// An unknown key that is at least this similar to a known key counts as a typo.
const MIN_SIMILARITY: f64 = 0.8;

static MEMORY: LazyLock<Regex> =
    LazyLock::new(|| yaml::pattern(r"(?i)^\s*\+?(\d+\.?\d*|\.\d+)(B|[KMGTPE](I?B)?)\s*$"));

pub fn faults(job: &str, config: &Node) -> Vec<BpmFault> {
    let mut faults = Vec::new();
    check_type(config, CONFIG, "", &mut faults);
    if !faults.iter().any(|fault| fault.is_fatal) {
        for (index, process) in config.items_of("processes").iter().enumerate() {
            check_process(job, process, &format!("/processes/{index}"), &mut faults);
        }
    }
    faults
}

impl BpmFault {
    fn fatal(node: &Node, text: String) -> Self {
        Self {
            text,
            source_text: node.text().unwrap_or_default().into_owned(),
            is_fatal: true,
        }
    }

    fn non_fatal(node: &Node, text: String) -> Self {
        Self {
            is_fatal: false,
            ..Self::fatal(node, text)
        }
    }
}

impl BpmType {
    fn accepts(self, node: &Node) -> bool {
        match (self, &node.value) {
            (_, Value::Null)
            | (Self::Flag, Value::Bool(_))
            | (Self::Integer, Value::Int(_) | Value::Float(_))
            | (Self::Unsigned, Value::Int(0..) | Value::Float(_))
            | (Self::List(_), Value::List(_))
            | (Self::Object(_), Value::Map(_)) => true,
            (Self::Text, _) => !node.is_collection(),
            (Self::Flag, Value::Str(text)) => FLAG_WORDS.contains(&text.to_lowercase().as_str()),
            (Self::TextMap, Value::Map(map)) => !map.values().any(Node::is_collection),
            _ => false,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Flag => "true or false",
            Self::Integer => "an integer",
            Self::Unsigned => "an integer from 0 up",
            Self::TextMap => "a map with no list or map in it",
            Self::List(_) => "a list",
            Self::Object(_) => "a map",
        }
    }
}

fn check_type(node: &Node, wanted: BpmType, path: &str, faults: &mut Vec<BpmFault>) {
    if !wanted.accepts(node) {
        let place = if path.is_empty() { "/" } else { path };
        let text = format!(
            "has {} at {place}, where bpm needs {}",
            node.kind(),
            wanted.name()
        );
        faults.push(BpmFault::fatal(node, text));
    } else if let BpmType::List(inner) = wanted {
        for (index, item) in node.items().iter().enumerate() {
            check_type(item, *inner, &format!("{path}/{index}"), faults);
        }
    } else if let BpmType::Object(fields) = wanted {
        for (name, inner) in fields {
            match node.get(name) {
                Some(value) => check_type(value, *inner, &format!("{path}/{name}"), faults),
                None => faults.extend(misspelling(node, name, path)),
            }
        }
    }
}

fn misspelling(map: &Node, name: &str, path: &str) -> Option<BpmFault> {
    let (key, _) = map
        .entries()
        .find(|(key, _)| wording::are_similar(&key.key_text(), name, MIN_SIMILARITY))?;
    Some(BpmFault::non_fatal(
        key,
        format!("misspells {path}/{name}, and bpm ignores that key"),
    ))
}

fn check_process(job: &str, process: &Node, path: &str, faults: &mut Vec<BpmFault>) {
    for key in ["name", "executable"] {
        if process
            .get_non_null(key)
            .is_none_or(|value| value.key_text().is_empty())
        {
            faults.push(BpmFault::fatal(process, format!("lacks {path}/{key}")));
        }
    }
    if let Some(signal) = process.get_non_null("shutdown_signal")
        && !["", "TERM", "INT"].contains(&&*signal.key_text())
    {
        let text = format!("has neither TERM nor INT at {path}/shutdown_signal");
        faults.push(BpmFault::fatal(signal, text));
    }
    if let Some(memory) = process
        .get("limits")
        .and_then(|limits| limits.get_non_null("memory"))
        && !MEMORY.is_match(&memory.key_text())
    {
        let text = format!("has no size with a unit, such as 512M, at {path}/limits/memory");
        faults.push(BpmFault::fatal(memory, text));
    }
    for capability in process.items_of("capabilities") {
        if capability.key_text().starts_with("CAP_") {
            let text =
                format!("has a name with `CAP_` in {path}/capabilities, and bpm adds that again");
            faults.push(BpmFault::non_fatal(capability, text));
        }
    }
    for (index, volume) in process.items_of("additional_volumes").iter().enumerate() {
        let place = volume.get_non_null("path").unwrap_or(volume);
        // bpm drops a null entry.
        if !volume.is_null()
            && let Some(why) = volume_fault(job, place.as_str().unwrap_or_default())
        {
            let text = format!("has a path at {path}/additional_volumes/{index} that {why}");
            faults.push(BpmFault::fatal(place, text));
        }
    }
}

fn volume_fault(job: &str, path: &str) -> Option<&'static str> {
    let Some(below) = path.strip_prefix("/var/vcap/") else {
        return Some("is not below /var/vcap");
    };
    if below.split('/').any(|step| matches!(step, "" | "." | "..")) {
        return Some("has a final or doubled slash, or `.` or `..`");
    }
    match below.split_once('/') {
        Some(("data" | "store", rest)) if rest == job => {
            Some("bpm keeps for `ephemeral_disk` and `persistent_disk`")
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_support::parse;

    fn texts(keys: &str) -> Vec<String> {
        let config = parse(&format!("processes: [{{name: a, executable: /a, {keys}}}]"));
        faults("web", &config)
            .into_iter()
            .map(|fault| fault.text)
            .collect()
    }

    #[test]
    fn what_bpm_takes_is_no_fault() {
        let keys = "args: [1, true], env: {A: 1, B: null}, ephemeral_disk: 'yes', hooks: null, comment: a, \
                    limits: {memory: 1.5gib, processes: -1}, shutdown_signal: INT, \
                    additional_volumes: [{path: /var/vcap/data/web/tmp}], \
                    unsafe: {unrestricted_volumes: [{path: /etc/*/}]}";
        assert_eq!(texts(keys), [""; 0]);
    }

    #[test]
    fn each_refusal_names_its_place() {
        for (keys, expected) in [
            ("args: -v", "a string at /processes/0/args"),
            ("env: {A: [1]}", "at /processes/0/env"),
            ("persistent_disk: 'true'", "needs true or false"),
            ("limits: {open_files: -1}", "from 0 up"),
            ("shutdown_signal: SIGTERM", "neither TERM nor INT"),
            ("capabilities: [CAP_NET_ADMIN]", "adds that again"),
            (
                "persistant_disk: true",
                "misspells /processes/0/persistent_disk",
            ),
            ("additional_volumes: [{path: /var/vcap}]", "not below"),
            (
                "additional_volumes: [{path: /var/vcap/a/}]",
                "final or doubled",
            ),
            (
                "additional_volumes: [{path: /var/vcap/store/web}]",
                "bpm keeps",
            ),
            ("}, {name: b", "lacks /processes/1/executable"),
        ] {
            assert!(texts(keys).concat().contains(expected), "{keys}");
        }
    }
}
