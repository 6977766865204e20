//! Releases that are supplied under a name that the manifest does not list.

use super::listed_names;
use crate::bosh::manifest::Name;
use crate::diagnostic::{Diagnostic, Rule, Topic, wording};
use crate::rules::Subject;
use crate::rules::walk::InputRule;

#[derive(Default)]
pub struct Unlisted;

impl InputRule for Unlisted {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        let listed = listed_names(&subject.plan_input.deployment);
        if listed.is_empty() || !listed.iter().all(Name::is_known) {
            return;
        }
        for release in &subject.plan_input.releases.named {
            let is_listed = listed.iter().any(|name| name.as_str() == release.name);
            if is_listed || subject.project_uses.has_release(&release.path) {
                continue;
            }
            let message = format!(
                "{} is supplied as release `{}`, which the manifest does not list",
                release.path.display(),
                release.name
            );
            let help = format!(
                "name it with --release NAME=PATH; listed are: {}",
                wording::names(&listed)
            );
            findings.push(
                Diagnostic::new(Rule::ReleaseMismatch, listed[0].span(), message)
                    .with_help(help)
                    .about(Topic::Release(release.name.clone())),
            );
        }
    }
}
