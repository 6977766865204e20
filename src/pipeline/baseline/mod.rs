//! The warnings that a project has accepted, so that `--strict` fails only on new ones.

pub mod file;

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use indexmap::IndexMap;

use file::{BaselineEntries, BaselineEntry};

use super::provider_files::CheckedProviderFile;
use super::{Checked, Planned, Policy};
use crate::base::replace::LockedFile;
use crate::base::source::Span;
use crate::diagnostic::{Diagnostic, Error, Key, Rule, Severity, Topic};
use crate::inputs::Inputs;
use crate::inputs::project::{Project, ProjectDeployment};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BaselineUse {
    Read,
    /// Rewrite the baseline to hold the warnings of this run, and then apply it.
    Update,
}

#[derive(Default)]
pub struct Acceptance {
    /// The warnings that were removed from the findings.
    pub accepted: Vec<Diagnostic>,
    /// A `stale-baseline` note for each entry that no longer applies.
    pub notes: Vec<Diagnostic>,
    /// Why some baselines could not be read or written. Such a baseline accepts no warning.
    pub errors: Vec<Error>,
}

/// Removes from the findings of each deployment and provider file the warnings that its baseline
/// lists.
pub fn accept(
    project: &Project,
    deployments: &mut [Checked<'_>],
    files: &mut [CheckedProviderFile<'_>],
    usage: BaselineUse,
) -> Acceptance {
    let mut users: Vec<User<'_>> = Vec::new();
    for Checked {
        planned, findings, ..
    } in deployments
    {
        let member = planned.loaded.member;
        let (name, inputs) = (&member.name, &member.inputs);
        let subject = Subject::Deployment(planned);
        users.push(User {
            name,
            inputs,
            subject,
            findings,
        });
    }
    for CheckedProviderFile { file, findings, .. } in files {
        let (name, inputs) = (&None, &file.inputs);
        let subject = Subject::ProviderFile(&file.label);
        users.push(User {
            name,
            inputs,
            subject,
            findings,
        });
    }
    // A baseline none of whose deployments could be loaded has no warnings to compare with.
    let mut baselines: IndexMap<&Path, Vec<User<'_>>> = IndexMap::new();
    for user in users {
        if let Some(path) = &user.inputs.baseline {
            baselines.entry(path).or_default().push(user);
        }
    }
    let mut acceptance = Acceptance::default();
    for (path, users) in baselines {
        let baseline = Baseline {
            project,
            path,
            users,
        };
        if let Err(error) = baseline.accept(usage, &mut acceptance) {
            acceptance.errors.push(error);
        }
    }
    acceptance
}

/// A baseline file, and what was checked against it.
struct Baseline<'a> {
    project: &'a Project,
    path: &'a Path,
    users: Vec<User<'a>>,
}

/// A checked deployment or provider file that uses a baseline.
struct User<'a> {
    /// That of a project's deployment.
    name: &'a Option<String>,
    inputs: &'a Inputs,
    subject: Subject<'a>,
    findings: &'a mut Vec<Diagnostic>,
}

enum Subject<'a> {
    Deployment(&'a Planned<'a>),
    /// By its label.
    ProviderFile(&'a str),
}

