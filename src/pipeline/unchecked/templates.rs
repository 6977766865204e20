//! The templates that were not checked, and why.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};

use crate::bosh::interpolate::references;
use crate::bosh::plan::{self, PlannedJob};
use crate::bosh::release::Template;
use crate::diagnostic::{Diagnostic, JobId, Rule, wording};
use crate::render::{self, Evaluated, Outcome, Task};
use crate::secrets::message;

#[derive(Default)]
pub struct UncheckedTemplates<'a> {
    by_reason: IndexMap<Reason, TemplateGroup<'a>>,
    /// The job and the destination of every unchecked template.
    all: HashSet<(JobId, &'a str)>,
}

#[derive(PartialEq, Eq, Hash)]
enum Reason {
    NoRuby,
    /// Such as "variable `domain`".
    MissingInput(String),
    /// What this machine lacks, as a sentence.
    Unavailable(String),
}

struct TemplateGroup<'a> {
    first: &'a PlannedJob,
    /// The job's name and the destination of each template.
    files: IndexSet<(&'a str, &'a str)>,
}

impl<'a> UncheckedTemplates<'a> {
    pub fn of(jobs: &'a [Evaluated<'a>], skipped: &[Task<'a>]) -> Self {
        let mut unchecked = Self::default();
        for task in skipped {
            for template in &task.job.templates {
                if render::needs_ruby(task.job, template) {
                    unchecked.add(Reason::NoRuby, task, template);
                }
            }
        }
        for job in jobs {
            for run in job.distinct_runs() {
                if let Some(reason) = reason(&job.task, run.outcome) {
                    unchecked.add(reason, &job.task, run.template);
                }
            }
        }
        unchecked
    }

    fn add(&mut self, reason: Reason, task: &Task<'a>, template: &'a Template) {
        let group = self.by_reason.entry(reason).or_insert(TemplateGroup {
            first: task.planned,
            files: IndexSet::new(),
        });
        group.files.insert((&task.job.name, &template.destination));
        self.all
            .insert((task.planned.identity.id, &template.destination));
    }

    pub fn has(&self, job: JobId, template: &Template) -> bool {
        self.all.contains(&(job, template.destination.as_str()))
    }

    /// One note for each reason.
    pub fn notes(&self) -> Vec<Diagnostic> {
        let mut notes = Vec::new();
        for (reason, TemplateGroup { first, files }) in &self.by_reason {
            let count = wording::count(files.len(), "template");
            let jobs: IndexSet<&str> = files.iter().map(|(job, _)| *job).collect();
            let paths: Vec<String> = files
                .iter()
                .map(|(job, destination)| format!("`{job}/{destination}`"))
                .collect();
            let paths = paths.join(", ");
            let message = match reason {
                Reason::NoRuby => format!(
                    "{count} of {} not checked: --no-templates runs no Ruby",
                    wording::names(jobs)
                ),
                Reason::MissingInput(what) => {
                    format!("{count} not checked, for lack of {what}: {paths}")
                }
                Reason::Unavailable(why) => format!("{count} not checked, since {why}: {paths}"),
            };
            let note = first.entry.name.finding(Rule::NotChecked, message);
            notes.push(note.with_unchecked_count(files.len()));
        }
        notes
    }
}

fn reason(task: &Task<'_>, outcome: &Outcome) -> Option<Reason> {
    let failure = outcome.failure.as_ref()?;
    if failure.rule == Rule::NotChecked {
        return Some(Reason::Unavailable(message::cause(task, failure)));
    }
    let unknown = outcome.unresolved.as_ref()?;
    Some(Reason::MissingInput(source_of(unknown, task.planned)))
}

/// Names the link or the variables behind an unknown value. The rest of its text may be secret.
fn source_of(unknown: &str, planned: &PlannedJob) -> String {
    let mut links = planned.links.keys();
    if let Some(name) = links.find(|name| plan::unknown_link(name).key_text() == unknown) {
        return format!("link `{name}`");
    }
    let variables: IndexSet<&str> = references(unknown).map(|found| found.variable()).collect();
    match variables.len() {
        0 => "a variable".to_owned(),
        1 => format!("variable {}", wording::names(variables)),
        _ => format!("variables {}", wording::names(variables)),
    }
}
