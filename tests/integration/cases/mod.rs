//! Runs the suites in `tests/cases`, whose `README.md` has the format.

mod case;
mod data;
mod diff_and_validate;
mod expectations;
mod runner_tests;
mod yaml;

use std::collections::BTreeSet;
use std::{env, fs};

use rayon::prelude::*;

use crate::support::{Folder, ROOT, need_ruby};
use case::Case;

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
    create_env: "create-env",
    director: "director",
    habits: "habits",
    interpolate: "interpolate",
    lint: "lint",
    on_the_vm: "on-the-vm",
    one_check: "one-check",
    project: "project",
    providers: "providers",
    redeploy: "redeploy",
    refusals: "refusals",
    reports: "reports",
    secrets: "secrets",
}

fn load_suite(suite: &str) -> Vec<Case> {
    let text = fs::read_to_string(format!("{ROOT}/tests/cases/{suite}.yml")).unwrap();
    case::parse_suite(&text).unwrap_or_else(|error| panic!("{suite}.yml: {error}"))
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
    if let Some((name, reason)) = left_out(suite) {
        let position = cases.iter().position(|case| case.name == name);
        cases.remove(position.expect("the case to leave out does not exist"));
        println!("left out {suite}/{name}: {reason}");
    }
    if let Ok(name) = env::var("CASE") {
        cases.retain(|case| case.name == name);
        assert!(!cases.is_empty(), "{suite}.yml has no case `{name}`");
    }
    assert_all_pass(suite, &cases);
}

fn assert_all_pass(suite: &str, cases: &[Case]) {
    need_ruby();
    assert!(!cases.is_empty(), "{suite} has no cases");
    let failures: Vec<String> = cases
        .par_iter()
        .filter_map(|case| case.run().err())
        .map(|failure| format!("FAIL {suite}/{failure}"))
        .collect();
    assert!(
        failures.is_empty(),
        "{}\n{} of {} cases failed. `CASE=NAME cargo test cases::{}` runs one.",
        failures.join("\n"),
        failures.len(),
        cases.len(),
        suite.replace('-', "_"),
    );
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

/// The ERB copy of the built-in job must give gcfg the same values as the job itself.
#[test]
fn the_exported_release_passes_the_gcfg_cases() {
    let folder = Folder::new();
    folder
        .run("release export --out kubo --name kubo")
        .expect(0);
    let release = format!("kubo={}", folder.path("kubo").display());
    let mut cases = load_suite("cloud-provider");
    cases.retain(|case| case.expect.get("gcfg").is_some());
    for case in &mut cases {
        case.args.extend(["--release".to_owned(), release.clone()]);
    }
    assert_all_pass("cloud-provider", &cases);
}