impl Baseline<'_> {
    fn accept(mut self, usage: BaselineUse, acceptance: &mut Acceptance) -> Result<(), Error> {
        let cannot_write = |cause: io::Error| Error::writing(self.path, &cause);
        // The lock comes before the read, so that updates at the same time keep each other's entries.
        let mut lock = None;
        if usage == BaselineUse::Update {
            lock = Some(LockedFile::open(self.path).map_err(cannot_write)?);
        }
        let mut entries = self.read(usage)?;
        let warnings = self.findings(Severity::Warning);
        let warned = with_any_deployment(&warnings);
        let stale: BaselineEntries = entries
            .extract_if(.., |entry, _| {
                !is_acceptable(&entry.key)
                    || !warned.contains(entry) && self.was_checked_everywhere(entry)
            })
            .collect();

        if let Some(lock) = lock {
            for warning in warnings {
                if is_acceptable(&warning.key)
                    && !is_listed(&entries, &warning.deployment, &warning.key)
                {
                    entries.insert(warning, Span::default());
                }
            }
            file::write(&lock, &entries).map_err(cannot_write)?;
        } else {
            let policy = Policy::of_inputs(self.users[0].inputs)?;
            let failed = with_any_deployment(&self.findings(Severity::Error));
            for (entry, span) in &stale {
                let note = stale_note(entry, span);
                // An entry that matches an error accepts nothing, but its fault is still there.
                if !failed.contains(entry) && !policy.ignores(&note) {
                    acceptance.notes.push(note);
                }
            }
        }
        for user in &mut self.users {
            acceptance.accepted.extend(user.take_listed(&entries));
        }
        Ok(())
    }

    /// An entry for each key of each finding of this severity.
    fn findings(&self, severity: Severity) -> BTreeSet<BaselineEntry> {
        let mut entries = BTreeSet::new();
        for user in &self.users {
            let findings = user.findings.iter();
            for finding in findings.filter(|finding| finding.severity() == severity) {
                for key in finding.keys() {
                    let deployment = user.name.clone();
                    entries.insert(BaselineEntry { deployment, key });
                }
            }
        }
        entries
    }

    fn read(&self, usage: BaselineUse) -> Result<BaselineEntries, Error> {
        match (self.path.try_exists(), usage) {
            (Ok(false), BaselineUse::Update) => Ok(BaselineEntries::new()),
            (Ok(false), BaselineUse::Read) => Err(Error::system(format!(
                "there is no baseline {}; write it with --update-baseline",
                Error::printable_path(self.path)
            ))),
            _ => file::read(self.path),
        }
    }

    /// Whether this run looked for the entry's warning in every deployment that the entry applies
    /// to. If not, the entry may still be needed.
    fn was_checked_everywhere(&self, entry: &BaselineEntry) -> bool {
        if matches!(
            entry.key.rule,
            Rule::ProviderMisread | Rule::UnknownProviderKey
        ) {
            let path = entry.key.topic.as_ref();
            return path.is_some_and(|path| self.has_checked_file(path.name()));
        }
        let members = &self.project.deployments;
        let concerned: Vec<&ProjectDeployment> = match &entry.deployment {
            _ if members.is_empty() => return false,
            // A lone manifest knows nothing of a project's deployments.
            Some(_) if members[0].name.is_none() => return false,
            Some(_) => members
                .iter()
                .filter(|member| member.name == entry.deployment)
                .collect(),
            None => members
                .iter()
                .filter(|member| member.inputs.baseline.as_deref() == Some(self.path))
                .collect(),
        };
        concerned.iter().all(|member| {
            self.users.iter().any(|user| match user.subject {
                Subject::Deployment(planned) => {
                    *user.name == member.name && was_checked(planned, &entry.key)
                }
                Subject::ProviderFile(_) => false,
            })
        })
    }

    /// `path` starts with the file's label and a `#`.
    fn has_checked_file(&self, path: &str) -> bool {
        self.users.iter().any(|user| match user.subject {
            Subject::ProviderFile(label) => path.starts_with(&format!("{label}#")),
            Subject::Deployment(_) => false,
        })
    }
}

impl User<'_> {
    /// A warning that is listed for only some of its jobs stays for the others.
    fn take_listed(&mut self, entries: &BaselineEntries) -> Vec<Diagnostic> {
        let name = self.name;
        let mut taken = Vec::new();
        for finding in std::mem::take(self.findings) {
            if finding.severity() != Severity::Warning {
                self.findings.push(finding);
                continue;
            }
            match finding.without_known_keys(|key| is_listed(entries, name, key)) {
                Some(rest) => self.findings.push(rest),
                None => taken.push(finding),
            }
        }
        taken
    }
}

/// That something was not checked is never accepted.
fn is_acceptable(key: &Key) -> bool {
    !matches!(key.rule, Rule::FetchFailed | Rule::NotChecked)
}

/// The entries, each also in the form that names no deployment.
fn with_any_deployment(entries: &BTreeSet<BaselineEntry>) -> BTreeSet<BaselineEntry> {
    let mut all = entries.clone();
    for entry in entries {
        let (deployment, key) = (None, entry.key.clone());
        all.insert(BaselineEntry { deployment, key });
    }
    all
}

