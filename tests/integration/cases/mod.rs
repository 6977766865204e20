//! Runs the suites in `tests/cases`, whose `README.md` has the format.

mod case;
pub mod data;
mod diff_and_validate;
mod expectations;
mod findings;
mod runner_tests;
mod suites;
mod tables;
pub mod yaml;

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

/// The ERB copy of the built-in job passes the job's own suites.
#[test]
fn the_exported_release_passes_the_cases_of_the_built_in_job() {
    let folder = Folder::new();
    let names = ["kubo", "k8s", "cloud-provider"];
    for name in names {
        let export = format!("release export --out {name} --name {name}");
        folder.run(&export).expect(0);
    }
    for suite in ["cloud-provider", "providers", "provider-job"] {
        let mut cases = load_suite(suite);
        for case in &mut cases {
            let mut listed = names
                .into_iter()
                .filter(|name| case.has_text(&format!("release: {name}")));
            let name = listed.next().unwrap_or("cloud-provider");
            let release = format!("--release={name}={}", folder.path(name).display());
            case.args.push(release);
        }
        assert_all_pass(suite, &cases);
    }
}
