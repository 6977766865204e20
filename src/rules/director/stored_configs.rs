//! What the Director's cloud configs lack. Offline, another config or the bosh CLI might give it.

use crate::bosh::interpolate::references;
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::Subject;
use crate::rules::walk::InputRule;

#[derive(Default)]
pub struct StoredConfigs;

impl InputRule for StoredConfigs {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        let input = subject.plan_input;
        let Some(cloud) = input.cloud.as_ref().filter(|_| input.on_director.is_some()) else {
            return;
        };
        if cloud
            .files
            .iter()
            .all(|file| file.get("compilation").is_none())
        {
            findings.push(
                input
                    .deployment
                    .name
                    .finding(Rule::MissingKey, "no cloud config has `compilation`"),
            );
        }
        // The Director's files have names such as `<cloud config default>`.
        let stored = cloud
            .files
            .iter()
            .filter(|file| file.span.file().is_some_and(|name| name.starts_with('<')));
        for unknown in stored.flat_map(|file| file.unknowns()) {
            let text = unknown.key_text();
            if let Some(relative) = references(&text).find(|one| !one.name.starts_with('/')) {
                let message = format!(
                    "the stored cloud config has the variable `{}`, whose name is not absolute",
                    relative.name
                );
                let finding = unknown.finding(Rule::VariableInvalid, message);
                findings.push(finding.with_help("give it a value in `bosh update-cloud-config`"));
            }
        }
    }
}
