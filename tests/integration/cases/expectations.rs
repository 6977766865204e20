//! The keys under `expect`.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use super::data::Data;
use super::yaml;
use crate::support::{Folder, Ran};

/// Names the program built from `tests/gcfg/reader.go`.
pub const GCFG_READER: &str = "GCFG_READER";

/// One message for each key that does not hold.
pub fn failures(expect: &Data, ran: &Ran, folder: &Folder) -> Vec<String> {
    let entries = match expect.entries() {
        Ok(entries) => entries,
        Err(error) => return vec![error],
    };
    let mut failures = Vec::new();
    for (key, expected) in entries {
        if let Err(failure) = check(key, expected, ran, folder) {
            failures.push(format!("{key}: {failure}"));
        }
    }
    failures
}

fn check(key: &str, expected: &Data, ran: &Ran, folder: &Folder) -> Result<(), String> {
    let printed = ran.text();
    match key {
        "exit" => match ran.status {
            Some(status) => equal(&Data::Integer(status.into()), expected),
            None => Err("killed by a signal".to_owned()),
        },
        "stdout" => equal(&Data::Text(ran.stdout.clone()), expected),
        "stdout_yaml" => equal(&yaml::load(&ran.stdout)?, &yaml::load(expected.text()?)?),
        "mentions" => none_of(expected, "not printed", |text| !printed.contains(text)),
        "never_mentions" => none_of(expected, "printed", |text| printed.contains(text)),
        "absent" => none_of(expected, "present", |path| folder.path(path).exists()),
        "files" => each_file(expected, folder, has_text),
        "json" => each_file(expected, folder, has_json),
        "yaml" => each_file(expected, folder, has_yaml),
        "modes" => each_file(expected, folder, has_mode),
        "gcfg" => each_file(expected, folder, has_gcfg_values),
        _ => Err("unknown expectation".to_owned()),
    }
}

fn equal(actual: &Data, expected: &Data) -> Result<(), String> {
    if actual == expected {
        return Ok(());
    }
    Err(format!("got {actual:?}, expected {expected:?}"))
}

/// Fails with the strings of `list` for which `is_wrong` holds.
fn none_of(list: &Data, label: &str, is_wrong: impl Fn(&str) -> bool) -> Result<(), String> {
    let mut wrong = Vec::new();
    for item in list.items()? {
        if is_wrong(item.text()?) {
            wrong.push(item);
        }
    }
    if wrong.is_empty() {
        return Ok(());
    }
    Err(format!("{label}: {wrong:?}"))
}

fn each_file(
    by_path: &Data,
    folder: &Folder,
    check_file: fn(&Path, &Data) -> Result<(), String>,
) -> Result<(), String> {
    let mut failures = Vec::new();
    for (name, expected) in by_path.entries()? {
        let path = folder.path(name);
        if !path.exists() {
            failures.push(format!("{name} is missing"));
        } else if let Err(failure) = check_file(&path, expected) {
            failures.push(format!("{name}: {failure}"));
        }
    }
    if failures.is_empty() {
        return Ok(());
    }
    Err(failures.join("\n    "))
}

fn read(path: &Path) -> Result<String, String> {
    fs::read_to_string(path).map_err(|error| error.to_string())
}

fn has_text(path: &Path, expected: &Data) -> Result<(), String> {
    equal(&Data::Text(read(path)?), expected)
}

fn has_json(path: &Path, expected: &Data) -> Result<(), String> {
    equal(&Data::from_json(&read(path)?)?, expected)
}

fn has_yaml(path: &Path, expected: &Data) -> Result<(), String> {
    equal(&yaml::load(&read(path)?)?, expected)
}

fn has_mode(path: &Path, expected: &Data) -> Result<(), String> {
    let mode = fs::metadata(path).unwrap().permissions().mode() & 0o777;
    equal(&Data::Text(format!("{mode:04o}")), expected)
}

/// Without a reader, which takes Go to build, the values are not checked.
fn has_gcfg_values(path: &Path, expected: &Data) -> Result<(), String> {
    let provider = expected.require("provider")?.text()?;
    let values = expected.require("values")?.entries()?;
    let Some(reader) = env::var_os(GCFG_READER) else {
        return Ok(());
    };
    let output = Command::new(reader).arg(provider).arg(path).output();
    let ran = Ran::from(output.map_err(|error| format!("cannot run {GCFG_READER}: {error}"))?);
    if ran.status != Some(0) {
        return Err(format!("gcfg refuses it: {}", ran.stderr.trim()));
    }
    let actual = Data::from_json(&ran.stdout)?;
    for (key, value) in values {
        equal(actual.require(key)?, value).map_err(|failure| format!("{key}: {failure}"))?;
    }
    Ok(())
}
