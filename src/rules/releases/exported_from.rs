//! Releases whose `exported_from` has no stemcell like the one that their jobs run on.

use crate::bosh::manifest::{Name, Stemcell};
use crate::diagnostic::{Diagnostic, Rule, Severity, Topic};
use crate::rules::walk::{GroupVisit, InputRule};
use crate::yaml::Node;

#[derive(Default)]
pub struct ExportedFrom;

impl InputRule for ExportedFrom {
    fn visit_group(&mut self, visit: &GroupVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let deployment = &visit.subject.plan_input.deployment;
        let Some(stemcell) = deployment.stemcell(visit.group) else {
            return;
        };
        if !stemcell.0.unknowns().is_empty() {
            return;
        }
        for planned in visit.jobs {
            if let Some(release) = &planned.entry.release
                && let Some(entry) = deployment.release_entry(release)
                && let Some(finding) = mismatch(release, entry, stemcell)
            {
                findings.push(finding.in_job(&planned.identity));
            }
        }
    }
}

fn mismatch(release: &Name, entry: &Node, stemcell: Stemcell<'_>) -> Option<Diagnostic> {
    let (key, list) = entry.entry("exported_from")?;
    let sources = list.items();
    if sources.is_empty() || sources.iter().any(|source| may_fit(source, stemcell)) {
        return None;
    }
    let alias = Name::at(stemcell.0, "alias")?;
    let message = format!(
        "`exported_from` of release `{release}` has nothing with the OS and major \
         version of stemcell `{alias}`"
    );
    let finding = key
        .finding(Rule::ConflictingKeys, message)
        .with_related(alias.span(), "the stemcell")
        .with_help("use a release that was compiled for this stemcell, or remove `exported_from`")
        .about(Topic::Release(release.to_string()));
    if stemcell.states_its_os()
        || !sources
            .iter()
            .any(|source| may_share_version(source, stemcell))
    {
        return Some(finding);
    }
    Some(finding.with_severity(Severity::Warning))
}

fn may_fit(source: &Node, stemcell: Stemcell<'_>) -> bool {
    let os = Name::at(source, "os");
    os.is_none_or(|os| !os.is_known() || stemcell.has_os(&os))
        && may_share_version(source, stemcell)
}

fn may_share_version(source: &Node, stemcell: Stemcell<'_>) -> bool {
    match (Stemcell(source).major_version(), stemcell.major_version()) {
        (Some(compiled), Some(used)) => compiled == used,
        _ => true,
    }
}
