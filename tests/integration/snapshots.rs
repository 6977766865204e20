//! Holds a command's whole output against a file in `tests/snapshots`.
//! `UPDATE_SNAPSHOTS=1 cargo test --test integration` rewrites the files.

use std::panic::Location;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use regex::Regex;
use similar::TextDiff;
use walkdir::WalkDir;

use crate::support::{Folder, ROOT, Ran};

const TESTS: &str = "tests/integration";
const SNAPSHOTS: &str = "tests/snapshots";

/// The note on an old Ruby, which depends on the machine.
static RUBY_VERSION_NOTE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^note\[ruby-version\].*\n(.+\n)*\n?").unwrap());

impl Ran {
    /// In `plan.rs`, `.snapshot("new-stemcell")` compares with `tests/snapshots/plan/new-stemcell.txt`.
    #[track_caller]
    pub fn snapshot(self, name: &str) -> Self {
        let test_file = Path::new(Location::caller().file());
        let module = test_file.strip_prefix(TESTS).unwrap().with_extension("");
        let path = in_project(SNAPSHOTS)
            .join(module)
            .join(format!("{name}.txt"));
        let actual = transcript(&self);
        if env::var_os("UPDATE_SNAPSHOTS").is_some() {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, actual).unwrap();
        } else if let Err(difference) = compare(&path, &actual) {
            panic!("{difference}\nIf the new output is right, run with UPDATE_SNAPSHOTS=1.");
        }
        self
    }
}

fn in_project(path: &str) -> PathBuf {
    Path::new(ROOT).join(path)
}

fn transcript(ran: &Ran) -> String {
    let status = ran.status.expect("a signal ended the command");
    let mut text = format!("exit status {status}\n");
    for (name, printed) in [("stdout", &ran.stdout), ("stderr", &ran.stderr)] {
        let printed = RUBY_VERSION_NOTE.replace_all(printed, "");
        if !printed.is_empty() {
            text += &format!("--- {name}\n{printed}");
        }
    }
    text
}

fn compare(path: &Path, actual: &str) -> Result<(), String> {
    let Ok(recorded) = fs::read_to_string(path) else {
        return Err(format!("{} is missing, for:\n{actual}", path.display()));
    };
    if recorded == actual {
        return Ok(());
    }
    let diff = TextDiff::from_lines(recorded.as_str(), actual);
    Err(format!(
        "{} differs:\n{}",
        path.display(),
        diff.unified_diff()
    ))
}

/// A snapshot that outlives its test would show output that nothing checks.
#[test]
fn every_snapshot_is_named_by_its_test_file() {
    let snapshots = in_project(SNAPSHOTS);
    for entry in WalkDir::new(&snapshots) {
        let path = entry.unwrap().into_path();
        if path.is_dir() {
            continue;
        }
        let module = path.parent().unwrap().strip_prefix(&snapshots).unwrap();
        let test_file = in_project(TESTS).join(module).with_extension("rs");
        let code = fs::read_to_string(test_file).unwrap_or_default();
        let literal = format!("\"{}\"", path.file_stem().unwrap().display());
        assert!(code.contains(&literal), "no test uses {}", path.display());
    }
}

#[test]
fn a_missing_snapshot_another_status_or_one_more_line_fails() {
    let folder = Folder::new();
    let compared = |script| compare(&folder.path("s.txt"), &transcript(&folder.shell(script)));
    assert!(compared("echo a").unwrap_err().contains("is missing"));
    folder.write("s.txt", "exit status 0\n--- stdout\na\n");
    assert_eq!(compared("echo a"), Ok(()));
    assert_eq!(
        compared(r"printf 'note[ruby-version]: old\n = help: x\n\na\n'"),
        Ok(())
    );
    for script in ["echo a; exit 1", "echo a; echo b", "echo a >&2"] {
        assert!(compared(script).unwrap_err().contains("differs"));
    }
}
