//! One test for each suite. It runs the cases, and compares their findings with a snapshot.

use std::collections::BTreeSet;
use std::{env, fs};

use super::{assert_all_pass, findings, load_suite};
use crate::support::{Folder, ROOT, Ran};

macro_rules! suites {
    ($($test:ident: $suite:literal,)*) => {
        const SUITES: &[&str] = &[$($suite),*];
        $(
            #[test]
            fn $test() {
                run_suite($suite);
            }
        )*
    };
}

suites! {
    authors: "authors",
    cloud_provider: "cloud-provider",
    cpi: "cpi",
    create_env: "create-env",
    director: "director",
    habits: "habits",
    interpolate: "interpolate",
    late_faults: "late-faults",
    lint: "lint",
    on_the_vm: "on-the-vm",
    one_check: "one-check",
    plan: "plan",
    project: "project",
    provider_job: "provider-job",
    providers: "providers",
    reader_checks: "reader-checks",
    readers: "readers",
    redeploy: "redeploy",
    refusals: "refusals",
    release_tools: "release-tools",
    reports: "reports",
    review: "review",
    safety: "safety",
    secrets: "secrets",
}

/// The case of a suite that cannot pass, and the reason.
fn left_out(suite: &str) -> Option<(&'static str, &'static str)> {
    match suite {
        "interpolate" => Some((
            "yaml-sloppy-escape",
            r"libyaml refuses the escape \', as docs/differences.md says",
        )),
        "create-env" if ruby_has_short_json_exponents() => Some((
            "create-env-values-pass-through-go-json",
            "it was recorded on Ruby 3.1, whose JSON has 1.0e+21 where this Ruby's has 1e+21",
        )),
        _ => None,
    }
}

fn ruby_has_short_json_exponents() -> bool {
    let ran = Folder::new().shell("ruby -rjson -e 'print 1e21.to_json'");
    ran.stdout == "1e+21"
}

fn run_suite(suite: &str) {
    let mut cases = load_suite(suite);
    let names: Vec<String> = cases.iter().map(|case| case.name.clone()).collect();
    if let Some((name, reason)) = left_out(suite) {
        let position = cases.iter().position(|case| case.name == name);
        cases.remove(position.expect("the case to leave out does not exist"));
        println!("left out {suite}/{name}: {reason}");
    }
    if let Ok(name) = env::var("CASE") {
        cases.retain(|case| case.name == name);
        assert!(!cases.is_empty(), "{suite}.yml has no case `{name}`");
    }
    // A case that does not run keeps the findings that the snapshot has for it.
    let path = format!("{ROOT}/tests/snapshots/cases/suites/{suite}.txt");
    let mut by_case = findings::parse(&fs::read_to_string(path).unwrap_or_default());
    for (case, ran) in cases.iter().zip(assert_all_pass(suite, &cases)) {
        by_case.insert(case.name.clone(), findings::summarize(&ran));
    }
    // The suite is recorded as one command that passed and printed these findings.
    let whole_suite = Ran {
        status: Some(0),
        stdout: findings::list(&names, &by_case),
        stderr: String::new(),
    };
    whole_suite.snapshot(suite);
}

#[test]
fn every_suite_file_has_a_test() {
    let mut files = BTreeSet::new();
    for entry in fs::read_dir(format!("{ROOT}/tests/cases")).unwrap() {
        files.insert(entry.unwrap().file_name().into_string().unwrap());
    }
    files.remove("README.md");
    let tested = SUITES.iter().map(|suite| format!("{suite}.yml")).collect();
    assert_eq!(files, tested, "each suite needs a line in `suites!`");
}
