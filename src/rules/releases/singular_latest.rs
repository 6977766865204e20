//! `latest` under the singular `release`. The Director resolves it only under `releases`.

use crate::bosh::manifest::Name;
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::Subject;
use crate::rules::walk::InputRule;

#[derive(Default)]
pub struct SingularLatest;

impl InputRule for SingularLatest {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        let entry = subject.plan_input.deployment.root.get("release");
        if let Some(version) = entry.and_then(|entry| Name::at(entry, "version"))
            && version.as_str().ends_with("latest")
        {
            let message =
                "under `release`, the Director looks for a version that is called `latest`";
            findings.push(
                version
                    .finding(Rule::InvalidValue, message)
                    .with_help("move the entry into the list `releases`"),
            );
        }
    }
}
