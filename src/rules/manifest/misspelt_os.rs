//! A stemcell's `os` that is a slip away from a well-known one. Any other may be the operator's own.

use crate::bosh::manifest::Name;
use crate::diagnostic::{Diagnostic, Rule, Severity, wording};
use crate::rules::walk::{InputRule, SettingVisit};

const KNOWN: [&str; 10] = [
    "ubuntu-trusty",
    "ubuntu-xenial",
    "ubuntu-bionic",
    "ubuntu-jammy",
    "ubuntu-jammy-fips",
    "ubuntu-noble",
    "ubuntu-resolute",
    "centos-7",
    "windows2016",
    "windows2019",
];

#[derive(Default)]
pub struct MisspeltOs;

impl InputRule for MisspeltOs {
    fn visit_setting(&mut self, setting: &SettingVisit<'_>, findings: &mut Vec<Diagnostic>) {
        if let Some(os) = Name::at(setting.node, "os")
            && setting.accepted_keys().contains(&"os")
            && os.node.origin.is_none()
            && let Some(meant) = wording::only_typo_match(os.as_str(), KNOWN)
            && os.as_str() != meant
            && !os.as_str().starts_with(&format!("{meant}-"))
        {
            let finding = os.finding(
                Rule::InvalidValue,
                format!("no well-known stemcell has the OS `{os}`"),
            );
            findings.push(
                finding
                    .with_severity(Severity::Warning)
                    .with_help(format!("did you mean `{meant}`?")),
            );
        }
    }
}
