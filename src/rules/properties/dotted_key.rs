//! Properties that are written as `a.b: 1`, which sets nothing.

use super::undeclared_keys::UndeclaredKeys;
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::Subject;
use crate::rules::walk::{InputRule, KeyStatus, KeyVisit};

#[derive(Default)]
pub struct DottedKey {
    keys: UndeclaredKeys,
}

impl InputRule for DottedKey {
    fn visit_key(&mut self, visit: &KeyVisit<'_>, _: &mut Vec<Diagnostic>) {
        if visit.key.key_text().contains('.') {
            self.keys.record(visit);
        }
    }

    fn finish(self, _: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        for unused in self.keys.into_unused() {
            let KeyStatus::Dotted { name } = &unused.status else {
                continue;
            };
            let key = unused.key.key_text();
            let message =
                format!("the key `{key}` sets nothing, since a dot in a manifest is not a path");
            let finding = unused
                .key
                .finding(Rule::DottedKey, message)
                .with_help(format!("nest it: `{}`", nested(&key)))
                .with_property(name);
            findings.push(unused.attach_jobs(finding));
        }
    }
}

/// `a.b` gives `a: {b: ...}`.
fn nested(key: &str) -> String {
    let closing = "}".repeat(key.matches('.').count());
    format!("{}: ...{closing}", key.replace('.', ": {"))
}
