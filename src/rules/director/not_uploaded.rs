//! Releases, stemcells and compiled packages that the Director lacks, and that no URL brings.

use indexmap::IndexSet;

use crate::bosh::director::{OnDirector, best_version};
use crate::bosh::manifest::{Name, Stemcell};
use crate::bosh::plan::PlannedJob;
use crate::diagnostic::{Diagnostic, Rule, Topic, wording};
use crate::rules::Subject;
use crate::rules::walk::{GroupVisit, InputRule};
use crate::yaml::Node;

#[derive(Default)]
pub struct NotUploaded;

impl InputRule for NotUploaded {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        let Some(state) = &subject.plan_input.on_director else {
            return;
        };
        let deployment = &subject.plan_input.deployment;
        let jobs = subject.plan.jobs();
        let used =
            jobs.filter_map(|(_, job)| deployment.release_entry(job.entry.release.as_ref()?));
        let mut seen = IndexSet::new();
        for entry in deployment
            .root
            .items_of("releases")
            .iter()
            .chain(used)
            .filter(|entry| seen.insert(*entry))
        {
            findings.extend(missing(
                "release",
                entry,
                &state.uploads.release_versions(entry),
            ));
        }
        for entry in deployment.root.items_of("stemcells") {
            findings.extend(missing(
                "stemcell",
                entry,
                &state.uploads.stemcell_versions(entry),
            ));
        }
    }

    fn visit_group(&mut self, visit: &GroupVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let input = visit.subject.plan_input;
        if let (Some(state), Some(stemcell)) =
            (&input.on_director, input.deployment.stemcell(visit.group))
        {
            for planned in visit.jobs {
                let entry = planned
                    .entry
                    .release
                    .as_ref()
                    .and_then(|name| input.deployment.release_entry(name));
                // A URL may bring the packages for this stemcell.
                if entry.is_some_and(|entry| entry.get_non_null("url").is_none()) {
                    findings.extend(not_compiled(state, planned, stemcell));
                }
            }
        }
    }
}

fn missing(kind: &str, entry: &Node, uploaded: &[&str]) -> Option<Diagnostic> {
    let name = Name::at(entry, "name")
        .or_else(|| Name::at(entry, "os"))
        .filter(Name::is_known)?;
    let version = Name::at(entry, "version").filter(Name::is_known)?;
    let written = version.node.spelling().unwrap_or_default();
    if entry.get_non_null("url").is_some()
        || [version.as_str(), &written]
            .iter()
            .any(|own| best_version(own, uploaded.iter().copied()).is_some())
    {
        return None;
    }
    let message = format!(
        "the Director has no version `{version}` of {kind} `{name}`, and the manifest gives no `url`"
    );
    let help = format!(
        "run `bosh upload-{kind}`; its versions are: {}",
        wording::list(uploaded)
    );
    Some(
        version
            .finding(Rule::NotUploaded, message)
            .with_help(help)
            .about(Topic::Release(name.to_string())),
    )
}

/// A compiled package serves every stemcell of its OS and major version.
fn not_compiled(
    state: &OnDirector,
    planned: &PlannedJob,
    stemcell: Stemcell<'_>,
) -> Option<Diagnostic> {
    let name = planned.entry.release.as_ref()?;
    let release = state
        .releases
        .iter()
        .find(|release| release.name == name.as_str())?;
    let os = state
        .uploads
        .stemcells_for(stemcell.0)
        .next()?
        .operating_system
        .as_ref()?;
    let line = format!("{os}/{}", stemcell.major_version()?);
    let serves = |compiled: &String| *compiled == line || compiled.starts_with(&format!("{line}."));
    let mut packages = planned.job()?.spec.items_of("packages").iter();
    let compiled = packages.find_map(|package| {
        release
            .compiled_only
            .get(&*package.key_text())
            .filter(|all| !all.iter().any(serves))
    })?;
    let message = format!(
        "release `{name}` has no source, and is not compiled for the stemcell of this group"
    );
    let help = format!(
        "upload its source; it is compiled for {}",
        wording::list(compiled)
    );
    Some(
        name.finding(Rule::NotUploaded, message)
            .with_help(help)
            .in_job(&planned.identity),
    )
}
