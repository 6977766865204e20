//! Runs the suites in `tests/cases`, whose `README.md` has the format.

mod case;
mod data;
mod diff_and_validate;
mod expectations;
mod findings;
mod runner_tests;
mod suites;
mod tables;
mod yaml;

use std::fs;

use rayon::prelude::*;

use crate::support::{Folder, ROOT, Ran, need_ruby};
use case::Case;

fn load_suite(suite: &str) -> Vec<Case> {
    let text = fs::read_to_string(format!("{ROOT}/tests/cases/{suite}.yml")).unwrap();
    case::parse_suite(&text).unwrap_or_else(|error| panic!("{suite}.yml: {error}"))
}

/// Gives what each case printed, in order.
fn assert_all_pass(suite: &str, cases: &[Case]) -> Vec<Ran> {
    need_ruby();
    assert!(!cases.is_empty(), "{suite} has no cases");
    let (mut outputs, mut failures) = (Vec::new(), Vec::new());
    for result in cases.par_iter().map(Case::run).collect::<Vec<_>>() {
        match result {
            Ok(ran) => outputs.push(ran),
            Err(failure) => failures.push(format!("FAIL {suite}/{failure}")),
        }
    }
    assert!(
        failures.is_empty(),
        "{}\n{} of {} cases failed. `CASE=NAME cargo test suites::{}` runs one.",
        failures.join("\n"),
        failures.len(),
        cases.len(),
        suite.replace('-', "_"),
    );
    outputs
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
