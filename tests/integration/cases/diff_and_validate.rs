//! `diff` reports whatever `validate` newly reports. Each case of `validate` gives a NEW, and OLD
//! is a manifest with nothing in it.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::{Case, load_suite};
use crate::support::{Folder, Ran, need_ruby};

const SUITES: [&str; 6] = [
    "create-env",
    "lint",
    "on-the-vm",
    "providers",
    "refusals",
    "secrets",
];
/// Each takes a value, and means the same to both commands.
const SHARED_FLAGS: [&str; 6] = [
    "--cloud-config",
    "--release",
    "--runtime-config",
    "-l",
    "-v",
    "--ignore",
];

/// The manifest and the flags, if `diff` can take them too.
fn inputs_of(case: &Case) -> Option<(&str, Vec<&str>)> {
    let mut words = case.args.iter().map(String::as_str);
    words.next().filter(|command| *command == "validate")?;
    let manifest = words.next().filter(|name| name.ends_with(".yml"))?;
    let flags: Vec<&str> = words.filter(|word| *word != "--strict").collect();
    let is_shared = flags.chunks(2).all(|pair| SHARED_FLAGS.contains(&pair[0]));
    is_shared.then_some((manifest, flags))
}

/// The first line of each error and warning.
fn findings(folder: &Folder, command: &[&str], flags: &[&str]) -> BTreeSet<String> {
    let output = folder.command("").args(command).args(flags).output();
    let mut found = BTreeSet::new();
    for line in Ran::from(output.unwrap()).text().lines() {
        if line.starts_with("error[") || line.starts_with("warning[") {
            found.insert(line.replace("in NEW, ", ""));
        }
    }
    found
}

/// The rules of the new findings.
fn compare(case: &Case) -> Vec<String> {
    let Some((manifest, flags)) = inputs_of(case) else {
        return Vec::new();
    };
    let folder = case.folder();
    folder.write("nothing.yml", "name: nothing\ninstance_groups: []");
    let old = findings(&folder, &["validate", "nothing.yml"], &flags);
    let new = findings(&folder, &["validate", manifest], &flags);
    let shown = findings(&folder, &["diff", "nothing.yml", manifest], &flags);
    let mut rules = Vec::new();
    for finding in new.difference(&old) {
        assert!(
            shown.contains(finding),
            "{}: diff lacks {finding}",
            case.name
        );
        rules.extend(finding.split(['[', ']']).nth(1).map(str::to_owned));
    }
    rules
}

#[test]
fn diff_reports_whatever_validate_newly_reports() {
    need_ruby();
    let cases: Vec<Case> = SUITES.into_iter().flat_map(load_suite).collect();
    let rules: BTreeSet<String> = cases.par_iter().flat_map_iter(compare).collect();
    assert!(
        rules.len() >= 35,
        "only {} rules were compared: {rules:?}",
        rules.len()
    );
}
