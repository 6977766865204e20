//! Which findings of the two sides a diff reports.

use std::collections::{HashMap, HashSet};

use crate::diagnostic::{self, Diagnostic, Key, Rule, Severity};

/// The findings that only NEW has, and each error that keeps a side from rendering, since the
/// comparison then lacks files. An error is marked with its side, unless both sides have it.
pub fn to_report(old: &[Diagnostic], new: &[Diagnostic]) -> Vec<Diagnostic> {
    let before = FindingCounts::of(old);
    let after = FindingCounts::of(new);
    let mut shown = Vec::new();
    for error in old.iter().filter(|finding| finding.stops_render()) {
        if let Some(own) = error.without_known_keys(|key| after.count(error, key) > 0) {
            shown.push(own.with_prefix("in OLD, "));
        }
    }
    for finding in new {
        let is_in_old = |key: &Key| before.count(finding, key) > 0;
        let is_about_the_run = finding.kind() == Rule::NoSandbox;
        if is_about_the_run || finding.stops_render() && finding.keys().iter().any(is_in_old) {
            shown.push(finding.clone());
        } else if let Some(own) =
            finding.without_known_keys(|key| before.covers(finding, key, &after))
        {
            let side = if own.is_error() { "in NEW, " } else { "" };
            shown.push(own.with_prefix(side));
        }
    }
    diagnostic::sort_and_dedup(shown)
}

/// One side's findings by severity and key. One rule may give errors and warnings.
struct FindingCounts<'a>(HashMap<(Severity, Key), SameKey<'a>>);

/// Findings that share a key, such as two faults of one bpm.yml.
#[derive(Default)]
struct SameKey<'a> {
    messages: HashSet<&'a str>,
    /// A `not-checked` note counts for each thing that it names.
    count: usize,
}

impl<'a> FindingCounts<'a> {
    fn of(findings: &'a [Diagnostic]) -> Self {
        let mut all: HashMap<(Severity, Key), SameKey<'_>> = HashMap::new();
        for finding in findings {
            for key in finding.keys() {
                let same = all.entry((finding.severity(), key)).or_default();
                if same.messages.insert(finding.message()) {
                    same.count += finding.unchecked().max(1);
                }
            }
        }
        Self(all)
    }

    fn get(&self, finding: &Diagnostic, key: &Key) -> Option<&SameKey<'a>> {
        self.0.get(&(finding.severity(), key.clone()))
    }

    fn count(&self, finding: &Diagnostic, key: &Key) -> usize {
        self.get(finding, key).map_or(0, |same| same.count)
    }

    /// Whether OLD has this finding of NEW. The message may have changed, for example in a line
    /// number, so messages are compared only if NEW has more findings with that key than OLD.
    fn covers(&self, finding: &Diagnostic, key: &Key, new: &Self) -> bool {
        self.get(finding, key).is_some_and(|same| {
            same.count >= new.count(finding, key) || same.messages.contains(finding.message())
        })
    }
}
