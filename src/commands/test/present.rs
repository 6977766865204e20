//! A test run as text with colour codes, and as JUnit XML.

use anstyle::AnsiColor;
use indexmap::IndexMap;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::Run;
use crate::diagnostic::wording::printable;
use crate::diagnostic::{self, Error};
use crate::output::report::human;

pub fn human(run: &Run) -> String {
    let (red, green) = (
        AnsiColor::Red.on_default().bold(),
        AnsiColor::Green.on_default().bold(),
    );
    let mut text = human::render(
        &diagnostic::tidy(
            run.results
                .iter()
                .flat_map(|(_, verdict)| verdict.warnings.clone())
                .collect(),
        ),
        true,
    );
    for (case, verdict) in run
        .results
        .iter()
        .filter(|(_, verdict)| !verdict.failures.is_empty())
    {
        text += &format!(
            "{red}FAIL{red:#} {}\n{}\n",
            printable(&format!("{} ({})", case.title(), case.node.span)),
            verdict.failures.concat()
        );
    }
    let written = run
        .results
        .iter()
        .flat_map(|(_, verdict)| &verdict.written)
        .map(|path| format!("wrote {}", path.display()));
    let stale = run
        .stale
        .iter()
        .map(|path| format!("stale, and can be deleted: {}", path.display()));
    text.extend(
        written
            .chain(stale)
            .chain(run.gaps.iter().map(|gap| format!("not covered: {gap}")))
            .map(|line| printable(&line) + "\n"),
    );
    let (failed, style) = (run.failed(), if run.is_success() { green } else { red });
    let gaps = if run.gaps.is_empty() {
        String::new()
    } else {
        format!(", {} not covered", run.gaps.len())
    };
    text + &format!(
        "{style}{} passed, {failed} failed{gaps}{style:#}\n",
        run.results.len() - failed
    )
}

pub fn junit(run: &Run) -> Result<String, Error> {
    let status = |failures: &[String]| {
        let Some(first) = failures.first() else {
            return TestCaseStatus::success();
        };
        let plain = |text: &str| anstream::adapter::strip_str(text).to_string();
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status
            .set_message(plain(first.lines().next().unwrap_or_default()))
            .set_description(plain(&failures.concat()));
        status
    };
    let mut suites: IndexMap<String, Vec<TestCase>> = IndexMap::new();
    for (case, verdict) in &run.results {
        let mut test = TestCase::new(&case.name, status(&verdict.failures));
        test.set_classname(case.suite());
        suites.entry(case.suite()).or_default().push(test);
    }
    for gap in &run.gaps {
        suites
            .entry("coverage".to_owned())
            .or_default()
            .push(TestCase::new(gap, status(std::slice::from_ref(gap))));
    }
    let mut report = Report::new("jobsmith");
    report.add_test_suites(suites.into_iter().map(|(name, tests)| {
        let mut suite = TestSuite::new(name);
        suite.add_test_cases(tests);
        suite
    }));
    report
        .to_string()
        .map_err(|cause| Error::system(format!("cannot write JUnit XML: {cause}")))
}
