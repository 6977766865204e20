//! A test run as text with colour codes.

use std::collections::HashSet;

use anstyle::{AnsiColor, Style};

use super::{CaseResult, TestRun};
use crate::diagnostic;
use crate::diagnostic::wording::printable;
use crate::output::report::human;

const RED: Style = AnsiColor::Red.on_default().bold();
const GREEN: Style = AnsiColor::Green.on_default().bold();

pub fn human(run: &TestRun) -> String {
    let mut warnings = Vec::new();
    for CaseResult { outcome, .. } in &run.results {
        warnings.extend_from_slice(&outcome.warnings);
    }
    // Many cases may give one warning, each at its own line.
    let mut said = HashSet::new();
    warnings.retain(|warning| said.insert((warning.kind(), warning.message().to_owned())));
    let mut text = human::styled(&diagnostic::sort_and_dedup(warnings));
    for CaseResult { case, outcome } in &run.results {
        if !outcome.failures.is_empty() {
            let title = printable(&format!("{} ({})", case.title(), case.node.span));
            text += &format!("{RED}FAIL{RED:#} {title}\n{}\n", outcome.failures.concat());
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
    for path in run.results.iter().flat_map(CaseResult::written) {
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
    let failed = run.results.iter().filter(|case| !case.passed()).count();
    let mut counts = format!("{} passed, {failed} failed", run.results.len() - failed);
    if !run.gaps.is_empty() {
        counts += &format!(", {} not covered", run.gaps.len());
    }
    let style = if run.is_success() { GREEN } else { RED };
    format!("{style}{counts}{style:#}\n")
}
