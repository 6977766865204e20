//! Jobs in a release folder whose fingerprints differ from those that the folder records, under
//! `releases/`, for the manifest's version.

use std::collections::BTreeMap;

use super::listed_names;
use crate::bosh::manifest::Name;
use crate::bosh::release::record::VersionRecord;
use crate::bosh::release::{Job, Release, fingerprint};
use crate::diagnostic::{Diagnostic, Rule, Topic, wording};
use crate::rules::Subject;
use crate::rules::walk::InputRule;

#[derive(Default)]
pub struct ModifiedJobs;

impl InputRule for ModifiedJobs {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        for name in listed_names(&subject.plan_input.deployment) {
            if let Some(finding) = mismatch(subject, &name) {
                findings.push(finding.about(Topic::Release(name.to_string())));
            }
        }
    }
}

fn mismatch(subject: &Subject<'_>, name: &Name) -> Option<Diagnostic> {
    let release = subject.plan_input.release(name)?;
    let version = subject.plan_input.deployment.release_version(name)?;
    let path = VersionRecord::find(&release.path, name.as_str(), version.as_str())?;
    let folder = release.path.display();
    let record = match VersionRecord::read(&path) {
        Ok(record) if !record.fingerprints.is_empty() => record,
        _ => {
            let message = format!(
                "{folder} is assumed to be version `{version}` of `{name}`, \
                 since its record of that version gives no fingerprints"
            );
            return Some(version.finding(Rule::AssumedValue, message));
        }
    };
    let mut jobs = used_jobs(subject, name);
    jobs.retain(|_, job| !is_as_recorded(release, job, &record));
    if jobs.is_empty() {
        return None;
    }
    let message = format!(
        "{folder} differs from version `{version}` of `{name}` in {}: {}",
        wording::count(jobs.len(), "job"),
        wording::names(jobs.keys())
    );
    let help = "check out that version, or the files may differ from a deploy's; \
        line endings and execute bits count too";
    Some(
        version
            .finding(Rule::ReleaseMismatch, message)
            .with_help(help),
    )
}

/// Only the jobs that the deployment uses are compared, since the others cannot affect it.
fn used_jobs<'a>(subject: &Subject<'a>, release: &Name) -> BTreeMap<&'a str, &'a Job> {
    let mut jobs = BTreeMap::new();
    for (_, planned) in subject.plan.jobs() {
        if let Some(own) = &planned.entry.release
            && own.as_str() == release.as_str()
            && let Some(job) = planned.job()
        {
            jobs.insert(job.name.as_str(), &**job);
        }
    }
    jobs
}

fn is_as_recorded(release: &Release, job: &Job, record: &VersionRecord) -> bool {
    let Some(recorded) = record.fingerprints.get(&job.name) else {
        return false;
    };
    let folder = release.path.join("jobs").join(&job.name);
    fingerprint::files_in(&folder, job)
        .is_ok_and(|parts| fingerprint::covered(&parts, recorded).is_some())
}
