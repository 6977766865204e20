//! A test run as JUnit XML.

use indexmap::IndexMap;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{CaseResult, TestRun};
use crate::diagnostic::Error;
use crate::diagnostic::wording::printable;

/// The test cases by the name of their suite.
type Suites = IndexMap<String, Vec<TestCase>>;

pub fn of_run(run: &TestRun) -> Result<String, Error> {
    let mut suites = Suites::new();
    for CaseResult { case, outcome } in &run.results {
        let status = status(NonSuccessKind::Failure, &outcome.failures.concat());
        let mut test = TestCase::new(xml_text(&case.name), status);
        test.set_classname(xml_text(&case.suite()));
        suites.entry(case.suite()).or_default().push(test);
    }
    for gap in &run.gaps {
        let test = TestCase::new(xml_text(gap), status(NonSuccessKind::Failure, gap));
        suites.entry("coverage".to_owned()).or_default().push(test);
    }
    written(suites)
}

/// For a run that did not get to its cases. Without a report, CI would show the last run's.
#[cfg(feature = "cli")]
pub fn of_error(error: &Error) -> Result<String, Error> {
    let test = TestCase::new("start", status(NonSuccessKind::Error, &error.to_string()));
    written(Suites::from([("jobsmith".to_owned(), vec![test])]))
}

fn written(suites: Suites) -> Result<String, Error> {
    let mut report = Report::new("jobsmith");
    for (name, tests) in suites {
        let mut suite = TestSuite::new(xml_text(&name));
        suite.add_test_cases(tests);
        report.add_test_suite(suite);
    }
    report
        .to_string()
        .map_err(|cause| Error::system(format!("cannot write JUnit XML: {cause}")))
}

/// A success if `failure` is empty.
fn status(kind: NonSuccessKind, failure: &str) -> TestCaseStatus {
    let failure = xml_text(&anstream::adapter::strip_str(failure).to_string());
    let Some(first) = failure.lines().next() else {
        return TestCaseStatus::success();
    };
    let mut status = TestCaseStatus::non_success(kind);
    status.set_message(first).set_description(&failure);
    status
}

/// XML has no way to write most control characters, U+FFFE or U+FFFF.
fn xml_text(text: &str) -> String {
    let lines: Vec<String> = text.split('\n').map(printable).collect();
    lines.join("\n")
}
