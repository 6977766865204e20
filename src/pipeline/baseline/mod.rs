//! The warnings that a project has accepted, so that `--strict` fails only on new ones.

pub mod file;

use std::collections::BTreeSet;
use std::path::Path;

use indexmap::IndexSet;

use file::{Accepted, Listing};

use super::{Checked, Planned, Policy};
use crate::base::source::Span;
use crate::diagnostic::{Diagnostic, Error, Key, Rule, Severity, Topic};
use crate::inputs::project::{Member, Project};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BaselineUse {
    Read,
    /// First rewrite it, to hold the warnings of this run.
    Update,
}

#[derive(Default)]
pub struct Acceptance {
    /// The warnings that were taken out.
    pub accepted: Vec<Diagnostic>,
    /// On the entries that no longer apply.
    pub notes: Vec<Diagnostic>,
    /// Why some baselines could not be read or written. Their warnings all stay.
    pub errors: Vec<Error>,
}

/// Takes the warnings that their baselines list out of the deployments' findings.
pub fn accept(
    project: &Project,
    deployments: &mut [Checked<'_>],
    usage: BaselineUse,
) -> Acceptance {
    let paths: IndexSet<&Path> = project.chosen().filter_map(baseline_of).collect();
    let mut acceptance = Acceptance::default();
    for path in paths {
        let mut users = Vec::new();
        for checked in deployments.iter_mut() {
            if baseline_of(checked.planned.loaded.member) == Some(path) {
                users.push(checked);
            }
        }
        // If no deployment got as far as its warnings, the file can be neither used nor updated.
        if users.is_empty() {
            continue;
        }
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

fn baseline_of(member: &Member) -> Option<&Path> {
    member.inputs.baseline.as_deref()
}

/// One file, which several deployments may share.
struct Baseline<'b, 'a> {
    project: &'b Project,
    path: &'b Path,
    users: Vec<&'b mut Checked<'a>>,
}

impl Baseline<'_, '_> {
    fn accept(mut self, usage: BaselineUse, acceptance: &mut Acceptance) -> Result<(), Error> {
        let mut entries = self.read(usage)?;
        let current: BTreeSet<Accepted> =
            self.users.iter().flat_map(|user| user.warnings()).collect();
        let current_keys: BTreeSet<&Key> = current.iter().map(|warning| &warning.key).collect();
        let stale: Listing = entries
            .extract_if(.., |entry, _| {
                let applies = match entry.deployment {
                    Some(_) => current.contains(entry),
                    None => current_keys.contains(&entry.key),
                };
                !applies && self.can_judge(entry)
            })
            .collect();

        if usage == BaselineUse::Update {
            for warning in current {
                if !lists(&entries, &warning.deployment, &warning.key) {
                    entries.insert(warning, Span::default());
                }
            }
            file::write(self.path, &entries).map_err(|cause| Error::writing(self.path, &cause))?;
        } else {
            let policy = Policy::of(self.users[0].member())?;
            let notes = stale.iter().map(|(entry, span)| stale_note(entry, span));
            acceptance
                .notes
                .extend(notes.filter(|note| !policy.ignores(note)));
        }
        for user in &mut self.users {
            acceptance.accepted.extend(user.take_listed(&entries));
        }
        Ok(())
    }

    fn read(&self, usage: BaselineUse) -> Result<Listing, Error> {
        match (self.path.try_exists(), usage) {
            (Ok(false), BaselineUse::Update) => Ok(Listing::new()),
            (Ok(false), BaselineUse::Read) => Err(Error::system(format!(
                "there is no baseline {}; write it with --update-baseline",
                self.path.display()
            ))),
            _ => file::read(self.path),
        }
    }

    /// Whether this run would have seen the entry's warning. If not, the entry is left alone.
    fn can_judge(&self, entry: &Accepted) -> bool {
        let members = &self.project.members;
        let concerned: Vec<&Member> = match &entry.deployment {
            // A lone manifest knows nothing of a project's deployments.
            Some(_) if members[0].name.is_none() => return false,
            Some(_) => members
                .iter()
                .filter(|member| member.name == entry.deployment)
                .collect(),
            None => members
                .iter()
                .filter(|member| baseline_of(member) == Some(self.path))
                .collect(),
        };
        concerned.iter().all(|member| {
            let user = self
                .users
                .iter()
                .find(|user| user.member().name == member.name);
            user.is_some_and(|user| would_show(user.planned, &entry.key))
        })
    }
}

impl<'a> Checked<'a> {
    fn member(&self) -> &'a Member {
        self.planned.loaded.member
    }

    fn warnings(&self) -> Vec<Accepted> {
        let mut warnings = Vec::new();
        for finding in self.findings.iter().filter(|found| is_warning(found)) {
            for key in finding.keys() {
                let deployment = self.member().name.clone();
                warnings.push(Accepted { deployment, key });
            }
        }
        warnings
    }

    /// A warning that is listed for only some of its jobs stays for the others.
    fn take_listed(&mut self, entries: &Listing) -> Vec<Diagnostic> {
        let name = &self.member().name;
        let mut taken = Vec::new();
        for finding in std::mem::take(&mut self.findings) {
            if !is_warning(&finding) {
                self.findings.push(finding);
                continue;
            }
            match finding.unless_known(|key| lists(entries, name, key)) {
                Some(rest) => self.findings.push(rest),
                None => taken.push(finding),
            }
        }
        taken
    }
}

fn is_warning(finding: &Diagnostic) -> bool {
    finding.severity() == Severity::Warning
}

fn lists(entries: &Listing, deployment: &Option<String>, key: &Key) -> bool {
    [deployment.clone(), None].into_iter().any(|deployment| {
        let key = key.clone();
        entries.contains_key(&Accepted { deployment, key })
    })
}

/// False if what the warning needs was not checked: a job, its templates, or a variable.
fn would_show(planned: &Planned<'_>, key: &Key) -> bool {
    let loaded = &planned.loaded;
    let is_unchecked = match &key.topic {
        Some(Topic::Template(_)) => loaded.member.inputs.no_templates,
        Some(Topic::Variable(name)) => loaded
            .documents
            .iter()
            .any(|filled| filled.missing.contains_key(name)),
        _ => false,
    };
    let mut unseen_jobs = planned
        .plan
        .jobs()
        .filter(|(_, job)| job.runnable_job().is_none());
    let lacks_a_job = match &key.job {
        Some(label) => unseen_jobs.any(|(_, job)| job.identity.to_string() == *label),
        // A shared property is a stray only if no job at all takes it.
        None if matches!(key.rule, Rule::UnknownProperty | Rule::DottedKey) => {
            unseen_jobs.next().is_some()
        }
        None => false,
    };
    !is_unchecked && !lacks_a_job
}

fn stale_note(entry: &Accepted, span: &Span) -> Diagnostic {
    let mut what = format!("`{}`", entry.key.rule.name());
    if let Some(topic) = &entry.key.topic {
        what += &format!(" for {} `{}`", topic.kind(), topic.name());
    }
    if let Some(job) = &entry.key.job {
        what += &format!(" in `{job}`");
    }
    let message = format!("the baseline accepts {what}, which no longer applies");
    let note = Diagnostic::new(Rule::StaleBaseline, span, message)
        .with_help("remove the entry, or run with --update-baseline");
    match &entry.deployment {
        Some(name) => note.in_deployment(name),
        None => note,
    }
}
