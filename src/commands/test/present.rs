//! A test run as text with colour codes, and as JUnit XML.

use std::collections::HashSet;

use anstyle::{AnsiColor, Style};
use indexmap::IndexMap;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::TestRun;
use crate::diagnostic::wording::printable;
use crate::diagnostic::{self, Error};
use crate::output::report::human;

const RED: Style = AnsiColor::Red.on_default().bold();
const GREEN: Style = AnsiColor::Green.on_default().bold();

pub fn human(run: &TestRun) -> String {
    let mut warnings = Vec::new();
    for (_, verdict) in &run.results {
        warnings.extend_from_slice(&verdict.warnings);
    }
    // Many cases may give one warning, each at its own line.
    let mut said = HashSet::new();
    warnings.retain(|warning| said.insert((warning.kind(), warning.message().to_owned())));
    let mut text = human::styled(&diagnostic::tidy(warnings));
    for (case, verdict) in &run.results {
        if !verdict.failures.is_empty() {
            let title = printable(&format!("{} ({})", case.title(), case.node.span));
            text += &format!("{RED}FAIL{RED:#} {title}\n{}\n", verdict.failures.concat());
        }
    }
    for remark in remarks(run) {
        text += &printable(&remark);
        text.push('\n');
    }
    text + &summary(run)
}

fn remarks(run: &TestRun) -> Vec<String> {
    let mut lines = Vec::new();
    for path in run.results.iter().flat_map(|(_, verdict)| &verdict.written) {
        lines.push(format!("wrote {}", path.display()));
    }
    for path in &run.stale {
        lines.push(format!("stale, and can be deleted: {}", path.display()));
    }
    for place in &run.unreached {
        lines.push(format!("not reached: the branch at {place}"));
    }
    for gap in &run.gaps {
        lines.push(format!("not covered: {gap}"));
    }
    lines
}

fn summary(run: &TestRun) -> String {
    let failed = run.failed();
    let mut counts = format!("{} passed, {failed} failed", run.results.len() - failed);
    if !run.gaps.is_empty() {
        counts += &format!(", {} not covered", run.gaps.len());
    }
    let style = if run.is_success() { GREEN } else { RED };
    format!("{style}{counts}{style:#}\n")
}

pub fn junit(run: &TestRun) -> Result<String, Error> {
    let mut suites: IndexMap<String, Vec<TestCase>> = IndexMap::new();
    for (case, verdict) in &run.results {
        let mut test = TestCase::new(&case.name, status(&verdict.failures));
        test.set_classname(case.suite());
        suites.entry(case.suite()).or_default().push(test);
    }
    for gap in &run.gaps {
        let test = TestCase::new(gap, status(std::slice::from_ref(gap)));
        suites.entry("coverage".to_owned()).or_default().push(test);
    }
    let mut report = Report::new("jobsmith");
    for (name, tests) in suites {
        let mut suite = TestSuite::new(name);
        suite.add_test_cases(tests);
        report.add_test_suite(suite);
    }
    report
        .to_string()
        .map_err(|cause| Error::system(format!("cannot write JUnit XML: {cause}")))
}

fn status(failures: &[String]) -> TestCaseStatus {
    let Some(first) = failures.first() else {
        return TestCaseStatus::success();
    };
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
    status
        .set_message(without_colour(first.lines().next().unwrap_or_default()))
        .set_description(without_colour(&failures.concat()));
    status
}

fn without_colour(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}