fn is_listed(entries: &BaselineEntries, deployment: &Option<String>, key: &Key) -> bool {
    [deployment.clone(), None].into_iter().any(|deployment| {
        let key = key.clone();
        entries.contains_key(&BaselineEntry { deployment, key })
    })
}

/// Whether this run looked for the warning. False if the warning depends on a job, a template or a
/// variable that was not checked.
fn was_checked(planned: &Planned<'_>, key: &Key) -> bool {
    let loaded = &planned.loaded;
    if loaded.member.inputs.no_templates && key.rule.needs_templates() {
        return false;
    }
    let is_unchecked = match &key.topic {
        Some(Topic::Template(_)) => loaded.member.inputs.no_templates,
        Some(Topic::Variable(name)) => loaded
            .documents
            .iter()
            .any(|filled| filled.missing.contains_key(name)),
        _ => false,
    };
    let mut unchecked_jobs = planned
        .plan
        .jobs()
        .filter(|(_, job)| job.runnable_job().is_none());
    let has_unchecked_job = match &key.job {
        Some(label) => unchecked_jobs.any(|(_, job)| job.identity.to_string() == *label),
        // A shared property is unknown only if no job declares it, so every spec is needed.
        None if matches!(key.rule, Rule::UnknownProperty | Rule::DottedKey) => {
            unchecked_jobs.next().is_some()
        }
        None => false,
    };
    !is_unchecked && !has_unchecked_job
}

fn stale_note(entry: &BaselineEntry, span: &Span) -> Diagnostic {
    let mut what = format!("`{}`", entry.key.rule.name());
    if let Some(topic) = &entry.key.topic {
        what += &format!(" for {} `{}`", topic.kind(), topic.name());
    }
    if let Some(job) = &entry.key.job {
        what += &format!(" in `{job}`");
    }
    let message = if is_acceptable(&entry.key) {
        format!("the baseline accepts {what}, which no longer applies")
    } else {
        format!("the baseline lists {what}, but cannot accept that something was not checked")
    };
    let note = Diagnostic::new(Rule::StaleBaseline, span, message)
        .with_help("remove the entry, or run with --update-baseline");
    match &entry.deployment {
        Some(name) => note.in_deployment(name),
        None => note,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::progress::SILENT;
    use crate::inputs::Inputs;
    use crate::pipeline::{self, Files, Neighbours, Work, Workspace};
    use crate::test_support::Folder;

    fn run(inputs: Inputs, usage: BaselineUse) -> Acceptance {
        let project = Project::of(inputs);
        let workspace = Workspace::new(&project, SILENT);
        let stages = pipeline::plan(&workspace, &project, Neighbours::All);
        let work = vec![Work::of(&stages.planned[0])];
        let mut checked = pipeline::check(&workspace, work, Files::Dropped).unwrap();
        accept(&project, &mut checked, &mut [], usage)
    }

    #[test]
    fn no_templates_keeps_the_entries_of_the_rules_that_it_skips() {
        let folder = Folder::new();
        let spec = "properties: {skip: {default: true}, log_level: {}, dir: {}}";
        let template = "<%= p('skip') ? p('dir') : p('loglevel') %>";
        folder.job("j", spec, &[("a", template)]);
        let given = "skip: 'no', log_level: a, dir: /var/vcap/packages/go/x, old: 1";
        let manifest =
            format!("instance_groups: [{{name: g, jobs: [{{name: j, properties: {{{given}}}}}]}}]");
        let path = folder.path("b.yml");
        let rules_after_update = |inputs: Inputs| {
            run(inputs, BaselineUse::Update);
            let entries = file::read(&path).unwrap().into_keys();
            entries.map(|entry| entry.key.rule).collect::<Vec<_>>()
        };
        let skipped = [Rule::AbsentPath, Rule::TextForBoolean, Rule::UnreadProperty];
        let all = rules_after_update(folder.inputs(&manifest).baseline(&path));
        assert_eq!(all, [&[Rule::UnknownProperty][..], &skipped].concat());

        let inputs = folder.inputs(&manifest.replace(", old: 1", ""));
        let inputs = inputs.baseline(&path).no_templates();
        let stale = run(inputs.clone(), BaselineUse::Read).notes;
        assert_eq!(stale.len(), 1);
        assert!(stale[0].message().contains("property `old`"));
        assert_eq!(rules_after_update(inputs), skipped);
    }
}
